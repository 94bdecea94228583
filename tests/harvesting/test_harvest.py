"""`index --oai`, against a repository of our own."""

import json
import re
import time
from types import SimpleNamespace

import pytest

from indexer import InputError, UnknownIndexError
from indexer.fetching import download, routes
from indexer.fetching.addresses import Reach
from tests.articles import article, copies_in
from tests.cli.conftest import run as run
from tests.harvesting.repository import HTML, PDF, running_repository
from tests.readers.web.test_web import no_proxy as no_proxy

A, B, C, D, E = (article(name, 60) for name in "abcde")
ABSTRACT = "Luận văn khảo sát bến phà và chợ phiên."
OAI = "http://www.openarchives.org/OAI/2.0/"
DOWN = (500, HTML, "")


@pytest.fixture
def repository(monkeypatch):
    monkeypatch.setattr(download, "PAUSE", 0)
    with running_repository() as repository:
        yield repository


@pytest.fixture
def harvest(embedded, repository):
    def harvest(**options):
        repository.requests.clear()
        return embedded.harvest(repository.url, **options)

    return harvest


def texts_in(index):
    return {one.id.partition("#oai:localhost:")[2]: " ".join(one.text.split()) for one in index.export()}


def fill(repository):
    texts = dict(zip("abcde", (A, B, C, D, E), strict=True))
    for month, (name, text) in enumerate(texts.items(), 1):
        repository.paper(name, text, day=f"2025-0{month}-01", description=[ABSTRACT])
    return texts


def test_the_next_harvest_takes_only_what_has_changed(index, repository):
    texts = fill(repository)
    assert (index.harvest(repository.url).indexed, texts_in(index)) == (5, texts)
    repository.withdraw("a")
    repository.withdraw("unknown")
    repository.paper("b", A, title=["Sửa"])
    repository.paper("late", B, day="2025-05-02")  # as DSpace offers it, after its nightly import
    repository.requests.clear()
    done = index.harvest(repository.url)
    assert (done.indexed, done.replaced, done.deleted, done.unchanged, done.rejected) == (2, 1, 1, 1, [])
    assert repository.asked(".pdf") == ["/b.pdf", "/late.pdf"]
    assert texts_in(index) == {"b": A, "c": C, "d": D, "e": E, "late": B}
    assert list(copies_in(index.query(A))) == [f"{repository.url[7:]}#oai:localhost:b"]


def test_a_second_edit_on_one_day_is_taken(harvest, embedded, repository):
    for text in (A, B):
        repository.put("a", description=[text])
        harvest()
    assert texts_in(embedded) == {"a": B}


def test_dspace_gives_each_open_file_and_the_date_of_issue(harvest, embedded, repository):
    repository.formats.append("xoai")
    repository.routes["/closed"] = (401, HTML, "")
    repository.routes["/guarded"] = (302, {"Location": "/login"}, "")
    repository.routes["/login"] = (200, HTML, f"<html><p>{C}</p></html>")
    unnamed = repository.origin.replace("http://127.0.0.1", "https://localhost")
    files = [repository.file("/one", A), f"{unnamed}/two", f"{repository.origin}/closed"]
    repository.file("/two", B)
    fields = {
        "title": ["Bến phà\x0b &amp; chợ", "Ferries"],
        "creator": ["Trần, Thị Hà", "Lê, An"],
        "date": ["2021-03-04T02:00:00Z", "2021-03-04T02:00:00Z", "2009"],
        "identifier": ["Trần, T. H. (2009)", f"{unnamed}/handle/123456789/7"],
        "description": [ABSTRACT],
    }
    repository.put("7", files=files, **fields)
    repository.put("8", files=[f"{repository.origin}/guarded"], description=[ABSTRACT])
    repository.put("9", files=[f"{repository.origin}/closed"], title=["Chỉ có tên"])
    done = harvest()
    assert (done.without_full_text, done.rejected, repository.asked("licence")) == (2, [], [])
    assert texts_in(embedded) == {"7": A, "7#2": B, "8": ABSTRACT}
    first = min(embedded.export(), key=lambda document: document.id)
    assert (first.title, first.pages) == ("Bến phà & chợ", (0,))
    assert first.metadata == {
        "url": f"{repository.origin}/handle/123456789/7",
        "file": f"{repository.origin}/one",
        "authors": ["Trần, Thị Hà", "Lê, An"],
        "year": 2009,
        "date": "2009",
        "public": True,
    }
    repository.put("7", day="2025-06-11", files=files[2:], **fields)
    assert (harvest().deleted, texts_in(embedded)) == (1, {"7": ABSTRACT, "8": ABSTRACT})


