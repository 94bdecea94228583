"""What --translated finds, what it flags wrongly, and what it costs.

python -m benchmarks.translated [--only PART...] [--store URL] [--tuning] [--distinct 100000]

The constants of `indexer/translation` were tuned on the first 653 pairs of translated.jsonl.xz, which
`--tuning` measures, and on theses 1, 3, 5, 7, 8 and 9. Without it, the other talks and other news are used.
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

from benchmarks.processes import timed
from indexer import Document, Evidence, Index, Search
from indexer.translation.encoder import encoder_for
from tests.shared_data import data_rows

PARTS = ("encoding", "quality", "thesis")
TUNED_ON = 653  # the end of a talk
RUN, BLOCK = 5, 20  # sentences that are planted; and that are by turns indexed and not
PAGE = 350  # syllables
LIBRARY, ARTICLE = 100_000, 50  # sentences


def sentences_of(text):
    return [
        one for one in re.split(r"(?<=[.!?])\s+(?=[A-ZĐ])", " ".join(text.split())) if 30 < len(one) < 400
    ]


def english_sentences(count):
    """Distinct sentences of the PAN corpus, in their texts' order."""
    texts = (row["text"] for row in data_rows("pan13-texts.jsonl.xz"))
    return list(dict.fromkeys(one for text in texts for one in sentences_of(text)))[:count]


def articles_of(sentences, name):
    starts = range(0, len(sentences), ARTICLE)
    return [Document(" ".join(sentences[at : at + ARTICLE]), f"{name}-{at}") for at in starts]


@contextmanager
def fresh_index(arguments):
    with tempfile.TemporaryDirectory() as folder:
        store, name = arguments.store or folder, f"translated-{uuid.uuid4().hex[:8]}"
        with Index(store, name) as index:
            try:
                yield index, Path(folder), ["--store", store, "--index", name]
            finally:
                index.drop()


def encoding(arguments):
    pairs, encoder = data_rows("translated.jsonl.xz", step=2), encoder_for()
    news = [one for row in data_rows("news.jsonl.xz", 60) for one in sentences_of(row["text"])]
    talks = [pair[language] for pair in pairs for language in ("en", "vi")]
    for name, sentences in (("talks", talks), ("news", news)):
        sentences = list(dict.fromkeys(sentences))
        began, used = time.perf_counter(), time.process_time()
        encoder.encode(sentences)
        rate, busy = (
            len(sentences) / one for one in (time.perf_counter() - began, time.process_time() - used)
        )
        print(f"Encoding {len(sentences):,} sentences of {name}: {rate:.0f}/s; {busy:.0f} a second of CPU")


def planted(host, sentences):
    """The host with these sentences in its middle, and their span."""
    half = len(host) // 2
    before, passage = " ".join(host[:half]) + "\n", " ".join(sentences)
    return f"{before}{passage}\n{' '.join(host[half:])}", (len(before), len(before) + len(passage))


def translated_in(match):
    return [one.query for one in match.passages if one.kind == "translated"]


def quality(arguments):
    pairs = data_rows("translated.jsonl.xz")
    pairs = pairs[:TUNED_ON] if arguments.tuning else pairs[TUNED_ON:]
    blocks = [pairs[at : at + BLOCK] for at in range(0, len(pairs) - BLOCK + 1, BLOCK)]
    news = [sentences_of(row["text"])[:12] for row in data_rows("news.jsonl.xz", step=250)]
    news = news[:40] if arguments.tuning else news[40:]
    english = english_sentences(arguments.distinct)
    options = {"evidence": Evidence(translated=True), "search": Search(top=0)}
    for ours, theirs, hosts in (("vi", "en", news), ("en", "vi", [english[at : at + 8] for at in (0, 500)])):
        found, covered, spilled, accused, plain = [], [], [], [], []
        with fresh_index(arguments) as (index, _, _):
            index.add(articles_of(english[1000:] if theirs == "en" else sum(news, []), "other"))  # noqa: RUF017
            for half in (0, 1):  # each block is indexed once, while its neighbours are not
                stored = {f"talk-{n}": block for n, block in enumerate(blocks) if n % 2 == half}
                index.add(Document(" ".join(one[theirs] for one in own), id) for id, own in stored.items())
                index.add_vectors()
                for number, block in enumerate(blocks):
                    for at in range(0, BLOCK, RUN):
                        host = hosts[(number * BLOCK + at) // RUN % len(hosts)]
                        text, (start, end) = planted(host, [one[ours] for one in block[at : at + RUN]])
                        matches = {one.id: translated_in(one) for one in index.query(text, **options).matches}
                        if (id := f"talk-{number}") not in stored:
                            accused.append(any(matches.values()))
                            continue
                        spans = matches.pop(id, [])
                        covered.append(
                            sum(max(min(b, end) - max(a, start), 0) for a, b in spans) / (end - start)
                        )
                        spilled.append(any(a < start or b > end for a, b in spans))
                        found.append(covered[-1] >= 0.5 and not any(matches.values()))
                if ours == "vi":
                    plain += [one.translated > 0 for one in index.query_many(map(" ".join, news), **options)]
                index.delete(stored)
        print(f"{ours} from {theirs}: found, with only the right source, {share(found)}", end="; ")
        print(f"{sum(covered) / len(covered):.1%} of their text; a source where none is, {share(accused)}")
        print(f"  A passage that takes in some of the text around it: {share(spilled)}")
        if plain:
            print(f"Plain news with a source: {share(plain)}")


def share(flags):
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / len(flags):.1%})"


def thesis(arguments):
    """The library is real vectors, but for a quick set-up each of `--distinct` sentences comes many times."""
    pairs, chance = data_rows("translated.jsonl.xz")[TUNED_ON:][:100], random.Random(0)
    english = english_sentences(arguments.distinct)
    sentences = english + chance.choices(english, k=LIBRARY - len(english) - len(pairs))
    bodies = " ".join(row["text"][slice(*row["body"])] for row in data_rows("theses.jsonl.xz"))
    own = "".join(re.findall(r"\S+\s*", bodies)[: 100 * PAGE])
    with fresh_index(arguments) as (index, folder, target):
        index.add([*articles_of(sentences, "other"), Document(" ".join(one["en"] for one in pairs), "talk")])
        index.add_vectors()
        (folder / "thesis.txt").write_text(f"{own}\n{' '.join(one['vi'] for one in pairs)}", encoding="utf-8")
        command = [sys.executable, "-m", "indexer", "query", folder / "thesis.txt", "--translated"]
        run = timed([*command, "--format", "jsonl", *target], folder / "answer")
        answer = json.loads((folder / "answer").read_text(encoding="utf-8"))
    sources = [one["id"] for one in answer["matches"] if one["passages"]]
    print(
        f"100 pages against {LIBRARY:,} sentences ({len(english):,} distinct): {run.seconds:.1f} s", end=", "
    )
    print(f"{run.megabytes:.0f} MB; {answer['translated']:.1%} translated, from {sources}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--store", help="a server's URL; the default is the embedded store")
    parser.add_argument("--tuning", action="store_true", help="measure on the talks that were tuned on")
    parser.add_argument(
        "--distinct", type=int, default=6000, help="how many other English sentences to encode"
    )
    arguments = parser.parse_args()
    for part in arguments.only:
        globals()[part](arguments)


if __name__ == "__main__":
    main()
