"""An answer lists every copy, or says that it is truncated; and a search does no more than it needs to."""

import gc
import random
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from indexer import Document, Evidence, Index, Observer, Scoring, Search, compare
from indexer.api.index import searcher_of
from indexer.indexing.profile import Profile
from indexer.matching.matcher import Matcher
from indexer.matching.options import MEASURES
from indexer.matching.verdicts.judgement import Pair
from indexer.search import candidates
from indexer.search.searcher import droppable_copies
from tests.articles import article, as_records, copies_in, edited, excerpt, records

STORY, FOOTER = article("story", 300), article("footer", 45)
PRIZES = {"đặc biệt": 1, "nhất": 1, "nhì": 2, "ba": 6, "tư": 4, "năm": 6, "sáu": 3, "bảy": 4}


def lottery(day, wording=""):
    chance = random.Random(day)
    rows = (
        f"Giải {name}: {' '.join(str(chance.randrange(10**5)) for _ in range(n))}"
        for name, n in PRIZES.items()
    )
    return f"Kết quả xổ số miền Bắc kỳ {day}. {wording}\n" + "\n".join(rows)


def bulletin(day):
    return lottery(day, article("bulletin", 120))


@pytest.fixture
def work(monkeypatch):
    """The ids of the stored texts that were analysed, and how many pairs were aligned."""
    done = {"analysed": [], "aligned": 0}
    analyse, pair = candidates.analyse, Matcher.pair

    def analysing(documents):
        done["analysed"] += [document.id for document in documents]
        return analyse(documents)

    def aligning(*arguments):
        done["aligned"] += 1
        return pair(*arguments)

    monkeypatch.setattr(candidates, "analyse", analysing)
    monkeypatch.setattr(Matcher, "pair", aligning)
    return done


def droppable(index, *texts, evidence=None):
    searcher = searcher_of(index, Search(top=0), Matcher(evidence=evidence))
    found = droppable_copies(searcher, map(Document, texts), 1, Observer())
    return [match and (match.id, match.verdict) for _, match in found]


def test_all_of_40_tables_of_numbers_are_listed(index):
    index.add([*records(30), *({"id": f"t{day}", "text": lottery(day)} for day in range(40))])
    answer = index.query(lottery(40))
    assert (copies_in(answer), answer.truncated) == ({f"t{day}": "template" for day in range(40)}, False)


