"""Which documents share a story id, and when an id stays. The rules are the same over either store."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from indexer import Document, Observer, SyncOptions
from indexer.analysis.version import analyser_version
from indexer.matching.matcher import Matcher
from indexer.stores import open_store
from indexer.stores.elasticsearch.followed import Address
from indexer.stores.location import Location
from indexer.sync.articles import Article
from indexer.sync.bookmark import Bookmark
from indexer.sync.intake import Intake
from indexer.sync.mirror import Mirror
from indexer.sync.stories import Placement, story_of
from tests.articles import article, edited
from tests.sync.newsroom import grouping

A, OTHER = article("a", 300), article("other", 300)
PARTS = [article(f"part {number}", 75) for number in range(8)]


def parts(first):
    """Two texts whose first parts are one apart share 3/4, and two apart, 1/2."""
    return " ".join(PARTS[first : first + 4])


@pytest.fixture
def desk(tmp_path):
    location = Location(str(tmp_path / "store"))
    with closing(open_store(location)) as store:
        store.create(analyser_version())
        mirror = Mirror(location, store, Matcher(), 1)

        def intake(min_coverage=None):
            return Intake(None, mirror, SyncOptions(min_coverage=min_coverage), Bookmark(), Observer(), repr)

        def stories():
            return {id: story_of(one) for id, one in mirror.get(list(mirror.ids())).items()}

        def take(min_coverage=None, **texts):
            articles = [Article(Address("x", id, None), 1, id, Document(texts[id], id), None) for id in texts]
            intake(min_coverage).take(articles)
            return stories()

        yield SimpleNamespace(take=take, intake=intake, stories=stories, mirror=mirror)


def test_copies_share_a_story_within_a_batch_and_across_batches(desk):
    first = desk.take(a=A, b=edited(A), x=OTHER)
    assert grouping(first) == "ab x"
    later = desk.take(c=A.upper(), d=edited(A, 1), y=article("y"))
    assert grouping(later) == "abcd x y"
    assert first.items() <= later.items()


def test_a_story_keeps_its_id_when_its_first_article_is_deleted(desk):
    story = desk.take(a=A, b=edited(A, share=0.02))["a"]
    desk.intake().delete({"a": story})
    assert desk.take(c=edited(A, 1, 0.02)) == {"b": story, "c": story}
    assert list(desk.mirror.read_states([f"story:{story}"])[f"story:{story}"]) == ["b", "c"]


def test_a_lead_that_was_deleted_behind_the_syncs_back_is_succeeded(desk):
    story = desk.take(a=A, b=edited(A, share=0.02))["a"]
    desk.mirror.delete(["a"])
    assert desk.take(c=edited(A, 1, 0.02)) == {"b": story, "c": story}


def test_an_edit_keeps_the_id_unless_it_parts_a_document_from_its_copies(desk):
    before = desk.take(a=A, b=A, x=OTHER)
    assert desk.take(a=edited(A), x=article("wholly new")) == before
    after = desk.take(a=article("another story"))
    assert (grouping(after), after["b"]) == ("a b x", before["b"])
    assert desk.take(x=A)["x"] == before["b"]


def test_a_newcomer_joins_the_id_of_a_document_that_is_edited_in_its_batch(desk):
    story = desk.take(a=A)["a"]
    assert desk.take(n=OTHER, a=OTHER) == {"a": story, "n": story}


def test_an_id_is_not_given_again_while_its_story_lives_on(desk):
    story = desk.take(a=A, b=A)["a"]
    desk.intake().delete({"a": story})
    assert desk.take(b=OTHER) == {"b": story}
    assert grouping(desk.take(a=A)) == "a b"


def test_min_coverage_takes_in_re_edits_and_nothing_chains(desk):
    assert grouping(desk.take(0.7, a=parts(0), b=parts(1), c=parts(2))) == "ab c"


def test_the_copy_of_a_re_edit_follows_it(desk):
    desk.take(0.74, a=parts(0), b=parts(1))
    longer = f"{parts(1)} {article('a credit', 8)}"  # covered by `a` for just under the share
    assert grouping(desk.take(0.74, c=longer)) == "abc"


def test_other_options_regroup_even_across_batches(desk):
    texts = {"a": parts(0), "b": parts(1), "c": parts(1)}
    first = desk.take(**texts)
    for min_coverage, expected in ((0.7, "abc"), (None, "a bc")):
        for id, text in texts.items():
            stories = desk.take(min_coverage, **{id: text})
        assert (grouping(stories), stories["a"]) == (expected, first["a"])


def test_a_template_is_never_one_story(desk):
    def table(seed):
        return " ".join(f"{line} {seed * 7919 % 1000 + 13 * n} đồng." for n, line in enumerate(A.split(".")))

    assert grouping(desk.take(0.3, a=table(1), b=table(2))) == "a b"


def test_a_story_with_more_copies_than_a_search_lists_stays_whole(desk, monkeypatch):
    monkeypatch.setattr("indexer.sync.mirror._COPIES_LISTED", 3)
    desk.take(**{f"z{30 - n}": edited(A, n, 0.01) for n in range(12)})
    assert len(set(desk.take(**{f"n{n}": edited(A, 50 + n, 0.01) for n in range(6)}).values())) == 1


def test_stories_that_a_crash_left_unsettled_are_settled_by_the_next_round(desk, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Placement, "run", lambda *_: 1 / 0)
        desk.take(a=A, b=edited(A))
    assert grouping(desk.stories()) == "a b"
    desk.intake().finish_interrupted()
    assert grouping(desk.stories()) == "ab"