def test_ojs_gives_its_own_galleys_alone(harvest, embedded, repository):
    articles = f"{repository.origin}/index.php/khoahoc/article"
    repository.file("/index.php/khoahoc/article/download/5/11", A)
    repository.routes["/index.php/khoahoc/article/download/5/12"] = (200, {}, b"\x89PNG")
    relations = [f"{articles}/view/{galley}" for galley in ("5/11", "5/12", "6/13")]
    identifiers = [f"{articles}/view/5", "10.1234/kh.5"]
    repository.put(
        "5", identifier=identifiers, relation=relations, creator=["Lê, An"] * 2, date=["2020-07-01"]
    )
    assert (harvest().rejected, texts_in(embedded)) == ([], {"5": A})
    [found] = embedded.export()
    assert [found.metadata[key] for key in ("url", "authors", "year")] == [identifiers[0], ["Lê, An"], 2020]


@pytest.mark.parametrize("has_expired", [False, True])
def test_a_harvest_that_broke_off_goes_on(harvest, embedded, repository, has_expired):
    texts = fill(repository)

    def cut_off(path):
        status, headers, body = repository.answer(path)
        return (status, headers, body.partition("<resumptionToken")[0]) if "Token" in path else None

    repository.fault = cut_off
    with pytest.raises(InputError, match="broke off"):
        harvest()
    repository.fault = lambda path: None
    if has_expired:
        repository.tokens.clear()
    assert (harvest().indexed, texts_in(embedded)) == (3, texts)
    assert repository.asked(".pdf") == ["/c.pdf", "/d.pdf", "/e.pdf"]
    assert len(repository.asked("ListRecords")) == (4 if has_expired else 2)


def test_a_list_that_cannot_be_finished_is_an_error(harvest, repository):
    fill(repository)
    repository.fault = lambda path: repository.tokens.clear()
    with pytest.raises(InputError, match="BadResumptionToken"):
        harvest()
    first = "/oai/request?verb=ListRecords&metadataPrefix=oai_dc"
    repository.fault = lambda path: "Token" in path and repository.answer(first)
    with pytest.raises(InputError, match="circle"):
        harvest()


def test_bad_xml_is_read_unless_it_hides_a_record(harvest, embedded, repository):
    def damage(old, new):
        def fault(path):
            status, headers, body = repository.answer(path)
            return status, headers, "Warning: old PHP\n" + body.replace(old, new, 1)

        repository.fault = fault

    repository.put("a", description=[A], subject=["phà"])
    repository.put("b", description=[B])
    damage("</dc:subject>", "<br><br>")
    with pytest.raises(InputError, match="damaged"):
        harvest()
    damage("phà", "phà & chợ&#11;")
    assert (harvest().indexed, texts_in(embedded)) == (2, {"a": A, "b": B})


def test_a_file_that_failed_is_asked_for_again_and_takes_no_text_away(harvest, embedded, repository):
    texts = fill(repository)
    repository.fault = lambda path: path == "/a.pdf" and DOWN
    assert [rejected.origin for rejected in harvest().rejected] == [f"{repository.origin}/a.pdf"]
    assert texts_in(embedded) == texts | {"a": ABSTRACT}
    repository.paper("b", B, title=["Sửa"])
    repository.fault = lambda path: path == "/b.pdf" and (200, PDF, "%PDF-1.4 cut off")
    assert (len(harvest().rejected), texts_in(embedded)) == (1, texts)
    assert (harvest().rejected, repository.asked(".pdf")) == ([], [])


def test_a_recheck_finds_what_the_repository_did_not_announce(harvest, embedded, repository):
    texts = fill(repository)
    repository.fault = lambda path: path == "/a.pdf" and (403, HTML, "")
    embedded.add({"id": "oai:localhost:b", "text": ABSTRACT})
    harvest()
    repository.fault = lambda path: None
    del repository.records["oai:localhost:b"], texts["b"]
    assert harvest(recheck=True).deleted == 1
    assert (repository.asked(".pdf"), texts_in(embedded)) == (["/a.pdf"], texts | {"": ABSTRACT})


def test_retry_after_is_obeyed(harvest, repository, monkeypatch):
    waits = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append, monotonic=time.monotonic))
    repository.paper("a", A)
    repository.fault = lambda path: "ListRecords" in path and not waits and (503, {"Retry-After": "300"}, "")
    assert (harvest().indexed, [290 < wait <= 300 for wait in waits]) == (1, [True])


