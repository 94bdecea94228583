"""Which record of a group stays, and which groups are none."""

import pytest

import indexer
from indexer import InputError
from tests.articles import article, as_records

STORY = article("story", 300)


def copies(field, *values):
    return [{"id": f"r{n}", "text": STORY, field: value} for n, value in enumerate(values)]


@pytest.mark.parametrize(
    ("keep", "values", "kept"),
    [
        ("max:v", (9, "10", None, 2.5), "r1"),
        ("min:v", (9, "10", None, "2,5"), "r3"),
        ("max:v", ("90%", 0.95, float("nan")), "r1"),
        ("max:v", ("2024-05-03", "04/05/2024"), "r1"),
        ("prefer:v=wiki,Tuổi Trẻ", ("blog", "tuổi trẻ", None), "r1"),
        ("prefer:v=wiki,news", ("news", ["blog", "wiki"]), "r1"),
    ],
)
def test_a_score_or_a_source_chooses(dedupe, keep, values, kept):
    assert dedupe(copies("v", *values), keep=keep)[0] == [kept]


@pytest.mark.parametrize(
    ("keep", "fault"),
    [
        ("max:w", "No document has a number"),
        ("prefer:v=a", "any of those"),
        ("min:v", "not clearly one"),
        ("max:", "not a rule"),
    ],
)
def test_a_rule_that_cannot_choose_is_refused(dedupe, keep, fault):
    with pytest.raises(InputError, match=fault):
        dedupe(copies("v", 3, "1,234"), keep=keep)


def test_a_zone_is_asked_for_only_where_it_decides(dedupe):
    rows = copies("date", "03/05/2024 08:00", "2024-05-03T10:00:00+07:00")
    with pytest.raises(InputError, match=r"r1 and r0 .* --timezone"):
        dedupe(rows, keep="earliest")
    assert dedupe(rows, keep="earliest", timezone="Asia/Ho_Chi_Minh")[0] == ["r0"]
    assert dedupe(rows, keep="earliest", timezone="UTC")[0] == ["r1"]
    assert dedupe(copies("date", "01/05/2024 08:00", rows[1]["date"]), keep="earliest")[0] == ["r0"]


def test_exact_only_leaves_near_copies(dedupe):
    rows = as_records(a=STORY, b=STORY.upper(), c=f"{STORY} Hết.")
    assert dedupe(rows, keep="first")[0] == ["a"]
    assert dedupe(rows, keep="first", exact_only=True) == (["a", "c"], {"a": {"b": "exact"}})


def test_a_drop_has_its_confidence_and_what_differs():
    start, end = STORY.split(" ", 40)[:40], STORY.split(" ", 40)[40]
    rows = as_records(**{word: " ".join([*start, word, end]) for word in ("đẹp", "xinh")})
    [group] = indexer.dedupe(rows, keep="first", workers=1).groups
    [entry] = group.to_dict()["duplicates"]
    assert entry["differences"] == [{"dropped": "xinh", "kept": "đẹp"}]
    assert 0.5 < entry["confidence"] < 1 and entry["reason"]


def test_a_sites_prompts_do_not_make_its_reprint_the_longest(dedupe):
    wrapped = f"Bấm vào đây để nghe đọc bài.\n{STORY}\nHãy chia sẻ bài viết với bạn bè."
    for reprint in (wrapped, f"{STORY}\nHoàng Anh (Theo Tuổi Trẻ)"):
        assert dedupe(as_records(a=reprint, original=STORY)) == (["original"], {"original": {"a": "near"}})
    shortened = STORY.rsplit(". ", 1)[0]
    assert dedupe(as_records(a=shortened, original=STORY))[0] == ["original"]


def test_records_with_no_words_all_stay(dedupe):
    rows = as_records(a="👍👍", b="👎", c="", d=STORY)
    assert dedupe(rows) == (["a", "b", "c", "d"], {})


def test_a_notice_under_unrelated_titles_is_no_copy(dedupe, caplog, embedded):
    notice = article("notice", 120)
    rows = [{"id": str(n), "title": article(f"title{n % 4}", 9), "text": notice} for n in range(5)]
    assert dedupe(rows) == (["0", "1", "2", "3"], {"0": {"4": "exact"}})
    assert "one notice" in caplog.text
    embedded.add(as_records(stored=notice))
    assert dedupe(rows, against=embedded)[0] == ["0", "1", "2", "3"]


def test_an_article_under_many_headlines_of_its_own_goes(dedupe, caplog):
    words = STORY.split()
    rows = [{"id": str(n), "title": " ".join(words[20 * n :][:9]), "text": STORY} for n in range(9)]
    assert dedupe(rows)[0] == ["0"]
    assert not caplog.text
