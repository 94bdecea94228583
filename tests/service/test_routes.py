"""What each route answers."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from indexer import Connection, Evidence, Index, Scoring, Search, compare
from indexer.cli.options.matching import Judging, Measuring
from indexer.cli.options.search import Searching
from indexer.service import replies
from tests.articles import article, edited, excerpt
from tests.servers.proxy import DROP, Proxy, Reply
from tests.service.serving import failure_of, serving

A = article("a")
DRAFT = {"id": "draft", "text": edited(A), "site": "aaa"}
JSON = {"content-type": "application/json"}


def upload(client, content, name=""):
    headers = {"content-type": "application/octet-stream"}
    return client.post("/report", params={"name": name}, content=content, headers=headers)


def copies_in(reply):
    return [match["id"] for match in reply.json()["matches"] if match["verdict"] != "related"]


def test_a_document_is_put_found_read_and_deleted(index):
    id = "tin/giá xăng?#1\n"
    path, query = f"/documents/{quote(id, safe='')}", {"document": DRAFT}
    with serving(index, index_exists=False) as client:
        assert failure_of(client.post("/query", json=query)) == (409, "no_index")
        assert client.get("/health").json()["documents"] == 0
        saves = [client.put(path, json={"text": text, "page": 1}).json() for text in (article("x"), A, A)]
        assert saves == [{"id": id, "result": result} for result in ("added", "replaced", "unchanged")]
        assert client.get(path).json() == {"id": id, "text": A, "page": 1}
        assert copies_in(client.post("/query", json=query)) == [id]
        assert failure_of(client.put(path, json={"id": "other", "text": A})) == (422, "bad_input")
        assert failure_of(client.put(path, json={"text": "…"})) == (422, "bad_input")
        assert client.delete(path).json() == {"id": id, "result": "deleted"}
        assert {failure_of(client.get(path)), failure_of(client.delete(path))} == {(404, "no_such_document")}
        assert failure_of(client.post("/query", json=query)) == (409, "no_index")
        index.drop()
        lost = [client.put(path, json={"text": A})]
        lost += [client.post(route, json=query) for route in ("/admit", "/query")]
        assert set(map(failure_of, lost)) == {(503, "store_failed")}
        index.add([{"id": "restored", "text": A}])
        assert copies_in(client.post("/admit", json=query)) == ["restored"]


def test_of_eight_that_admit_one_article_at_once_exactly_one_does(index):
    with serving(index, index_exists=False) as client, ThreadPoolExecutor(8) as pool:
        bodies = [{"document": {"id": f"d{number}", "text": A}} for number in range(8)]
        answers = pool.map(lambda body: client.post("/admit", json=body).json(), bodies)
        assert sorted(answer["admitted"] for answer in answers) == [False] * 7 + [True]


def test_replies_are_the_apis_own_and_fit_their_schemas(client, library):
    options = {"top": 1, "measure": "cosine", "weight": ["common=0.5"], "ignore": [excerpt(A, 0, 40)]}
    scoring, evidence = Scoring(measure="cosine", weights={"common": 0.5}), Evidence(ignore=options["ignore"])
    answer = library.query(DRAFT, search=Search(top=1), scoring=scoring, evidence=evidence).to_dict()
    match = compare(DRAFT, {"id": "b", "text": A}, scoring=scoring).to_dict()
    assert client.post("/query", json={"document": DRAFT, **options}).json() == answer
    pair = {"a": DRAFT, "b": {"id": "b", "text": A}, "measure": "cosine", "weight": {"common": 0.5}}
    assert client.post("/compare", json=pair).json() == match
    assert answer["discounts"] and answer["matches"][0]["passages"]
    replies.Answer.model_validate(answer, extra="forbid")
    replies.Match.model_validate(match, extra="forbid")


def test_every_flag_of_a_search_is_an_option_of_a_request(client):
    options = client.get("/openapi.json").json()["components"]["schemas"]["QueryBody"]["properties"]
    flags = {flag.name for group in (Searching, Judging, Measuring) for flag in group.parameters()}
    assert flags - set(options) <= {"translation_model"}


def test_the_services_options_hold_until_a_request_gives_its_own(library):
    with serving(library, search=Search(different=["site"])) as client:
        assert copies_in(client.post("/query", json={"document": DRAFT, "top": 0})) == []
        assert copies_in(client.post("/query", json={"document": DRAFT, "different": []})) == ["a"]


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (b'{"document": ', 400, "not JSON"),
        (b"\xff\xfe\xfd", 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        ([], 422, "the body"),
        ({"document": "a text"}, 422, "'document'"),
        ({"document": {"photo": "1.jpg"}}, 422, "no text field"),
        ({"document": {"text": " … "}}, 422, "empty"),
        ({"document": DRAFT, "tpo": 3}, 422, "'tpo', there is no such option"),
        ({"document": DRAFT, "top": "3"}, 422, "'top'"),
        ({"document": DRAFT, "top": -1}, 422, "--top"),
        ({"document": DRAFT, "translated": True}, 422, "`serve` with --translated"),
        ({"document": DRAFT, "min_overlap": float("nan")}, 422, "'min_overlap'"),
        ({"document": DRAFT, "language": "fr"}, 422, "language"),
        ({"document": DRAFT, "measure": "\ud800"}, 422, "measure"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_the_callers_mistake_is_named(client, body, status, said):
    reply = client.post("/query", content=body if isinstance(body, bytes) else json.dumps(body), headers=JSON)
    assert failure_of(reply)[0] == status
    assert said in reply.json()["error"]


def test_an_unknown_route_or_method_is_json_too(client):
    assert failure_of(client.get("/docs")) == (404, "no_such_route")
    assert failure_of(client.get("/query")) == (405, "wrong_method")


def test_a_failed_store_is_a_503_and_never_an_empty_answer(cluster_location):
    with (
        Proxy(cluster_location.store) as proxy,
        Index(proxy.url, cluster_location.index, connection=Connection(retries=0)) as index,
        serving(index, index_exists=False) as client,
    ):
        client.put("/documents/a", json={"text": A}).raise_for_status()
        proxy.fault = lambda _: DROP
        failed = [client.post(path, json={"document": DRAFT}) for path in ("/query", "/admit")]
        failed += [client.get("/health"), client.get("/documents/a"), upload(client, A)]
        assert set(map(failure_of, failed)) == {(503, "store_failed")}
        for step in ("_msearch", "_mget"):  # the search fails, or the reading of what it found
            proxy.inject(step, lambda _: Reply(503), times=9)
            assert failure_of(client.post("/query", json={"document": DRAFT})) == (503, "store_failed")
        proxy.fault = proxy.forward
        assert copies_in(client.post("/query", json={"document": DRAFT})) == ["a"]


def test_an_upload_gives_a_report_and_names_what_was_not_read(client, library):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in {"copy.txt": A, "own.txt": article("own"), "blank.txt": "…"}.items():
            archive.writestr(name, text)
    report = replies.Report.model_validate(
        upload(client, packed.getvalue(), "bài.zip").json(), extra="forbid"
    )
    assert {one.name[-8:]: one.verdict for one in report.documents} == {"copy.txt": "exact", "/own.txt": None}
    assert ["blank.txt" in cause for cause in report.rejected] == [True]
    assert all(f'lang="{language}"' in report.html[language] for language in ("vi", "en"))
    assert library.status().documents == 2


def test_an_upload_with_a_stored_documents_id_still_matches_it(client):
    record = json.dumps({"id": "a", "text": A})
    assert upload(client, record, "a.jsonl").json()["documents"][0]["verdict"] == "exact"


@pytest.mark.parametrize(
    ("content", "name"),
    [(b"", ""), (b"\xff", ""), (b"%PDF-1.4 cut", "a.pdf"), (b'{"text": "a"}\n' * 101, "a.jsonl")],
    ids=["empty", "not UTF-8", "broken", "too many"],
)
def test_an_upload_that_cannot_be_checked_is_no_clean_report(client, content, name):
    assert failure_of(upload(client, content, name)) == (422, "bad_input")


def test_no_request_reads_a_path_or_fetches_a_url(client, tmp_path):
    (file := tmp_path / "a.txt").write_text(A, "utf-8")
    with Proxy("") as site:
        site.fault = lambda _: DROP
        feed = f"<rss version='2.0'><channel><item><link>{site.url}/a</link></item></channel></rss>"
        for place in (str(file), file.as_uri(), f"{site.url}/a"):
            assert copies_in(client.post("/query", json={"document": {"text": place, "url": place}})) == []
            assert failure_of(client.post("/query", json={"document": {"url": place}}))[0] == 422
            assert (
                client.post("/query", json={"document": DRAFT, "ignore": [place]}).json()["discounted"] == 0
            )
            chosen = client.post("/query", json={"document": DRAFT, "translation_model": place})
            assert "no such option" in chosen.json()["error"]
            for reply in (upload(client, place, place), upload(client, place), upload(client, feed, "a.xml")):
                assert not any(one["verdict"] for one in reply.json().get("documents", ()))
        assert site.requests == []
