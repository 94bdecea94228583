"""What a released version stored opens whole, and gives the answers that it gave then."""

import base64
import gzip
import json
import tarfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from indexer import Index, Indexed, InputError, Search
from indexer.analysis.version import is_compatible
from indexer.indexing.entries import Preparer
from indexer.stores.elasticsearch.records import stored_of
from indexer.stores.protocol import FORMAT, TOKEN_FIELDS
from tests.articles import article, copies_in
from tests.formats.record import NAME, RUSSIAN, observed
from tests.servers.admin import call


def load(path):
    return json.loads(gzip.decompress(path.read_bytes()))


@pytest.fixture(params=range(1, FORMAT + 1))
def folder(request):
    return Path(__file__).with_name(str(request.param))


def restore_embedded(folder, location):
    with tarfile.open(folder / "embedded.tar.xz") as archive:
        archive.extractall(location.store, filter="data")
    Path(location.store, NAME).rename(Path(location.store, location.index))


def restore_cluster(folder, location):
    dump = json.loads(json.dumps(load(folder / "cluster.json.gz")).replace(NAME, location.index))
    url = f"{location.store}/{dump['index']}"
    call("PUT", url, dump["definition"])
    for key, source in dump["entries"].items():
        call("PUT", f"{url}/_doc/{quote(key, safe='')}", source)
    call("POST", f"{url}/_refresh")


@pytest.fixture
def released(folder, location):
    (restore_cluster if location.is_cluster else restore_embedded)(folder, location)
    with closing(Index(location.store, location.index, workers=1)) as index:
        yield index


def with_keys_of(old, new):
    """Later versions may add keys to an object, and may not take any away."""
    if isinstance(old, dict):
        return {key: with_keys_of(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [with_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_it_holds_the_same_and_gives_the_same_answers(released, folder):
    expected = load(folder / "expected.json.gz")
    then, now = expected["observed"], observed(released, expected["queries"])
    for document in then["documents"].values():
        assert not document.pop("default_id", "")  # a field of Document that no store has held
    assert with_keys_of(then, now) == then
    status = released.status()
    assert status.documents == len(then["documents"])
    assert all("It works as it is" in problem for problem in status.problems)


def test_it_takes_more_documents_and_knows_those_that_it_has(released):
    stored = list(released.export())
    assert released.add([*stored, {"id": "new", "text": article(1)}]) == Indexed(1, len(stored))
    assert copies_in(released.query(article(1))) == {"new": "exact"}


@pytest.mark.parametrize("folder", [1], indirect=True)
def test_format_1_stays_as_it_is_until_reindex_gives_it_filters(released, location, folder):
    expected, tagged = load(folder / "expected.json.gz"), Search(where={"tags": 2024})
    assert released.admit({"id": "new", "text": article(1)}).admitted
    assert copies_in(released.query(article(1))) == {"new": "exact"}
    assert (released.delete("new"), released.status().format) == ({"new"}, 1)
    with pytest.raises(InputError, match="trunglap reindex"):
        released.query(RUSSIAN, search=tagged)
    with Index(location.store, location.index, workers=1) as migrating:
        migrating.reindex()
    assert (released.status().format, released.status().problems) == (FORMAT, ())
    assert [match.id for match in released.query(RUSSIAN, search=tagged).matches] == ["#ru"]
    assert with_keys_of(expected["observed"], observed(released, expected["queries"])) == expected["observed"]


def test_the_terms_change_only_with_the_analysers_version(folder):
    dump = load(folder / "cluster.json.gz")
    if not is_compatible(dump["definition"]["mappings"]["_meta"]["trunglap"]["analyser"]):
        pytest.skip("that index is refused until it is reindexed")
    sources = [source for source in dump["entries"].values() if "key" in source]
    prepared = Preparer(None)([stored_of(source).document for source in sources])
    for source, (terms, _, profile) in zip(sources, prepared, strict=True):
        if "profile" in source:
            assert base64.b64decode(source["profile"]) == profile
        else:  # format 1 gave a short text fewer terms
            for field in ("fingerprints", "body_hash"):
                assert set(source[field].split()) <= set(terms[field].split())
                terms[field] = source[field]
        assert terms == {field: source[field] for field in TOKEN_FIELDS}
