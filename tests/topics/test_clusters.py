"""Topics: fitting them, keeping their ids true, and searching with them."""

import pytest

from indexer import InputError, Observer, Search
from indexer.search.options import MODES
from tests.articles import article, as_records, copies_in, edited, excerpt, topic_syllables

TOPICAL = [
    {"id": f"{topic}-{n}", "text": article((topic, n), 105, topic)} for topic in range(3) for n in range(15)
]
EVERYTHING = Search(mode="scan", top=1000, probe=1000)


def cluster_ids(index):
    everything = " ".join(syllable for topic in range(3) for syllable in topic_syllables(topic))
    return {match.id: match.cluster for match in index.query(everything, search=EVERYTHING).matches}


class InterruptAssigning(Observer):
    def begin(self, stage, total=None):
        if stage == "Assigning":
            raise KeyboardInterrupt


def test_topics_are_found_and_named_and_later_documents_join_theirs(index):
    index.add(TOPICAL)
    assert index.query(TOPICAL[0]["text"]).cluster is None
    clustering = index.cluster(3)
    assert ([one.size for one in clustering.clusters], clustering.unassigned) == ([15] * 3, 0)
    index.add(as_records(**{"0-added": article("added", 90, 0)}))
    assert all(
        answer.admitted for answer in index.admit_many(as_records(**{"1-admitted": article("late", 90, 1)}))
    )
    ids = cluster_ids(index)
    assert len(ids) == 47
    for topic in range(3):
        [cluster] = {cluster for id, cluster in ids.items() if id.startswith(f"{topic}-")}
        assert clustering.clusters[cluster].words[0].split()[0] in topic_syllables(topic)
        assert index.query(article("query", 90, topic)).cluster == cluster
    status = index.status().clustering
    assert sorted(one.size for one in status.clusters) == [15, 16, 16]
    assert status.homogeneity == clustering.homogeneity > 0


def test_a_seed_gives_the_same_clusters_in_any_store_and_order(index, embedded):
    index.add(TOPICAL)
    embedded.add(TOPICAL[::-1])
    assert index.cluster(7, seed=5).clusters == embedded.cluster(7, seed=5).clusters
    assert cluster_ids(index) == cluster_ids(embedded)
    embedded.cluster(7, seed=6)
    assert cluster_ids(index) != cluster_ids(embedded)


def test_related_documents_keep_to_the_nearest_cluster_and_copies_do_not(index):
    index.add(TOPICAL)
    index.cluster(3)
    query = f"{article('query', 300, 0)} {excerpt(TOPICAL[-1]['text'], 0, 45)}"
    for mode in ("bm25", "scan"):
        answer = index.query(query, search=Search(mode=mode, top=30, probe=1))
        copy, *related = answer.matches
        assert (copy.id, copy.verdict) == ("2-14", "partial")
        assert copy.cluster != answer.cluster
        assert {match.cluster for match in related} == {answer.cluster}
    two_step = index.query(query, search=Search(mode="clusters", top=30, probe=1))
    assert {match.id for match in two_step.matches} == {f"0-{n}" for n in range(15)}


@pytest.mark.parametrize("earlier_fit", [False, True])
def test_an_interrupted_fit_hides_nothing_and_says_how_to_finish(index, earlier_fit):
    index.add(TOPICAL)
    if earlier_fit:
        index.cluster(3)
    with pytest.raises(KeyboardInterrupt):
        index.cluster(5, observer=InterruptAssigning())
    queries = [edited(row["text"]) for row in TOPICAL[::5]]
    for mode in MODES:
        answers = index.query_many(queries, search=Search(mode=mode, probe=1))
        assert list(map(copies_in, answers)) == [{row["id"]: "near"} for row in TOPICAL[::5]]
    assert set(cluster_ids(index).values()) == {None}
    status = index.status()
    assert (status.clustering.unassigned, status.clustering.homogeneity) == (45, None)
    assert "trunglap cluster" in status.problems[-1]
    assert index.cluster(5).unassigned == 0


def test_what_cannot_be_clustered_is_told_what_to_do(index):
    index.add([])
    with pytest.raises(InputError, match="no documents to cluster"):
        index.cluster()
    index.add(TOPICAL[:4])
    for k in (0, 5):
        with pytest.raises(InputError, match="--k a number from 1 to 4"):
            index.cluster(k)
    with pytest.raises(InputError, match="--seed"):
        index.cluster(2, seed=-1)
    with pytest.raises(InputError, match="Run `trunglap cluster`"):
        index.query(article(1), search=Search(mode="clusters"))


@pytest.mark.parametrize(("texts", "k"), [(["Mưa"], None), (["Mưa to"] * 4, 3), (["1", "2", "ba"], 3)])
def test_tiny_and_identical_corpora_are_clustered(embedded, texts, k):
    embedded.add({"id": str(n), "text": text} for n, text in enumerate(texts))
    assert sum(one.size for one in embedded.cluster(k).clusters) == len(texts)
    assert embedded.query(texts[0], search=Search(mode="clusters", probe=1)).is_duplicate
