"""What a query finds, the same in each store."""

import pytest

from indexer import Document, Evidence, InputError, Observer, Scoring, Search, UnknownIndexError
from indexer.search.options import MAX_COPIES, MODES
from tests.articles import article, as_records, copies_in, edited, excerpt, records
from tests.shared_data import data_rows

STORY, FOOTER = article("story", 300), article("footer", 60)
FAMILY = as_records(
    part=f"{article('other', 200)} {excerpt(STORY, 0, 90)}", edit=edited(STORY), same=STORY.upper()
)


def test_copies_come_by_verdict_then_related_fill_the_list(index):
    index.add([*records(20), *FAMILY])
    answer = index.query(STORY)
    assert [match.verdict for match in answer.matches] == ["exact", "near", "partial", "related", "related"]
    assert [match.id for match in answer.matches[:3]] == ["same", "edit", "part"]
    assert answer.matches[3].similarity >= answer.matches[4].similarity
    assert (answer.matches[0].similarity, answer.copied, answer.truncated) == (1, 1, False)
    for top, listed in ((0, 3), (1, 3), (8, 8)):
        assert len(index.query(STORY, search=Search(top=top)).matches) == listed
    close = index.query(STORY, search=Search(min_similarity=0.6))
    assert [match.id for match in close.matches] == ["same", "edit"]


def test_every_mode_and_every_scoring_agree_on_the_copies(index):
    index.add([*records(30), *FAMILY])
    index.cluster(3)
    found = [index.query(STORY, search=Search(mode=mode, probe=3)).matches[:3] for mode in MODES]
    assert found[0] == found[1] == found[2]
    for scoring in (Scoring(measure="divergence"), Scoring(weights={"common": 0.01})):
        answer = index.query(STORY, scoring=scoring)
        assert copies_in(answer) == {"same": "exact", "edit": "near", "part": "partial"}


def test_a_document_matches_its_own_id_only_when_asked(index):
    index.add(as_records(one=STORY, two=STORY))
    for mode in ("bm25", "scan"):
        assert copies_in(index.query(index.get("one"), search=Search(mode=mode))) == {"two": "exact"}
    assert set(copies_in(index.query(index.get("one"), search=Search(include_self=True)))) == {"one", "two"}


SHORT_TEXTS = {
    "vi": ("Mưa đá lớn", "Chợ tết vui", "Mưa đá lớn"),
    "ru": ("В Самаре построили новый мост", "Цены на хлеб опять упали", "В САМАРЕ ПОСТРОИЛИ НОВЫЙ МОСТ"),
    "tone marks": (
        "Thuỷ thủ Khánh Hoà tập luyện khoẻ",
        "Thủy điện xả lũ",
        "Thủy thủ Khánh Hòa tập luyện khỏe",
    ),
}


def test_texts_shorter_than_a_shingle_match_only_their_copies(index):
    rows = {f"{kind} {n}": text for kind, texts in SHORT_TEXTS.items() for n, text in enumerate(texts)}
    index.add(as_records(**rows))
    for kind in SHORT_TEXTS:
        found = [copies_in(index.query(index.get(f"{kind} {n}"))) for n in range(3)]
        assert found == [{f"{kind} 2": "exact"}, {}, {f"{kind} 0": "exact"}]
    assert sorted((group.keep, len(group.duplicates)) for group in index.groups()) == sorted(
        (f"{kind} 0", 1) for kind in SHORT_TEXTS
    )


def test_other_figures_or_accents_make_no_copy(index):
    index.add(as_records(price="Giá xăng RON95 ngày 2/6 là 23 nghìn đồng", cows="Má mua 15 cân cá"))
    match = index.query("Giá xăng RON95 ngày 7/9 là 21 nghìn đồng").matches[0]
    assert (match.id, match.verdict) == ("price", "template")
    assert match.to_dict()["differences"] == {"number": {"query": ["7/9", "21"], "match": ["2/6", "23"]}}
    assert copies_in(index.query("Mã mưa 48 cần cà")) == {}


def test_a_footer_makes_no_copy_and_hides_none(index):
    source = article("source")
    footed = [row | {"text": f"{row['text']} {FOOTER}"} for row in records(60)]
    index.add([*footed, *as_records(source=source)])
    query = f"{article('new')} {excerpt(source, 30, 75)} {FOOTER}"
    for mode in ("bm25", "scan"):
        assert copies_in(index.query(query, search=Search(mode=mode))) == {"source": "partial"}
    assert len(copies_in(index.query(query, search=Search(show_boilerplate=True)))) == 61


