"""Living beside other people's indices."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3

from indexer import Index, ReadOptions
from indexer.document import Document
from indexer.errors import InputError, StoreError, UnknownIndexError
from indexer.stores.elasticsearch import read_source
from indexer.stores.protocol import FORMAT
from tests.servers.admin import call, indices_of, lose_a_shard
from tests.stores.entries import ANALYSER, OPERATIONS, entry, fill, find, numbered, scanned_ids


@pytest.fixture
def foreign(cluster_location):
    """Makes an index of somebody else's, with some documents, and returns its name."""
    made = []

    def make(suffix, count=1, **definition):
        made.append(url := f"{cluster_location.store}/{cluster_location.index}{suffix}")
        call("PUT", url, definition)
        for number in range(count):
            call("PUT", f"{url}/_doc/{number}", {"body": f"bài {number}", "number": number})
        call("POST", f"{url}/_refresh")
        return cluster_location.index + suffix

    yield make
    for url in made:
        call("DELETE", url)


@pytest.mark.parametrize("behind_an_alias", [False, True])
def test_a_foreign_index_is_only_looked_at(proxied_location, proxy, foreign, connect, behind_an_alias):
    foreign("-theirs", aliases={proxied_location.index: {}}) if behind_an_alias else foreign("")
    store = connect(proxied_location)
    for operation in (lambda store: store.create(ANALYSER), *OPERATIONS.values()):
        with pytest.raises(InputError, match=r"not made by trunglap.*--index"):
            operation(store)
    assert {request.method for request in proxy.requests} == {"GET"}


def test_a_foreign_index_with_our_inner_name_is_refused(cluster_location, foreign, connect):
    foreign(".v1")
    before = indices_of(cluster_location)
    with pytest.raises(InputError, match="in the way"):
        connect(cluster_location).create(ANALYSER)
    assert indices_of(cluster_location) == before


def test_a_foreign_neighbour_outlives_rebuild_and_drop(direct, cluster_location, foreign):
    neighbour = foreign(".v2")
    direct.rebuild([], ANALYSER)
    assert direct.info().problems == ()
    direct.drop()
    assert list(indices_of(cluster_location)) == [neighbour]


def test_a_write_after_a_drop_makes_no_index(direct, cluster_location, connect):
    connect(cluster_location).drop()
    for operation in ("put", "write_state", "delete", "get", "find"):
        with pytest.raises(UnknownIndexError):
            OPERATIONS[operation](direct)
    assert indices_of(cluster_location) == {}


def test_a_later_format_is_refused(direct, cluster_location, connect):
    ((index, about),) = indices_of(cluster_location).items()
    url, mark = f"{cluster_location.store}/{index}/_mapping", about["mappings"]["_meta"]["trunglap"]
    call("PUT", url, {"_meta": {"trunglap": mark | {"format": FORMAT + 1}}})
    with pytest.raises(StoreError, match="Upgrade trunglap"):
        connect(cluster_location).put([entry("a")])
    call("PUT", url, {"_meta": {"trunglap": mark}})


def test_metadata_keys_never_reach_the_mapping(direct, cluster_location):
    before = indices_of(cluster_location)
    fill(
        direct,
        [entry(f"d{n}", document=Document("giá", f"d{n}", metadata={f"key{n}": n})) for n in range(1500)],
    )
    assert (direct.info().documents, indices_of(cluster_location)) == (1500, before)


def test_a_matching_template_cannot_rewrite_terms(cluster_location, connect):
    url = f"{cluster_location.store}/_index_template/{cluster_location.index}"
    settings = {
        "default_pipeline": "theirs",
        "final_pipeline": "theirs",
        "similarity.default.type": "boolean",
        "analysis.analyzer.default_search.type": "standard",
    }
    template = {"settings": settings, "mappings": {"_source": {"enabled": False}}}
    call("PUT", url, {"index_patterns": [f"{cluster_location.index}*"], "template": template})
    store = connect(cluster_location)
    try:
        store.create(ANALYSER)
    finally:
        call("DELETE", url)
    fill(store, [entry("once", "6,5% a b"), entry("thrice", "6,5% 6,5% 6,5%")])
    assert (find(store, "6,5%"), scanned_ids(store)) == (["thrice", "once"], ["once", "thrice"])


@pytest.fixture
def source_rules(cluster_location):
    """Puts an index template with these rules for `_source` over the index's name."""
    url = f"{cluster_location.store}/_index_template/{cluster_location.index}"
    template = {"index_patterns": [f"{cluster_location.index}*"]}
    yield lambda rules: call("PUT", url, template | {"template": {"mappings": {"_source": rules}}})
    call("DELETE", url)


def is_opensearch(location):
    return b"opensearch" in urllib3.request("GET", location.store).data  # Elastic's test build refuses this


@pytest.fixture
def merging_templates(cluster_location):
    if is_opensearch(cluster_location):
        pytest.skip("on OpenSearch an index's own rules for _source replace a template's")


def test_opensearch_keeps_the_text_whatever_a_template_says(cluster_location, connect, source_rules):
    source_rules({"excludes": ["text"]})
    if not is_opensearch(cluster_location):
        pytest.skip("Elasticsearch merges a template's rules for _source, and such an index is refused")
    store = connect(cluster_location)
    store.create(ANALYSER)
    fill(store, [written := entry("a")])
    assert store.get(["a"])["a"].document.text == written.document.text