def test_a_stored_sentence_is_found_though_other_texts_share_more_phrases(index):
    sentences = {f"s{n}": article(("sentence", n), 13) for n in range(20)}
    phrases = [article(("phrase", n), 12) for n in range(48)]
    rivals = [" ".join(f"{one} {article((n, one), 40)}" for one in phrases[n::12]) for n in range(12)]
    index.add([*rivals, *as_records(**sentences)])
    stock = " ".join(phrases)
    queries = [f"{stock} {text}" for text in sentences.values()]
    assert [copies_in(answer) for answer in index.query_many(queries)] == [
        {id: "partial"} for id in sentences
    ]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Articles, some under a footer; a passage that many hold; many reprints; tables; and sentences."""
    texts = [f"{article(n, 200, n % 3)} {FOOTER * (n % 2)}" for n in range(30)]
    texts += [f"{article(('holder', n), 100)} {excerpt(STORY, 0, 150)}" for n in range(14)]
    texts += [edited(texts[0], n) for n in range(14)] + [lottery(day) for day in range(14)]
    texts += [article(("sentence", n), 13 + n) for n in range(10)]
    with Index(tmp_path_factory.mktemp("library"), workers=1) as index:
        index.add({"id": f"d{n}", "text": text} for n, text in enumerate(texts))
        yield index, texts


PIECES = st.tuples(st.integers(0, 81), st.integers(0, 100), st.integers(40, 300), st.integers(0, 80))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(PIECES, min_size=1, max_size=4), st.booleans(), st.sampled_from([3, 1000]))
def test_bm25_lists_every_copy_that_a_scan_does_or_says_truncated(library, pieces, edit, most):
    index, texts = library
    parts = []
    for source, start, length, own in pieces:
        start = min(start, max(len(texts[source].split()) - length, 0))
        parts += [excerpt(texts[source], start, start + length), article((source, own), own)]
    query = edited(" ".join(parts)) if edit else " ".join(parts)
    answer = index.query(query, search=Search(top=0, max_copies=most))
    assert answer.truncated or copies_in(answer) == copies_in(index.query(query, search=Search(mode="scan")))
    assert not answer.truncated or len(answer.matches) == most


def test_max_copies_aligns_few_bulletins_and_still_finds_the_reprint(embedded, work):
    reprint = article("bulletin", 120).replace(". ", ". Thì ")  # in a form, any other word would count
    embedded.add([*records(300, 30), *({"id": f"b{day}", "text": bulletin(day)} for day in range(100))])
    answer = embedded.query(bulletin(100), search=Search(top=0, max_copies=5))
    assert ([match.verdict for match in answer.matches], answer.truncated) == (["template"] * 5, True)
    assert droppable(embedded, bulletin(100), article("new"), "…") == [None] * 3
    assert work["aligned"] <= 10

    embedded.add(as_records(reprint=lottery(100, reprint)))
    answer = embedded.query(bulletin(100), search=Search(top=0, max_copies=2))
    assert [match.verdict for match in answer.matches] == ["near", "template"]
    assert droppable(embedded, bulletin(100), bulletin(7)) == [("reprint", "near"), ("b7", "exact")]


def test_a_droppable_copy_may_look_like_none_to_the_prefilter(embedded):
    prices = " ".join(f"{article(('price', n), 15)[:-1]} {n}000 đồng." for n in range(11, 25))
    laws = [article(("law", n), 1500) for n in range(2)]
    excerpts = [f"{excerpt(STORY, 0, 140)} {excerpt(laws[1], 0, 200)} {article(n, 3000)}" for n in range(2)]
    embedded.add([*excerpts, *as_records(table=prices, lawful=f"{excerpt(STORY, 0, 150)} {laws[0]}")])
    dotted = prices.replace("000 ", ".000 ")
    assert droppable(embedded, dotted) == [("table", "near")]
    query = f"{excerpt(STORY, 0, 150)} {laws[1]}"
    assert droppable(embedded, query, evidence=Evidence(ignore=laws)) == [("lawful", "near")]


def test_answers_are_the_same_without_stored_profiles(library, monkeypatch):
    index, texts = library

    def answers():
        return [answer.to_dict() for answer in index.query_many(edited(text) for text in texts[::9])]

    with_profiles = answers()
    monkeypatch.setattr(Profile, "decode", lambda stored: None)
    assert answers() == with_profiles


def test_an_answer_at_the_cap_is_not_truncated(embedded):
    embedded.add(as_records(**{f"c{n}": STORY for n in range(5)}))
    answers = [embedded.query(STORY, search=Search(top=0, max_copies=most)) for most in (4, 5)]
    assert [(len(answer.matches), answer.truncated) for answer in answers] == [(4, True), (5, False)]


def test_a_search_that_stops_early_still_learns_a_footer(embedded):
    footer = article("long footer", 200)
    embedded.add({"id": f"d{n}", "text": f"{article(n, 20 if n < 2 else 400)} {footer}"} for n in range(30))
    query = f"{article('new', 20)} {footer}"
    assert not embedded.query(query).is_duplicate
    assert not embedded.query(query, search=Search(max_copies=1)).is_duplicate
    assert droppable(embedded, query) == [None]


def test_only_likely_copies_are_analysed(embedded, work):
    embedded.add([*records(30), *as_records(edit=edited(STORY))])
    assert len(embedded.query(STORY).matches) == 5
    assert work == {"analysed": ["edit"], "aligned": 1}


@pytest.mark.parametrize(
    ("stored", "analysed"),
    [({"text": f"{STORY}\n"}, []), ({"text": STORY, "title": "Tin"}, ["a"]), ({"text": f" {STORY}"}, ["a"])],
    ids=["the same", "with a title", "at other offsets"],
)
def test_a_text_that_is_the_querys_is_not_analysed_again(embedded, work, stored, analysed):
    embedded.add([{"id": "a", "site": "b"} | stored])
    [match] = embedded.query(STORY).matches
    expected = compare(STORY, match.document)
    assert (match.verdict, match.passages, work["analysed"]) == ("exact", expected.passages, analysed)
    assert (match.document.text, match.document.metadata) == (stored["text"], {"site": "b"})


def test_a_query_leaves_nothing_for_the_garbage_collector(embedded):
    embedded.add([*records(10), *as_records(edit=edited(STORY), longer=f"{STORY} {article(1)} {STORY}")])
    embedded.query(STORY)
    gc.collect()
    gc.disable()
    try:
        embedded.query(STORY)
        assert not [one for one in gc.get_objects() if type(one) is Pair]
    finally:
        gc.enable()


def test_a_related_documents_scores_are_those_of_compare(embedded):
    english = "The runners were running to the {} gardens, and they have been walking with their dogs."
    url = f"https://example.org/{'tin-tuc/' * 4}"
    documents = [
        Document(f"Hà Nội có 12 UBND. {article(1)}", "titled", article("title", 8), headings=((19, 60, 2),)),
        Document(f"{article(2)} {'rất ' * 1100}", "repetitive"),
        Document("toi rat vui khi di hoc o Ha Noi nam 1975", "unaccented"),
        Document(english.format("flowering"), "english"),
        Document(f"Hà Nội rất vui: {url}1 {url}2 {article(3)}", "cut terms"),
    ]
    queries = [
        Document(f"Ở Hà Nội rất vui. {article(4)}", title=article("title", 4), headings=((0, 16, 1),)),
        Document(f"Năm 1975 ở Hà Nội rất vui. {url}2 {url}3 {article(5)}"),
        Document("A dog walks in the garden, which is for the runner and his flowers."),
    ]
    embedded.add(documents)
    scorings = [Scoring(measure=measure) for measure in MEASURES]
    scorings += [Scoring(stem=False), Scoring(weights={"proper": 9}, heading_weights={"title": 1.5, "h2": 7})]
    listed = set()
    for query in queries:
        for scoring in scorings:
            for match in embedded.query(query, scoring=scoring).matches:
                expected = compare(query, match.document, scoring=scoring)
                assert (match.similarity, match.score) == pytest.approx((expected.similarity, expected.score))
                listed.add(match.id)
    assert listed == {document.id for document in documents}


def test_a_file_is_no_copy_of_itself_by_another_path(embedded, tmp_path, monkeypatch):
    for folder in ("class", "other"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "essay.txt").write_text(STORY, encoding="utf-8")
    own, other = tmp_path / "class" / "essay.txt", tmp_path / "other" / "essay.txt"
    monkeypatch.chdir(tmp_path)
    embedded.add(Path("class/essay.txt"))
    for folder in (tmp_path, tmp_path / "other"):
        monkeypatch.chdir(folder)
        answer = embedded.query(own)
        assert (answer.same_file, answer.matches, answer.copied) == ("class/essay.txt", (), 0)
        assert copies_in(embedded.query(other)) == {"class/essay.txt": "exact"}
    assert copies_in(embedded.query(own, search=Search(include_self=True))) == {"class/essay.txt": "exact"}

    monkeypatch.chdir(tmp_path)
    own.write_text(edited(STORY), encoding="utf-8")
    assert embedded.admit(own).admitted
    assert [(one.id, one.text) for one in embedded.export()] == [("class/essay.txt", edited(STORY))]
