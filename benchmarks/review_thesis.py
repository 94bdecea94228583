"""`review` on one thesis of 100 pages, against a library of 2,000 of that size.

python -m benchmarks.review_thesis [--library 2000] [--keep FOLDER]

All are news articles end to end. The news is too small for such a library, so each article is in about
three theses. The thesis has other articles, with single sentences and two long passages from the library.
"""

import argparse
import json
import random
import re
import sys
import tempfile
from pathlib import Path

import indexer
from benchmarks.processes import timed
from benchmarks.review import text_of
from tests.shared_data import data_rows

SYLLABLES, SENTENCES, PASSAGES = 35_000, 100, 2
SHORTEST, LONGEST = 18, 26


def library_of(articles, size):
    for number in range(size):
        drawn = iter(random.Random(number).sample(articles, 400))
        yield {"id": f"thesis-{number}", "text": text_of(drawn, SYLLABLES)}


def sentences_in(text):
    return [
        one for one in re.split(r"(?<=[.!?])\s+", text) if SHORTEST <= len(re.findall(r"\w+", one)) <= LONGEST
    ]


def planted(own, pieces, chance):
    """The text with each piece after some sentence of it, and the spans of the pieces."""
    ends = sorted(chance.sample([found.end() for found in re.finditer(r"\. ", own)], len(pieces)))
    text, spans, last = "", [], 0
    for end, piece in zip(ends, pieces, strict=True):
        text += own[last:end]
        spans.append((len(text), len(text) + len(piece)))
        text, last = f"{text}{piece} ", end
    return text + own[last:], spans


def marked_among(spans, row):
    marks = [mark.span for source in row.sources for mark in source.marks]
    return sum(any(a <= (start + end) // 2 < b for a, b in marks) for start, end in spans)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the library for the next run")
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    news, chance = (
        [row["text"] for row in data_rows("news.jsonl.xz")],
        random.Random(arguments.seed),
    )
    own, others = news[::50], [text for number, text in enumerate(news) if number % 50]
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        store = (arguments.keep or root) / f"library-{arguments.library}"
        is_built = store.exists()
        with indexer.Index(store) as index:
            if not is_built or index.status().documents < arguments.library:
                index.add(library_of(others, arguments.library))
            sources = [index.get(f"thesis-{chance.randrange(arguments.library)}") for _ in range(SENTENCES)]
        sentences = [chance.choice(sentences_in(source.text)) for source in sources]
        passages = [" ".join(source.text.split(" ")[5000:6000]) for source in sources[:PASSAGES]]
        body = text_of(iter(chance.sample(own, 400)), SYLLABLES - len(" ".join(sentences + passages).split()))
        text, spans = planted(body, sentences + passages, chance)
        text = text.replace("\r", " ")  # a reader would drop them, and so move the spans
        (root / "thesis.txt").write_text(text, "utf-8")
        command = [sys.executable, "-m", "indexer", "review", root / "thesis.txt", "-o", root / "out"]
        run = timed([*command, "--against", "--store", store, "--format", "jsonl"], root / "row.json")
        row = json.loads((root / "row.json").read_bytes())
        print(f"{run.seconds:.1f} s, {run.megabytes:.0f} MB; {len(row['sources'])} sources")
        with indexer.Index(store) as index:
            [reviewed] = indexer.review(root / "thesis.txt", against=index, reworded=False).submissions
    found = marked_among(spans[:SENTENCES], reviewed)
    print(f"planted sentences of {SHORTEST} to {LONGEST} syllables that are found: {found} of {SENTENCES}")


if __name__ == "__main__":
    main()