@pytest.mark.usefixtures("merging_templates")
@pytest.mark.parametrize("rules", [{"excludes": ["te*"]}, {"includes": ["id", "title"]}])
def test_a_template_that_would_lose_the_text_is_refused(cluster_location, connect, source_rules, rules):
    store = connect(cluster_location)
    source_rules(rules)
    with pytest.raises(StoreError, match=r"template leaves .*text out of the _source"):
        store.create(ANALYSER)
    assert indices_of(cluster_location) == {}
    source_rules({"excludes": ["secret*"]})
    store.create(ANALYSER)
    fill(store, [entry("a")])
    source_rules(rules)
    with pytest.raises(StoreError, match="template"):
        store.rebuild([], ANALYSER)
    assert (scanned_ids(store), store.info().problems) == (["a"], ())


@pytest.mark.usefixtures("merging_templates")
def test_an_index_that_already_loses_texts_takes_no_more(
    cluster_location, connect, source_rules, monkeypatch
):
    source_rules({"excludes": ["text"]})
    with monkeypatch.context() as unchecked:
        unchecked.setattr("indexer.stores.elasticsearch.generations.unkept_fields", lambda *_: frozenset())
        connect(cluster_location).create(ANALYSER)
    for operation in ("put", "get", "scan"):
        with pytest.raises(StoreError, match="template"):
            OPERATIONS[operation](connect(cluster_location))


def test_writers_share_an_index_from_the_first_write(cluster_location, connect):
    def write(share):
        store = connect(cluster_location)
        store.create(ANALYSER)
        store.content_hashes(["d0"])
        fill(store, numbered(120)[share::6])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    assert (connect(cluster_location).info().documents, len(indices_of(cluster_location))) == (120, 1)


def test_shards_and_replicas_apply_at_creation_and_outlast_a_rebuild(cluster_location, connect):
    def layout():
        (about,) = indices_of(cluster_location).values()
        return about["settings"]["index.number_of_shards"], about["settings"]["index.number_of_replicas"]

    connect(cluster_location, shards=3, replicas=0).create(ANALYSER)
    connect(cluster_location, shards=5).create(ANALYSER)
    connect(cluster_location).rebuild([], ANALYSER)
    assert layout() == ("3", "0")
    connect(cluster_location, shards=2).rebuild([], ANALYSER)
    assert layout() == ("2", "0")


def test_nothing_that_serverless_refuses_is_sent_unasked(proxied_location, proxy, connect):
    store = connect(proxied_location)
    store.create(ANALYSER)
    assert not [
        word for word in (b"number_of", b"max_result", b"excludes") if word in proxy.seen(".v1")[0].body
    ]
    for operation in OPERATIONS.values():
        operation(store)
    assert not [part for part in ("_cluster", "_nodes", "_stats", "_cat", "_forcemerge") if proxy.seen(part)]


def test_a_closed_index_is_named(direct, cluster_location):
    call("POST", f"{cluster_location.store}/{cluster_location.index}.v1/_close")
    for operation in ("put", "get", "find", "info"):
        with pytest.raises(StoreError, match="closed"):
            OPERATIONS[operation](direct)


def test_half_a_surrogate_pair_costs_only_its_document(direct):
    assert [id for id, _ in direct.put([entry("broken", "giá \ud83d"), entry("a")])] == ["broken"]
    assert list(direct.get(["a", "broken", "\ud83d"])) == ["a"]


class TestReadSource:
    @pytest.fixture(autouse=True)
    def small_pages(self, monkeypatch):
        monkeypatch.setattr("indexer.stores.elasticsearch.source._PAGE", 4)

    def test_every_document_is_read_and_none_written(self, proxied_location, proxy, foreign):
        read = {hit["_id"]: hit["_source"] for hit in read_source(proxied_location, foreign("-theirs", 10))}
        assert read == {str(number): {"body": f"bài {number}", "number": number} for number in range(10)}
        assert proxy.seen("_search") == proxy.requests
        assert proxy.requests[-1].method == "DELETE", "the scroll was left open"

    def test_a_query_filters(self, cluster_location, foreign):
        name = foreign("-theirs", 10)
        assert [
            hit["_id"] for hit in read_source(cluster_location, name, {"range": {"number": {"gt": 7}}})
        ] == [
            "8",
            "9",
        ]
        assert list(read_source(cluster_location, name, {"term": {"number": 99}})) == []

    def test_a_wrong_name_or_query_is_wrong_usage(self, cluster_location, foreign):
        with pytest.raises(InputError, match=r"no index .* --from-index"):
            list(read_source(cluster_location, f"{cluster_location.index}-absent", None))
        with pytest.raises(InputError, match=r"unknown query.*filter query"):
            list(read_source(cluster_location, foreign("-theirs"), {"nonsense": {}}))

    def test_an_index_without_source_is_named(self, cluster_location, foreign):
        name = foreign("-theirs", mappings={"_source": {"enabled": False}})
        with pytest.raises(InputError, match=f"'{name}' has _source turned off"):
            list(read_source(cluster_location, name))

    def test_an_id_that_two_indices_share_overwrites_nothing(self, cluster_location, foreign):
        names = {foreign("-art-1", 2), foreign("-art-2", 3)}
        with Index(cluster_location.store, cluster_location.index) as index:
            pattern, options = f"{cluster_location.index}-art-*", ReadOptions(text_field="body")
            done = index.add_from_index(pattern, options=options)
        assert (done.indexed, done.replaced, done.unchanged, len(done.rejected)) == (3, 0, 0, 2)
        assert all(name in str(done.rejected[0]) for name in (*names, "--id-field"))

    def test_a_lost_page_is_an_error(self, proxied_location, proxy, foreign, waits):
        proxy.inject("/_search/scroll", proxy.store_then_drop)
        with pytest.raises(StoreError, match="4 documents were missed"):
            list(read_source(proxied_location, foreign("-theirs", 10), None))

    def test_a_missing_shard_is_an_error(self, direct, cluster_location, waits):
        lose_a_shard(cluster_location)
        with pytest.raises(StoreError, match="missing shard"):
            list(read_source(cluster_location, cluster_location.index, None))
