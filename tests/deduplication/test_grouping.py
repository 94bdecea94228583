"""Which documents go, and for which."""

import json
import random
from itertools import permutations

import pytest

import indexer
from indexer import Evidence, InputError
from indexer.matching.matcher import Matcher
from tests.articles import article, as_records, edited, excerpt, records
from tests.stores.command import write_rows

STORY = article("story", 300)
_LONG = article("chain", 400)
CHAIN = {name: excerpt(_LONG, start, start + 300) for name, start in {"a": 0, "b": 39, "c": 78}.items()}


def members(groups):
    return {group.keep: {one.id: one.verdict for one in group.duplicates} for group in groups}


@pytest.fixture
def dedupe(tmp_path):
    """The ids that are kept, and the groups."""

    def dedupe(rows, **options):
        output = tmp_path / "kept.jsonl"
        done = indexer.dedupe(write_rows(tmp_path / "in.jsonl", rows), output, workers=1, **options)
        kept = [json.loads(line)["id"] for line in output.read_bytes().splitlines()]
        assert done.kept == len(kept) == len(rows) - done.dropped() - len(done.rejected)
        return kept, members(done.groups)

    return dedupe


def test_an_index_and_a_file_have_the_same_groups_of_only_whole_copies(index, dedupe):
    prices = "Giá cà phê Đắk Lắk ngày {} là {} nghìn đồng mỗi ký"
    rows = records(10) + as_records(
        story=f"{STORY} Hết tin.",
        edit=edited(STORY),
        shout=f"{STORY} Hết tin".upper(),
        part=excerpt(STORY, 0, 120),
        monday=prices.format("3/2", 118),
        friday=prices.format("7/2", 121),
    )
    index.add(rows)
    expected = {"story": {"shout": "exact", "edit": "near"}}
    assert members(index.groups()) == dedupe(rows)[1] == expected
    with pytest.raises(InputError, match="longest or earliest"):
        index.groups(keep="first")


@pytest.mark.parametrize("order", ["".join(order) for order in permutations("abc")])
def test_nothing_is_dropped_for_a_copy_of_its_copy(dedupe, order):
    verdicts = [indexer.compare(CHAIN[one], CHAIN[other]).verdict for one, other in ("ab", "bc", "ac")]
    assert verdicts == ["near", "near", "partial"]
    kept, _ = dedupe([{"id": name, "text": CHAIN[name]} for name in order], keep="first")
    assert sorted(kept) == (["b"] if order[0] == "b" else ["a", "c"])


@pytest.mark.parametrize(("keep", "kept"), [("first", "undated"), ("longest", "long"), ("earliest", "old")])
def test_the_rule_chooses_what_is_kept(dedupe, keep, kept):
    rows = [
        {"id": "undated", "text": STORY},
        {"id": "long", "text": f"{STORY} Hết tin.", "date": "2024-05-03T01:00:00Z"},
        {"id": "old", "text": STORY, "Ngay_dang": "2024-05-03T07:00:00+07:00"},
        {"id": "day first", "text": STORY, "date": "01/06/2024"},
    ]
    assert dedupe(rows, keep=keep)[0] == [kept]


def test_a_missing_date_and_a_broken_one_are_told_apart(dedupe, caplog):
    dedupe([{"id": "a", "text": STORY}, {"id": "b", "text": STORY, "date": "{soon}"}], keep="earliest")
    assert "a: there is no date" in caplog.text
    assert "b: the date '{soon}' is not a date" in caplog.text


@pytest.mark.parametrize("keep", ["longest", "earliest"])
def test_ties_go_to_the_lowest_id(dedupe, keep):
    assert dedupe(as_records(b=STORY, a=STORY, c=STORY), keep=keep)[0] == ["a"]


def test_a_long_shared_notice_drops_nothing_once_it_is_ignored(dedupe):
    rows = [row | {"text": f"{row['text']} {STORY}"} for row in records(4, 25)]
    assert len(dedupe(rows, evidence=Evidence(ignore=[STORY]))[0]) == 4


def test_a_long_footer_on_many_short_stories_drops_none_of_them(dedupe, embedded):
    rows = [row | {"text": f"{row['text']} {STORY}"} for row in records(30, 45)]
    embedded.add(rows)
    assert not embedded.query(embedded.get("d0")).is_duplicate
    assert len(dedupe(rows)[0]) == 30


def test_what_the_index_holds_goes_and_the_index_is_unchanged(index, dedupe):
    index.add(as_records(held=CHAIN["a"], same_id=STORY))
    rows = as_records(b=CHAIN["b"], c=CHAIN["c"], same_id=STORY, new=article(1), twin=article(1), empty="?")
    assert dedupe(rows, against=index, keep="first") == (
        ["c", "new"],
        {"held": {"b": "near"}, "same_id": {"same_id": "exact"}, "new": {"twin": "exact"}},
    )
    assert index.status().documents == 2


def test_alignments_grow_with_the_copies_not_with_their_pairs(dedupe, monkeypatch):
    judged, judge = [], Matcher.judge
    monkeypatch.setattr(Matcher, "judge", lambda *arguments: judged.append(1) or judge(*arguments))
    text = article("popular", 100)
    edits = [{"id": f"edit{n}", "text": edited(text, n, 0.01)} for n in range(400)]
    rows = [*edits, *({"id": f"same{n}", "text": text} for n in range(3000))]
    random.Random(1).shuffle(rows)
    kept, _ = dedupe([{"id": "original", "text": text}, *rows], keep="first")
    assert kept == ["original"]
    assert len(edits) / 2 < len(judged) <= 3 * len(edits)


def test_many_copies_of_a_document_that_is_dropped_are_aligned_once(dedupe, monkeypatch):
    judged, judge = [], Matcher.judge
    monkeypatch.setattr(Matcher, "judge", lambda *arguments: judged.append(1) or judge(*arguments))
    rows = [*as_records(longest=f"{STORY} Hết tin."), *({"id": f"c{n}", "text": STORY} for n in range(300))]
    assert dedupe(rows)[0] == ["longest"]
    assert 0 < len(judged) <= 10


def test_a_file_reached_twice_is_not_its_own_duplicate(tmp_path):
    (story := tmp_path / "story.txt").write_text(STORY, encoding="utf-8")
    (tmp_path / "link.txt").symlink_to(story)
    outcome = indexer.dedupe([story, tmp_path])
    assert (outcome.kept, outcome.groups) == (1, [])
