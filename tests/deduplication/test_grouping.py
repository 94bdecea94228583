"""Which documents go, and for which."""

import random
from itertools import permutations

import pytest

import indexer
from indexer import Evidence, InputError
from indexer.matching.matcher import Matcher
from tests.articles import article, as_records, edited, excerpt, records
from tests.deduplication.corpora import bulletin, members
from tests.stores.command import write_rows

STORY = article("story", 300)
_LONG = article("chain", 400)
CHAIN = {name: excerpt(_LONG, start, start + 300) for name, start in {"a": 0, "b": 39, "c": 78}.items()}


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
    rows = [{"id": "a"}, {"id": "b", "date": "{soon}"}, {"id": "c", "published_at": "2024-05-03"}]
    assert dedupe([row | {"text": STORY} for row in rows], keep="earliest")[0] == ["c"]
    assert "a: there is no date" in caplog.text
    assert "b: the date '{soon}' is not a date" in caplog.text


@pytest.mark.parametrize("keep", ["longest", "earliest"])
def test_ties_go_to_the_lowest_id(dedupe, keep):
    rows = [{"id": f"{'long/' * 30}{id}", "text": STORY, "date": "2024"} for id in "bac"]
    assert dedupe(rows, keep=keep)[0] == [rows[1]["id"]]


def test_the_date_may_lie_in_a_named_field(dedupe):
    rows = [
        {"id": "a", "text": STORY, "date": "2020-01-01", "crawl": {"seen": "2024-02-01"}},
        {"id": "b", "text": STORY, "date": "2021-01-01", "crawl": {"seen": "2024-01-01"}},
    ]
    assert dedupe(rows, keep="earliest")[0] == ["a"]
    assert dedupe(rows, keep="earliest", date_field="crawl.seen")[0] == ["b"]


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
        ["c", "new", "empty"],
        {"held": {"b": "near"}, "same_id": {"same_id": "exact"}, "new": {"twin": "exact"}},
    )
    assert index.status().documents == 2


def test_alignments_grow_with_the_copies_not_with_their_pairs(dedupe, monkeypatch):
    judged, judge = [], Matcher.judge
    monkeypatch.setattr(Matcher, "judge", lambda *arguments: judged.append(1) or judge(*arguments))
    text = article("popular", 100)
    texts = (edited(text, n, 0.01) for n in range(200))
    edits = [
        {"id": f"edit{n}", "text": one}
        for n, one in enumerate(texts)
        if indexer.compare(one, text).verdict == "near"
    ]
    judged.clear()
    rows = [*edits, *({"id": f"same{n}", "text": text} for n in range(3000))]
    random.Random(1).shuffle(rows)
    kept, _ = dedupe([{"id": "original", "text": text}, *rows], keep="first")
    assert kept == ["original"]
    assert len(edits) / 2 < len(judged) <= 1.5 * len(edits)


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


def test_a_copy_of_a_dropped_document_is_tried_against_the_one_that_stays(dedupe):
    second = " ".join(f"{word} thì" if n % 12 == 6 else word for n, word in enumerate(STORY.split()))
    rows = as_records(first=STORY, second=second, third=f"{second} Hết tin.")
    assert dedupe(rows, keep="first")[1] == {"first": {"second": "near", "third": "near"}}


def test_a_long_line_of_versions_keeps_every_second_one(dedupe):
    long = article("versions", 300 + 50 * 20)
    rows = [{"id": str(n), "text": excerpt(long, 50 * n, 50 * n + 300)} for n in range(20)]
    assert dedupe(rows, keep="first")[1] == {str(n): {str(n + 1): "near"} for n in range(0, 20, 2)}


def test_one_body_is_not_enough_to_go(dedupe):
    notice = "Giá vé vào cổng từ tuần sau là {}50 cho mỗi người lớn"
    unread = {"warnings": [["unread_parts", "a page is a picture"]]}
    rows = [
        *as_records(euros=notice.format("€"), dollars=notice.format("$")),
        {"id": "hue", "title": "Dự báo thời tiết Huế hôm nay", "text": article("forecast", 40)},
        {"id": "vinh", "title": "Dự báo thời tiết Vinh hôm nay", "text": article("forecast", 40)},
        *({"id": id, "text": STORY, "_trunglap": unread | {"file_hash": id[0]}} for id in ("a1", "a2", "b")),
        *({"id": id, "text": _LONG, "_trunglap": unread} for id in ("no hash", "none either")),
    ]
    assert dedupe(rows, min_coverage=0.5, drop_contained=True)[1] == {"a1": {"a2": "exact"}}


def test_bulletins_of_one_form_are_not_aligned_but_their_copies_are(dedupe, monkeypatch):
    judged, judge = [], Matcher.judge
    monkeypatch.setattr(Matcher, "judge", lambda *arguments: judged.append(1) or judge(*arguments))
    rows = [{"id": f"b{n}", "text": bulletin(n)} for n in range(600)]
    rows += [{"id": f"copy{n}", "text": f"{bulletin(n)} (Theo TTXVN)"} for n in range(0, 600, 30)]
    assert dedupe(rows, keep="first")[1] == {f"b{n}": {f"copy{n}": "near"} for n in range(0, 600, 30)}
    assert len(judged) < 60


