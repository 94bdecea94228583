"""Sources of reworded passages, found in each store."""

import math
from collections import Counter

import numpy as np
import pytest

from indexer import Document, Evidence, Search
from indexer.analysis.analyser import analyse
from indexer.matching.alignment.prefilter import outline_of
from indexer.matching.matcher import Matcher
from indexer.matching.reworded.rates import rates_of
from indexer.search import searcher
from indexer.search.options import MODES
from indexer.search.reworded_prefilter import BAND, RewordingScreen
from tests.articles import article, as_records, copies_in, excerpt, records
from tests.matching.reworded.rewordings import HALF_COPIED, HEAVY, LIGHT, REWRITTEN, SOURCE, TEXTBOOK, set_in
from tests.matching.texts import ENGLISH
from tests.shared_data import data_rows

REWORDED = Evidence(reworded=True)
CORPUS = [*records(40), {"id": "source", "text": set_in(SOURCE, 1), "site": "a"}]


def test_the_source_is_found_in_every_mode_and_counted_apart(index):
    index.add(CORPUS)
    index.cluster(2)
    query = f"{set_in(LIGHT, 0)} {excerpt(CORPUS[3]['text'], 0, 60)}"
    plain = index.query(query)
    assert (copies_in(plain), plain.reworded) == ({"d3": "partial"}, 0)
    for mode in MODES:
        answer = index.query(query, evidence=REWORDED, search=Search(mode=mode, top=0))
        assert copies_in(answer) == {"d3": "partial", "source": "partial"}
        assert answer.copied == plain.copied and not answer.is_duplicate
        assert answer.reworded == pytest.approx(len(LIGHT.split()) / len(query.split()), abs=0.02)


def test_filters_hold_and_a_stored_query_is_not_its_own_source(index):
    index.add([*CORPUS, *as_records(essay=set_in(HEAVY, 0))])
    essay = index.get("essay")
    for mode in ("bm25", "scan"):
        assert copies_in(index.query(essay, evidence=REWORDED, search=Search(mode=mode))) == {
            "source": "partial"
        }
        filtered = Search(mode=mode, where_not={"site": "a"})
        assert not copies_in(index.query(essay, evidence=REWORDED, search=filtered))


def test_every_reprint_of_a_source_is_listed(embedded):
    reprints = [{"id": f"r{n}", "text": set_in(SOURCE, 1)} for n in range(12)]
    embedded.add([*records(40), *reprints])
    assert len(copies_in(embedded.query(set_in(LIGHT, 0), evidence=REWORDED))) == 12


def test_admit_lists_a_rewording_and_stores_it(embedded):
    embedded.add(CORPUS)
    answer = embedded.admit(Document(id="new", text=LIGHT), evidence=REWORDED)
    assert (answer.admitted, answer.matches[0].reason, answer.copied, answer.reworded) == (
        True,
        "reworded",
        0,
        1,
    )


def test_one_paragraph_of_a_thesis_is_found_in_vietnamese_and_in_english(embedded):
    embedded.add([*CORPUS, *as_records(textbook=TEXTBOOK, library=ENGLISH)])
    thesis = f"{article('first', 15_000)} {LIGHT} {article('last', 9000)}"
    answers = embedded.query_many([thesis, REWRITTEN], evidence=REWORDED)
    assert [copies_in(answer) for answer in answers] == [{"source": "partial"}, {"textbook": "partial"}]


def test_copied_counts_the_verbatim_parts_of_a_reworded_passage(embedded):
    embedded.add(CORPUS)
    query = set_in(HALF_COPIED, 0)
    answer = embedded.query(query, evidence=REWORDED)
    assert [one.kind for one in answer.matches[0].passages] == ["reworded"]
    assert answer.copied == embedded.query(query).copied > 0
    assert answer.copied + answer.reworded == pytest.approx(answer.matches[0].coverage.query)


def test_a_footer_is_not_the_rewording_of_anything(embedded):
    holders = [{"id": f"h{n}", "text": f"{article(n, 400)}\n{SOURCE}"} for n in range(12)]
    embedded.add([*holders, *as_records(retold=set_in(LIGHT, 0))])
    query = f"{article('own', 400)}\n{SOURCE}"
    assert not copies_in(embedded.query(query, evidence=REWORDED, search=Search(mode="scan")))
    assert not copies_in(embedded.query(query, evidence=REWORDED))


def test_nothing_is_sought_without_the_flag(embedded, monkeypatch):
    monkeypatch.delattr(searcher, "with_reworded")
    embedded.add(CORPUS)
    assert not copies_in(embedded.query(set_in(LIGHT, 0)))


def test_the_screen_weighs_as_its_plain_twin():
    query, other = analyse([Document(text=set_in(LIGHT, 0)), Document(text=set_in(SOURCE, 1))])
    syllables, outlines = query.body.syllables, [b"", outline_of(other.body.syllables)]
    ours, rates = outline_of(syllables), rates_of(syllables.folded, syllables.starts, "vi", True)
    weights = {n: min(math.log(1.5e-5 / rates[n] / rates[n + 1]), 3) for n in range(len(ours) - 1)}
    places = [n for n, weight in weights.items() if weight > 0]
    theirs = [outlines[1][n : n + 2] for n in range(len(outlines[1]) - 1)]
    repeats, squares = Counter(ours[n : n + 2] for n in places), Counter()
    for n in places:
        pair = ours[n : n + 2]
        for at in (at for at, held in enumerate(theirs) if held == pair):
            for down, across in np.ndindex(2, 2):
                squares[n // BAND + down, at // BAND + across] += (
                    weights[n] / repeats[pair] / theirs.count(pair)
                )

    text = Matcher().prepare(query)
    screen = RewordingScreen(text, text.excluded)
    found = screen.squares(outlines, [[], [range(len(text) + BAND)]], 10)
    heavy = sorted((band * BAND, weight) for (band, _), weight in squares.items() if weight >= 10)
    assert set(found.candidates) == {1}
    assert np.allclose(sorted(zip(found.places, found.weights, strict=True)), heavy)
    for place in {place for place, _ in heavy}:
        one = screen.squares(outlines, [[], [range(place, place + 1)]], 10)
        assert np.allclose(sorted(one.weights[one.places == place]), [w for at, w in heavy if at == place])
    assert not len(screen.squares(outlines, [[range(len(text))], []], 10).places)


def test_real_rewordings_are_found_among_real_news(embedded):
    news, rewordings = data_rows("news.jsonl.xz"), data_rows("reworded.jsonl")
    sources = {row["source"] for row in rewordings}
    embedded.add(row for n, row in enumerate(news) if n % 50 == 0 or row["id"] in sources)
    queries = [f"{host['text']}\n{row['text']}" for row, host in zip(rewordings, news[7::1000], strict=False)]
    found = Counter(
        row["level"]
        for row, answer in zip(rewordings, embedded.query_many(queries, evidence=REWORDED), strict=True)
        if copies_in(answer).get(row["source"]) == "partial"
    )
    assert found["light"] >= 19 and found["heavy"] >= 12


def test_an_index_with_no_hits_gives_an_empty_answer(index):
    assert index.admit(LIGHT, evidence=REWORDED).admitted
    for mode in ("bm25", "scan"):
        assert not index.query(ENGLISH, evidence=REWORDED, search=Search(mode=mode)).matches