def test_a_public_repository_cannot_lead_inside(harvest, repository, monkeypatch):
    """Its own address passes for public while it lists, and then for a private one."""
    repository.paper("a", A)
    monkeypatch.setattr(routes, "reach_of", lambda _: Reach(len(repository.asked("ListRecords"))))
    [rejected] = harvest().rejected
    assert ("private address" in rejected.cause, repository.asked("/a")) == (True, [])


def test_two_repositories_with_one_identifier_keep_both(embedded, repository):
    with running_repository() as other:
        for one, text in ((repository, A), (other, B)):
            one.put("1", description=[text])
            embedded.harvest(one.url)
        other.withdraw("1")
        embedded.harvest(other.url)
    assert texts_in(embedded) == {"1": A}


def test_a_password_is_not_stored_and_makes_nothing_public(embedded, repository):
    repository.put("a", description=[A])
    embedded.harvest(repository.url.replace("//", "//me:s3cret@"))
    [found] = embedded.export()
    assert ("s3cret" in found.id, found.metadata) == (False, {})


@pytest.mark.parametrize(("path", "said"), [("/", "/oai/request"), ("/gone", "404"), (None, "not a URL")])
def test_a_wrong_address_makes_no_index(embedded, repository, path, said):
    repository.routes["/?verb=ListMetadataFormats"] = (200, HTML, "<html>Thư viện số</html>")
    with pytest.raises(InputError, match=said):
        embedded.harvest(repository.origin + path if path else "thuvien")
    with pytest.raises(UnknownIndexError):
        embedded.status()


def test_the_command_takes_an_address_as_it_is_pasted(run, repository):
    repository.paper("a", A, sets=["col_1"])
    repository.put("b", description=[B], sets=["col_1"])
    repository.paper("c", C)
    pasted = f"{repository.url}?verb=ListRecords&metadataPrefix=mets&set=col_"
    assert run("index", "--oai", f"{pasted}1").stdout == "Indexed 2 documents, 1 without full text.\n"
    assert "has no records" in run("index", "--oai", f"{pasted}2", code=2).stderr
    assert json.loads(run("index", "--oai", repository.url, "--format", "jsonl").stdout) == {
        "indexed": 1,
        "replaced": 0,
        "unchanged": 2,
        "deleted": 0,
        "without_full_text": 0,
        "rejected": 0,
    }


@pytest.mark.parametrize("gone", ["a#2", "a#x", "a%23x", "a"])
def test_a_recheck_tells_identifiers_apart_whatever_they_hold(harvest, embedded, repository, gone):
    texts = {"a": [A, B], "a#2": [C], "a#x": [D], "a%23x": [E]}
    for number, (name, files) in enumerate(texts.items()):
        repository.put(
            name, identifier=[repository.file(f"/{number}-{n}.pdf", one) for n, one in enumerate(files)]
        )
    harvest()
    del repository.records[f"oai:localhost:{gone}"]
    assert harvest(recheck=True).deleted == len(texts.pop(gone))
    assert sorted(texts_in(embedded).values()) == sorted(text for files in texts.values() for text in files)


def answer_without(repository, argument):
    repository.fault = lambda path: repository.answer(re.sub(rf"{argument}=[^&]*&", "", path))


@pytest.mark.parametrize("argument", ["api_key", "ma"])
def test_a_secret_in_the_query_is_sent_but_never_stored_or_shown(embedded, repository, argument):
    query = f"?{argument}=s3cret"
    answer_without(repository, argument)
    repository.file(f"/a.pdf{query}", A)
    repository.routes[f"/a{query}"] = (200, HTML, f'<meta content="/a.pdf{query}" name="citation_pdf_url">')
    for name in "ab":
        repository.put(name, identifier=[f"{repository.origin}/{name}{query}"])
    [rejected], [found] = embedded.harvest(repository.url + query).rejected, embedded.export()
    assert found.metadata == {"url": f"{repository.origin}/a", "file": f"{repository.origin}/a.pdf"}
    refusal = f'<OAI-PMH xmlns="{OAI}"><error code="badArgument">s3cret has expired</error></OAI-PMH>'
    repository.fault = lambda path: (200, HTML, refusal)
    with pytest.raises(InputError, match="has expired") as refused:
        embedded.harvest(repository.url + query)
    assert "s3cret" not in f"{found.id} {rejected} {refused.value}"
    assert repository.asked("s3cret") == repository.requests


@pytest.mark.parametrize(("argument", "count"), [("token", 1), ("journal", 2), ("repo", 2)])
def test_a_new_key_is_the_same_repository_but_another_argument_is_not(embedded, repository, argument, count):
    answer_without(repository, argument)
    repository.put("a", description=[A])
    for value in ("one", "two"):
        embedded.harvest(f"{repository.url}?{argument}={value}")
    assert len(list(embedded.export())) == count
