"""The array code of reworded passages, against plain twins."""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.reworded.chains import JUMP, MOVES, OPEN, OWN_WORD, best_chains
from indexer.matching.reworded.evidence import WORD_COST, SharedTerms
from indexer.matching.reworded.sentences import Sentences
from tests.matching.reworded.rewordings import LIGHT, SOURCE


def sentences_of(text):
    return Sentences(analyse([Document(text=text)])[0], folded=False)


def plain_evidence(query, match, row, window):
    def terms_of(text, sentences):
        return {
            int(term) for n in sentences for term in text.slots[2 * text.bounds[n] : 2 * text.bounds[n + 1]]
        }

    evidence, size = -WORD_COST * query.lengths[row], max(sum(match.lengths[n] for n in window), 12)
    for term in terms_of(query, [row]) & terms_of(match, window):
        ours, theirs = query.terms.tolist().index(term), match.terms.tolist().index(term)
        rate = max(query.language_rates[ours], match.language_rates[theirs])
        rate += (query.repeat_rates[ours] + match.repeat_rates[theirs]) / 2
        kept, weight = (0.12, 0.5) if query.is_pair[ours] else (0.35, 1)
        chance = 1 - math.exp(-size * rate)
        evidence += weight * math.log((kept + (1 - kept) * chance) / chance / (1 - kept))
    return evidence


def test_the_table_and_the_words_hold_the_log_likelihood_ratio():
    query, match = sentences_of(LIGHT), sentences_of(SOURCE)
    shared = SharedTerms(query, match, np.ones(len(query), bool), np.ones(len(match), bool))
    rows, columns = np.arange(len(query.lengths)), np.arange(len(match.lengths))
    table = shared.table(rows, columns)
    for row, double, column in np.ndindex(table.shape):
        window = np.arange(max(column - double, 0), column + 1)
        expected = pytest.approx(plain_evidence(query, match, row, window))
        assert table[row, double, column] == expected
        assert shared.word_evidence(np.array([row]), window[:1], window[-1:]).sum() == expected


def plain_best(table, lengths):
    @cache
    def best(row, column):
        """From this row on, after that column, or with None outside any chain."""
        if row == len(table):
            return 0
        options = [best(row + 1, None)]
        for anywhere, (_, double, cost) in product(range(table.shape[2]), MOVES[-2:]):
            entry = OPEN if column is None else JUMP
            options.append(table[row, double, anywhere] - cost - entry + best(row + 1, anywhere))
        if column is not None:
            options.append(best(row + 1, column) - OWN_WORD * lengths[row])
            for advance, double, cost in MOVES[:-2]:
                if (reached := column + advance) < table.shape[2]:
                    options.append(table[row, double, reached] - cost + best(row + 1, reached))
        return max(options)

    return best(0, None)


@pytest.mark.parametrize("seed", range(20))
def test_the_chains_are_the_best_path(seed):
    chance = np.random.default_rng(seed)
    table, lengths = chance.normal(-9, 7, (14, 2, 5)), chance.integers(1, 30, 14)
    total = 0
    for chain in best_chains(table, lengths):
        linked = [link.sentence for link in chain]
        own = lengths[linked[0] : linked[-1] + 1].sum() - lengths[linked].sum()
        total += sum(link.evidence for link in chain) + JUMP - OPEN - OWN_WORD * own
    assert total == pytest.approx(plain_best(table, lengths))


def test_sentences_end_at_stops_and_paragraphs_but_not_where_a_line_is_wrapped():
    text = "A heading\nThe price is 3.5 and the line is\nwrapped here. Is it?Yes " + "word " * 59
    assert sentences_of(text).lengths.tolist() == [2, 10, 2, 30, 30]
