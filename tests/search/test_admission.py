"""Check, then add."""

import pytest

from indexer import InputError, Search
from tests.articles import article, as_records, copies_in, edited, excerpt

STORY = article("story")


def test_a_copy_of_the_one_before_is_left_out_and_the_rest_is_stored(index):
    part = f"{article('own')} {excerpt(STORY, 0, 60)}"
    answers = list(
        index.admit_many(as_records(first=STORY, same=STORY, edit=edited(STORY), empty="…", part=part))
    )
    assert [(answer.admitted, copies_in(answer)) for answer in answers] == [
        (True, {}),
        (False, {"first": "exact"}),
        (False, {"first": "near"}),
        (False, {}),
        (True, {"first": "partial"}),
    ]
    assert sorted(document.id for document in index.export()) == ["first", "part"]


def test_a_corrected_version_replaces_the_old_one_even_beside_a_reprint(index):
    index.add(as_records(story=STORY, reprint=STORY))
    answer = index.admit({"id": "story", "text": edited(STORY)})
    assert (answer.admitted, copies_in(answer)) == (True, {"reprint": "near"})
    assert answer.id_in_index
    assert not index.query({"id": "other", "text": STORY}).id_in_index
    assert index.get("story").text == edited(STORY)
    assert copies_in(index.query(STORY)) == {"reprint": "exact", "story": "near"}


def test_each_is_checked_against_the_latest_version_of_a_stored_document(embedded):
    longer = f"{STORY} {article('more', 400)}"
    rows = [
        {"id": id, "text": text} for id, text in (("a", STORY), ("b", STORY), ("a", longer), ("c", STORY))
    ]
    assert [one.admitted for one in embedded.admit_many(rows)] == [True, False, True, True]


def test_a_record_without_an_id_is_admitted_once(index):
    assert [answer.admitted for answer in index.admit_many([STORY, STORY])] == [True, False]
    assert index.add([STORY]).unchanged == 1


def test_one_document_is_stored_at_once_and_an_empty_one_is_an_error(embedded):
    embedded.admit(STORY)
    assert embedded.status().documents == 1
    with pytest.raises(InputError, match="empty"):
        embedded.admit("…")


def test_an_answer_is_given_once_stored_and_before_the_next_is_read(index):
    waiting = iter(as_records(first=STORY, second=article(2)))
    answers = index.admit_many(waiting)
    assert next(answers).admitted
    assert copies_in(index.query(STORY)) == {"first": "exact"}
    assert [row["id"] for row in waiting] == ["second"]
    answers.close()


def test_only_a_listed_copy_keeps_a_document_out(embedded):
    embedded.add(as_records(story=STORY))
    answers = embedded.admit_many(
        as_records(edit=edited(STORY), same=STORY), search=Search(min_similarity=0.99)
    )
    assert [(copies_in(one), one.admitted) for one in answers] == [({}, True), ({"story": "exact"}, False)]


def test_the_very_version_that_is_stored_is_not_admitted_again(embedded):
    versions = [{"id": "a", "text": article(seed)} for seed in (1, 1, 2)]
    assert [answer.admitted for answer in embedded.admit_many(versions)] == [True, False, True]
