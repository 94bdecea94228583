"""Floors for planted copies, among the example articles and generated ones."""

import json
import random
import re
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from tests.articles import article, copies_in, edited, excerpt

EXAMPLES = Path(__file__).parents[2] / "examples" / "corpus.jsonl"
FOOTER = article("footer", 45)
FLOORS = {"found": 0.99, "verdict": 0.97, "span": 0.95, "quiet": 0.99, "precision": 0.99}


class Planted(NamedTuple):
    text: str
    source: str | None = None
    verdict: str | None = None
    span: range | None = None


def shingles(text):
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[at : at + 6]) for at in range(len(words) - 5)}


def originals():
    """The examples that share no wording with another, then generated articles."""
    rows = [json.loads(line) for line in EXAMPLES.read_text(encoding="utf-8").splitlines()]
    holders = Counter(shingle for row in rows for shingle in shingles(row["text"]))
    written = {
        row["id"]: row["text"]
        for row in rows
        if len(row["text"].split()) >= 70 and all(holders[shingle] == 1 for shingle in shingles(row["text"]))
    }
    assert len(written) >= 8
    return written | {f"g{n}": article(n, 120 + 10 * n, n % 4) for n in range(15)}


def unaccented(text):
    return (
        re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).replace("đ", "d").replace("Đ", "D")
    )


def bulletin(series, day):
    chance = random.Random(f"{series} {day}")
    lines = (f"{article((series, line), 8)[:-1]} {chance.randint(11, 999)} đồng." for line in range(10))
    return " ".join(lines)


def copies_of(id, text, chance):
    yield Planted(unicodedata.normalize("NFD", text).replace(" ", "\u00a0 "), id, "exact")
    yield Planted(edited(text, id, 0.05), id, "near" if len(text.split()) >= 100 else "partial")
    yield Planted(unaccented(text), id, "near")
    sentences = text.split(". ")
    middle = len(sentences) // 2
    yield Planted(". ".join(sentences[middle:] + sentences[:middle]), id, "near")
    start = chance.randrange(len(text.split()) - 45)
    for passage in (taken := excerpt(text, start, start + 45), edited(taken, id)):
        before, after = (article((id, side), chance.randint(100, 400)) for side in "<>")
        span = range(len(before) + 1, len(before) + 1 + len(passage))
        yield Planted(f"{before} {passage} {after}", id, "partial", span)


def span_overlap(planted, answer):
    passages = [
        passage for match in answer.matches if match.id == planted.source for passage in match.passages
    ]
    marked = {place for passage in passages for place in range(*passage.query)}
    return len(marked.intersection(planted.span)) / len(marked.union(planted.span))


def test_planted_copies_are_found_named_and_placed(index):
    chance, sources = random.Random(7), originals()
    corpus = sources | {f"bulletin{n}": bulletin(n, "monday") for n in range(10)}
    corpus |= {f"footed{n}": f"{article(('footed', n), 150, n % 4)} {FOOTER}" for n in range(200)}
    index.add({"id": id, "text": text} for id, text in corpus.items())
    queries = [planted for id, text in sources.items() for planted in copies_of(id, text, chance)]
    queries += [Planted(bulletin(n, "friday"), f"bulletin{n}", "template") for n in range(10)]
    for n, text in enumerate(sources.values()):
        own = article(("innocent", n), 200, n % 4)
        queries.append(Planted(f"{own} {FOOTER}" if n % 2 else f"{own} “{excerpt(text, 10, 20)}”"))

    answers = list(zip(queries, index.query_many([planted.text for planted in queries]), strict=True))
    copies = [(planted, copies_in(answer)) for planted, answer in answers if planted.source]
    figures = {
        "found": mean(planted.source in found for planted, found in copies),
        "verdict": mean(found.get(planted.source) == planted.verdict for planted, found in copies),
        "span": mean(span_overlap(planted, answer) for planted, answer in answers if planted.span),
        "quiet": mean(not copies_in(answer) for planted, answer in answers if not planted.source),
        "precision": mean(id == planted.source for planted, answer in answers for id in copies_in(answer)),
    }
    assert all(figures[name] >= floor for name, floor in FLOORS.items()), figures
