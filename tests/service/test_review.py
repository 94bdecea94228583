"""A class, sent to the service by a program."""

import base64
import io
import json
import threading
import zipfile

import pytest
from pydantic import TypeAdapter

from indexer import StoreError, review
from indexer.reviewing import job
from indexer.service import replies, streaming
from tests.articles import article
from tests.cli.processes import PATIENCE
from tests.service.serving import failure_of, serving, zipped

SHARED = article("shared")
CLASS = zipped({"An.txt": SHARED, "Bình.txt": f"{SHARED}\n{article('a')}", "Chi.txt": article("own")})
AS_FILE = {"content-type": "application/octet-stream"}


def send(client, content=CLASS, language="en", **extras):
    """Each of `extras` is a file's name and bytes."""
    sizes = {role: f"{len(content)}:{name}" for role, (name, content) in extras.items()}
    body = content + b"".join(content for _, content in extras.values())
    return client.post("/review", params={"language": language} | sizes, content=body, headers=AS_FILE)


def lines_of(reply):
    return [json.loads(line) for line in reply.content.splitlines()]


def copied_in(reply):
    return {row["name"]: round(row["copied"], 1) for row in lines_of(reply)[-1]["submissions"]}


def test_the_reply_has_the_progress_and_the_folder_that_the_command_writes(client, library, tmp_path):
    (tmp_path / "class.zip").write_bytes(CLASS)
    rows = review(tmp_path / "class.zip", out := tmp_path / "out", against=library).submissions
    lines = lines_of(reply := send(client))

    TypeAdapter(list[replies.ReviewLine]).validate_python(lines, extra="forbid")
    assert [line["done"] for line in lines if line.get("stage") == "Reviewing"] == [0, 1, 2, 3]
    assert (
        copied_in(reply) == {row.name: round(row.copied, 1) for row in rows} == {"An": 1, "Bình": 1, "Chi": 0}
    )
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(lines[-1]["folder"]))) as folder:
        assert set(folder.namelist()) == {path.relative_to(out).as_posix() for path in out.rglob("*.*")}
        assert [folder.read(line["page"]).decode() == line["html"] for line in lines if "page" in line] == [
            True
        ] * 7
    assert library.status().documents == 2


def test_a_text_to_ignore_counts_for_no_one(client):
    first, *_ = lines_of(send(client, ignore=("đề.txt", SHARED.encode())))[-1]["submissions"]
    assert (first["name"], first["from_library"], first["from_peers"]) == ("Bình", 1, 0)


def test_with_no_index_yet_the_class_is_compared_with_itself_and_the_page_says_so(embedded):
    with serving(embedded, index_exists=False) as client:
        reply = send(client)
    [table] = [line["html"] for line in lines_of(reply) if line.get("page") == "index.html"]
    assert (
        copied_in(reply)["Bình"] == 0.5 and "the other submissions (2)" in table and "the index" not in table
    )


def test_with_a_lost_index_no_class_is_reviewed(embedded):
    with serving(embedded, index_exists=True) as client:
        assert failure_of(send(client)) == (503, "store_failed")


@pytest.mark.parametrize(
    ("content", "extras", "words"),
    [
        (CLASS[:99], {}, "Không đọc được bài nộp nào"),
        (
            CLASS,
            {"roster": ("ds.csv", "MSSV,Họ tên\n220011,Vũ An\n220011,Lê Chi".encode())},
            "cùng mã số 220011",
        ),
        (CLASS, {"roster": ("ds.pdf", b"%PDF-1.4")}, "danh sách lớp"),
        (CLASS, {"decisions": ("d.json", b"{")}, "Tệp quyết định"),
        (CLASS, {"ignore": ("đề.pdf", b"%PDF-1.4")}, "đề bài"),
    ],
    ids=["cut short", "one number twice", "no table", "no decisions", "no question"],
)
def test_a_mistake_is_refused_in_the_language_asked_for(client, content, extras, words):
    reply = send(client, content, "vi", **extras)
    assert failure_of(reply) == (422, "bad_input") and words in reply.json()["error"]


@pytest.mark.parametrize("query", ["roster=99999:ds.csv", "roster=ds.csv", "rooster=1:ds.csv", "language=fr"])
def test_an_address_that_does_not_fit_the_body_is_refused(client, query):
    assert failure_of(client.post(f"/review?{query}", content=CLASS, headers=AS_FILE)) == (422, "bad_input")


def test_a_failure_midway_is_the_last_line_and_no_folder_comes(client, monkeypatch):
    def fail(*_):
        raise StoreError("It is down.")

    monkeypatch.setattr(job, "row_of", fail)
    assert lines_of(send(client))[1:] == [{"error": "It is down.", "code": "store_failed"}]


def test_a_caller_who_hangs_up_stops_the_review(library, monkeypatch):
    reviewed, row_of, unheard = [], job.row_of, threading.Event()

    class Watched(streaming.Progress):
        def __init__(self, deliver):
            super().__init__(deliver)
            self.is_unheard = unheard

    def slow(*arguments):
        reviewed.append(unheard.wait(PATIENCE))
        return row_of(*arguments)

    monkeypatch.setattr(streaming, "Progress", Watched)
    monkeypatch.setattr(job, "row_of", slow)
    with (
        serving(library) as client,
        client.stream("POST", "/review", content=CLASS, headers=AS_FILE) as reply,
    ):
        next(reply.iter_lines())
    assert reviewed == [True]