def test_min_coverage_groups_a_story_that_was_edited_again_but_no_template(dedupe, embedded):
    again = f"{excerpt(STORY, 0, 210)} {article('news', 85)}"
    rows = as_records(story=STORY, again=again, monday=bulletin(1), friday=bulletin(2))
    embedded.add(rows)
    assert dedupe(rows)[1] == dedupe(rows, min_coverage=0.8)[1] == {}
    assert dedupe(rows, min_coverage=0.6)[1] == {"story": {"again": "partial"}}
    assert members(embedded.groups(min_coverage=0.6)) == {"story": {"again": "partial"}}


def test_min_coverage_finds_stories_that_share_only_two_fifths(dedupe):
    stories = records(40, 200)
    again = [
        {"id": f"again{n}", "text": f"{excerpt(row['text'], 0, 90)} {article(n, 110)}"}
        for n, row in enumerate(stories)
    ]
    assert len(dedupe(stories + again, min_coverage=0.4)[0]) <= 41


@pytest.mark.parametrize("keep", ["longest", "first"])
def test_a_text_inside_a_kept_one_goes_with_its_copies_wherever_it_stands(dedupe, keep):
    part = excerpt(_LONG, 150, 210)
    rows = as_records(part=part, twin=part, half=f"{part} {article('own', 60)}", whole=_LONG)
    rows += as_records(sentence=excerpt(_LONG, 300, 318))
    assert dedupe(rows, keep=keep)[1] == {"part": {"twin": "exact"}}
    kept, groups = dedupe(rows, keep=keep, drop_contained=True)
    assert kept == ["half", "whole"]
    assert {id for group in groups.values() for id in group} == {"part", "twin", "sentence"}


def test_an_excerpt_with_another_figure_is_not_contained(dedupe):
    part = f"{excerpt(STORY, 0, 30)} giá {{}} triệu đồng {excerpt(STORY, 30, 45)}"
    rows = as_records(whole=f"{_LONG} {part.format(50)}", same=part.format(50), other=part.format(80))
    assert dedupe(rows, drop_contained=True)[1] == {"whole": {"same": "partial"}}


def test_records_that_leak_a_test_set_go_and_name_their_items(embedded, tmp_path):
    items = records(20, 40, "item")
    embedded.add(items)
    rows = [
        {"id": f"leak{n}", "text": f"{article(n)} {item['text']} {article(-n)}"}
        for n, item in enumerate(items)
    ]
    rows += as_records(both=f"{items[0]['text']} {STORY} {items[1]['text']}", clean=_LONG)
    path = write_rows(tmp_path / "in.jsonl", rows)
    assert indexer.dedupe(path, against=embedded).dropped() == 0
    done = indexer.dedupe(path, against=embedded, drop_on=["partial"])
    leaks = {one.id: sorted(one.leaks) for group in done.groups for one in group.duplicates}
    assert leaks == {f"leak{n}": [f"item{n}"] for n in range(20)} | {"both": ["item0", "item1"]}
    assert all(
        group.in_index and group.keep in one.leaks for group in done.groups for one in group.duplicates
    )
    with pytest.raises(InputError, match="--drop-on any of"):
        indexer.dedupe(path, against=embedded, drop_on=["related"])


def test_a_question_with_its_answer_leaks_but_one_with_other_figures_does_not(dedupe, embedded):
    question = f"{article('sum', 20)} Có {{}} quả và {{}} hộp. {article('ask', 15)}"
    embedded.add(as_records(item=question.format(48, 24)))
    rows = as_records(answered=f"Bài 17. {question.format(48, 24)} #### 132", other=question.format(7, 9))
    assert dedupe(rows, against=embedded, drop_on=["partial"]) == (
        ["other"],
        {"item": {"answered": "partial"}},
    )


def test_items_that_share_only_their_instruction_with_a_record_are_not_its_leaks(embedded, tmp_path):
    items = [{"id": f"item{n}", "text": f"{article('instruction', 40)}\n{article(n, 50)}"} for n in range(10)]
    embedded.add(items)
    rows = as_records(same=items[3]["text"], halved=excerpt(items[7]["text"], 0, 65))
    done = indexer.dedupe(write_rows(tmp_path / "in.jsonl", rows), against=embedded, drop_on=["partial"])
    leaks = {one.id: (group.keep, one.leaks) for group in done.groups for one in group.duplicates}
    assert leaks == {"same": ("item3", ("item3",)), "halved": ("item7", ("item7",))}


def test_ids_of_different_texts_and_an_empty_index_are_warned_of(dedupe, embedded, caplog):
    dedupe(records(3) * 2)
    assert not caplog.text
    embedded.add([])
    dedupe([*records(3), *as_records(d1=STORY, d2=_LONG)], against=embedded)
    empty, ids = caplog.messages
    assert "--against is empty" in empty
    assert "such as 'd1'" in ids and ids.endswith(": 2")
