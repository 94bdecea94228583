"""Segmentation against underthesea, and word types against a treebank.

python -m benchmarks.analysis
"""

import time
import unicodedata
from collections import Counter
from itertools import accumulate

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.normalise import respell
from indexer.analysis.tokenising.tokens import Batch
from indexer.analysis.words.word_stream import words_of
from indexer.analysis.words.word_types import ABBREVIATION, ENTITY, NUMBER, PROPER, type_words
from indexer.document import Document
from tests.shared_data import data_rows


def words_of_letters(words):
    cleaned = (unicodedata.normalize("NFC", word).split() for word in words)
    return Counter(" ".join(map(respell, parts)).lower() for parts in cleaned if "".join(parts).isalpha())


def segmentation(texts):
    """The share of our words of letters that are underthesea's, the reverse, and the ratio of speeds."""
    from underthesea import word_tokenize

    word_tokenize("Hà Nội")
    analyse([Document("Hà Nội")])
    began = time.process_time()
    expected = [word_tokenize(text) for text in texts]
    between = time.process_time()
    documents = [Document(text) for text in texts]
    analyses = [one for start in range(0, len(texts), 100) for one in analyse(documents[start : start + 100])]
    speed = (between - began) / (time.process_time() - between)
    shared = our_total = their_total = 0
    for text, analysis, their_words in zip(texts, analyses, expected, strict=True):
        spans = zip(analysis.body.words.starts, analysis.body.words.ends, strict=True)
        ours, theirs = (
            words_of_letters(text[start:end] for start, end in spans),
            words_of_letters(their_words),
        )
        shared += (ours & theirs).total()
        our_total += ours.total()
        their_total += theirs.total()
    return shared / our_total, shared / their_total, speed


def types_of_gold_words(gold_words):
    """The type of each given word, or None for punctuation."""
    batch = Batch([" ".join(gold_words)])
    tokens = batch.tokens()
    starts = [0, *accumulate(len(word) + 1 for word in gold_words[:-1])]
    words = words_of(tokens, tokens.rows, _continues(tokens, starts), batch.forms)
    types = type_words(tokens, words, np.array([True]), batch.forms)
    type_at = dict(zip(tokens.starts[words.firsts].tolist(), types.tolist(), strict=True))
    return [type_at.get(start) for start in starts]


def _continues(tokens, starts):
    """A gold word that begins with punctuation is left out whole."""
    begins = np.isin(tokens.starts, starts)
    is_word = tokens.shapes & (shapes.LETTERS | shapes.NUMBER) != 0
    return ~begins & is_word[begins][begins.cumsum() - 1]


def typing(sentences):
    """F1 for names against PROPN, and for numbers against the NUM words that are written in digits."""
    names, numbers = Counter(), Counter()
    for sentence in sentences:
        words = sentence["tokens"]
        for word, tag, found in zip(words, sentence["upos"], types_of_gold_words(words), strict=True):
            names[tag == "PROPN", found in (PROPER, ENTITY, ABBREVIATION)] += 1
            numbers[tag == "NUM" and any(map(str.isdigit, word)), found == NUMBER] += 1
    return f1(names), f1(numbers)


def f1(outcomes):
    return (
        2 * outcomes[True, True] / (2 * outcomes[True, True] + outcomes[True, False] + outcomes[False, True])
    )


def main():
    ours, theirs, speed = segmentation([row["text"] for row in data_rows("news.jsonl.xz", 50_000, 100)])
    print(f"our words that are underthesea's {ours:.4f}; its words that are ours {theirs:.4f}; {speed:.1f}x")
    sentences = data_rows("treebank.jsonl.xz")
    for split in ("train", "dev", "test"):
        names, numbers = typing([sentence for sentence in sentences if sentence["split"] == split])
        print(f"{split}: F1 for names {names:.3f}, for numbers {numbers:.3f}")


if __name__ == "__main__":
    main()