def test_ignored_text_is_no_evidence(index):
    index.add(as_records(one=f"{article(1)} {FOOTER}"))
    query = f"{article(2)} {FOOTER}"
    assert copies_in(index.query(query)) == {"one": "partial"}
    for evidence in (Evidence(ignore=[FOOTER]), Evidence(min_passage=70)):
        answer = index.query(query, evidence=evidence)
        assert (copies_in(answer), answer.copied) == ({}, 0)
        assert bool(answer.discounted) == bool(evidence.ignore)


def test_an_answer_says_what_was_boilerplate(embedded):
    embedded.add(as_records(**{f"essay {n}": f"{article(n)} {FOOTER}" for n in range(9)}))
    answer = embedded.query(query := f"{article('own', 180)} {FOOTER}")
    assert (answer.copied, answer.discounted) == (0, pytest.approx(0.25, abs=0.02))
    [discount] = answer.discounts
    assert (discount.why, discount.holders) == ("boilerplate", 9)
    assert FOOTER.rstrip(".") in query[slice(*discount.span)]


@pytest.mark.parametrize("holders", [10, 30])
def test_a_text_that_many_hold_is_still_copied(index, holders):
    essays = {f"e{n}": f"{article(n, 100)} {STORY}" for n in range(holders)}
    index.add(as_records(**essays))
    answer = index.query(STORY)
    assert (copies_in(answer), answer.copied, answer.discounts) == (dict.fromkeys(essays, "partial"), 1, ())
    answer = index.query(index.get("e0"))
    assert (len(copies_in(answer)), answer.copied) == (holders - 1, pytest.approx(0.75, abs=0.02))


def test_150_copies_are_all_listed_as_one_group_and_are_no_boilerplate(index):
    copies = {f"c{n}": edited(STORY.lower(), n, 0.02) if n % 2 else STORY for n in range(150)}
    index.add([*records(20), *as_records(**copies)])
    answer = index.query(STORY)
    assert copies_in(answer) == {id: "exact" if text == STORY else "near" for id, text in copies.items()}
    assert not answer.truncated
    assert copies_in(index.query(excerpt(STORY, 60, 150))) == dict.fromkeys(copies, "partial")
    [group] = index.groups()
    assert {group.keep, *(one.id for one in group.duplicates)} == set(copies)


def test_an_answer_is_truncated_only_above_the_cap(index):
    text = article("short", 30)
    index.add({"id": f"c{n}", "text": text} for n in range(MAX_COPIES + 1))
    above, at = index.query(text), index.query(Document(text, "c0"))
    assert (len(above.matches), above.truncated) == (MAX_COPIES, True)
    assert (len(at.matches), at.truncated) == (MAX_COPIES, False)


def test_a_thesis_finds_the_source_of_its_last_page(index):
    index.add([*records(50), *as_records(source=STORY)])
    syllables = sorted(set(article("vocabulary", 3000).lower().replace(".", "").split()))[:80]
    own = " ".join(first + second for first in syllables for second in syllables)
    assert len(set(own.split())) > 6000
    thesis = f"{own} {article('chapters', 6000)}\n\n{STORY}"
    answer = index.query(thesis)
    assert copies_in(answer) == {"source": "partial"}
    [passage] = answer.matches[0].passages
    assert thesis[slice(*passage.query)].rstrip(".") == STORY.rstrip(".")
    assert answer.copied == pytest.approx(300 / 12_700, abs=0.001)


def test_answers_keep_the_inputs_order_around_an_empty_text(embedded):
    embedded.add(rows := records(40))
    observer = Observer()
    queries = [*(row["text"] for row in rows[:35]), "!!!", rows[39]["text"]]
    found = [list(copies_in(answer)) for answer in embedded.query_many(queries, observer=observer)]
    assert found == [*([f"d{n}"] for n in range(35)), [], ["d39"]]
    assert [one.origin for one in observer.rejections] == ["item 36"]
    with pytest.raises(InputError, match="empty"):
        embedded.query("!!!")


def test_the_papers_abstracts_find_themselves_and_little_else(index):
    """Section 6.3 of the paper."""
    papers = data_rows("paper-abstracts.jsonl")
    index.add([*data_rows("abstracts.jsonl"), *papers])
    for paper in papers:
        for title in ("", paper["title"]):
            itself, *others = index.query(Document(paper["text"], title=title)).matches
            assert (itself.id, itself.similarity) == (paper["id"], 1)
            assert len(others) == 4
            assert max(match.similarity for match in others) < 0.35
        printed = index.query(paper["as_printed"])
        assert printed.is_duplicate
        assert printed.matches[0].id == paper["id"]


def test_an_index_that_holds_nothing_gives_no_answer(embedded):
    embedded.add([{"id": "a", "text": article("a")}])
    embedded.delete(["a"])
    with pytest.raises(UnknownIndexError, match="nothing to check against"):
        embedded.query(article("a"))
