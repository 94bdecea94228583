"""Filters on metadata, which run inside the store."""

from datetime import UTC, date, datetime, timedelta

import pytest

from indexer import InputError, Search
from tests.articles import article, copies_in, edited, excerpt

STORY = article("story")
NOW = datetime.now(UTC)
METADATA = {
    "a": {"site": "một", "tags": ["x", "y"], "by": {"id": 1}, "published_at": "2024-05-03T23:30:00Z"},
    "b": {"site": "hai ba", "tags": ["y"], "by": {"id": 2}, "date": "04/05/2024", "seen": "2020-01-01"},
    "c": {"site": "a=b", "date": (NOW - timedelta(hours=30)).isoformat()},
    "d": {},
}
QUERY = {"text": STORY, "by": {"id": 2}, "tags": ["x", "z"], "date": "2024-05-04"}
KEPT = [
    ({}, "abcd"),
    ({"where": ["site=hai ba"]}, "b"),
    ({"where": ["site = hai ba"]}, "b"),
    ({"where": "site=a=b"}, "c"),
    ({"where": ["site=một", "site=a=b"]}, "ac"),
    ({"where": {"tags": "y", "by.id": [1, 3]}}, "a"),
    ({"where": ["by.id=2"]}, "b"),
    ({"where": ["by.id=2.0"]}, "b"),
    ({"where_not": ["tags=x", "site=a=b"]}, "bd"),
    ({"different": ["by.id"]}, "acd"),
    ({"different": ["by.id", "tags"]}, "cd"),
    ({"until": "2024-05-03"}, "a"),
    ({"until": "May 3, 2024"}, "a"),
    ({"until": "2024-05-03T23:00"}, ""),
    ({"since": date(2024, 5, 4), "until": "2024-05"}, "b"),
    ({"since": "2024", "until": "2024"}, "ab"),
    ({"until": "2024-05-03", "timezone": "+7"}, ""),
    ({"since": "2024-05-04T01:00", "until": "2024-05", "timezone": "+7"}, "a"),
    ({"since": "2024-05-03T16:00Z", "until": "2024-05-03T18:00Z", "timezone": "Asia/Ho_Chi_Minh"}, "b"),
    ({"since": "2d"}, "c"),
    ({"since": "12h"}, ""),
    ({"until": "2021", "date_field": "seen"}, "b"),
]


def test_each_filter_keeps_the_same_documents_in_a_search_and_a_scan(index):
    index.add({"id": id, "text": STORY, **metadata} for id, metadata in METADATA.items())
    for options, kept in KEPT:
        for mode in ("bm25", "scan"):
            answer = index.query(QUERY, search=Search(mode=mode, **options))
            assert "".join(match.id for match in answer.matches) == kept, (options, mode)


def test_a_copy_is_found_behind_more_excluded_ones_than_a_search_could_list(index):
    text = article("short", 40)
    index.add({"id": f"own{n}", "text": text, "site": "ours"} for n in range(2100))
    index.add([{"id": "theirs", "text": f"{article('more')} {text}", "site": "theirs"}])
    answer = index.query({"text": text, "site": "ours"}, search=Search(different=["site"]))
    assert ([match.id for match in answer.matches], answer.truncated) == (["theirs"], False)


def test_a_copy_is_found_behind_many_whose_zone_puts_them_outside_the_period(embedded):
    text = article("short", 40)
    embedded.add({"id": f"early{n}", "text": text, "date": "2024-05-03 06:00"} for n in range(300))
    embedded.add([{"id": "late", "text": f"{article('more')} {text}", "date": "2024-05-03 09:00"}])
    answer = embedded.query(text, search=Search(since="2024-05-03T01:00Z", timezone="+7"))
    assert [match.id for match in answer.matches] == ["late"]


def test_admit_is_kept_out_only_by_what_the_filter_keeps(embedded):
    rows = [
        {"id": id, "text": edited(STORY, id), "site": site} for id, site in zip("abc", "xyx", strict=True)
    ]
    answers = embedded.admit_many(rows, search=Search(where_not=["site=x"]))
    assert [(one.admitted, copies_in(one)) for one in answers] == [
        (True, {}),
        (True, {}),
        (False, {"b": "near"}),
    ]


def test_a_match_with_a_date_says_whether_it_is_earlier(embedded, caplog):
    embedded.add({"id": id, "text": STORY, **metadata} for id, metadata in METADATA.items())

    def earlier(query, **options):
        matches = embedded.query(query, search=Search(**options)).to_dict()["matches"]
        return {match["id"]: match["earlier"] for match in matches if "earlier" in match}

    assert earlier(QUERY) == {"b": False, "c": False}
    assert "--timezone" in caplog.text
    assert earlier(QUERY, timezone="UTC") == {"a": True, "b": False, "c": False}
    assert earlier(QUERY, timezone="+07:00") == {"a": False, "b": False, "c": False}
    assert earlier(excerpt(STORY, 0, 60)) == {"a": True, "b": True, "c": True}
    assert earlier({"text": STORY, "seen": "2019"}, date_field="seen") == {"b": False}
    assert earlier({"text": STORY, "date": "05/23/2001"}) == {}


def test_admit_warns_once_that_a_range_of_dates_cannot_see_undated_records(embedded, caplog):
    rows = [{"id": "dated", "text": article("other"), "date": "2024"}, {"id": "a", "text": STORY}, STORY]
    assert all(answer.admitted for answer in embedded.admit_many(rows, search=Search(since="2020")))
    assert [message[:17] for message in caplog.messages] == ["a: it has no date"]


def test_different_warns_once_of_a_field_that_the_query_lacks(embedded, caplog):
    embedded.add([{"id": "a", "text": STORY, "site": "x"}])
    answers = embedded.query_many([STORY, STORY], search=Search(different=["site"]))
    assert [copies_in(answer) for answer in answers] == [{"a": "exact"}] * 2
    assert caplog.text.count("no field 'site'") == 1


@pytest.mark.parametrize(
    "options",
    [
        *({"top": top} for top in ("3", 2.5, None, True, -1)),
        *({"max_copies": most} for most in (0, 1001, "5")),
        *({"where": where} for where in (["site"], ["=x"], {"site": []}, {"site": None}, {1: 2}, 5, [5])),
        *({"since": when} for when in ("soon", "7", "", [], "999999w")),
        {"mode": ["scan"]},
        {"probe": 1.5},
        {"min_similarity": "0.5"},
        {"min_similarity": float("nan")},
        {"include_self": "no"},
        {"different": [""]},
        {"date_field": 3},
        {"since": "2024", "until": "2023"},
    ],
    ids=str,
)
def test_a_wrong_option_is_an_input_error(options):
    with pytest.raises(InputError):
        Search(**options)
