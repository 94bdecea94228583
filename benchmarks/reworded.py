"""What --reworded finds, what it flags wrongly, and what it costs.

python -m benchmarks.reworded [--only PART...] [--store URL] [--show 20]
"""

import argparse
import random
import tempfile
import time
import uuid
from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path
from unicodedata import normalize

from benchmarks import planted
from benchmarks.plagdet import score
from benchmarks.plant import read_jsonl
from benchmarks.reworded_words import is_held_out
from indexer import Document, Evidence, Index, compare
from tests.shared_data import data_rows

PARTS = ("pan", "topics", "events", "corpus")
REWORDED = Evidence(reworded=True)
PAIRS = 1000
HOSTS = 5  # articles that each rewording is set in, one at a time


def reworded_in(match):
    return [passage for passage in match.passages if passage.kind == "reworded"]


def pan(arguments):
    texts = {row["id"]: row["text"] for row in data_rows("pan13-texts.jsonl.xz")}
    pairs, found = data_rows("pan13-pairs.jsonl.xz"), {}
    evidence = None if arguments.plain else REWORDED
    for pair in pairs:
        match = compare(texts[pair["query"]], texts[pair["match"]], evidence=evidence)
        found[pair["query"], pair["match"]] = match.to_dict()["passages"]
    for name, part in (("all", pairs), ("held out", list(filter(is_held_out, pairs)))):
        for kind, figures in sorted(score(part, found).items()):
            print(f"PAN, {name}, {kind}: {figures}")


def topics(arguments):
    news, by_topic, chance = data_rows("news.jsonl.xz"), defaultdict(list), random.Random(arguments.seed)
    for row in news:
        by_topic[row["topic"]].append(row["text"])
    pairs = [chance.sample(by_topic[row["topic"]], 2) for row in chance.sample(news, PAIRS)]
    flagged = sum(bool(reworded_in(compare(*pair, evidence=REWORDED))) for pair in pairs)
    print(f"pairs on one topic with a reworded passage: {flagged} of {PAIRS}")


def events(arguments):
    """Every other event, since the rest were tuned on."""
    groups = defaultdict(list)
    for row in data_rows("same-event.jsonl.xz"):
        groups[row["id"].split("/")[0]].append(row["text"])
    pairs = [pair for name in sorted(groups)[1::2] for pair in permutations(groups[name], 2)]
    total, flagged, shown = Counter(), Counter(), 0
    for ours, theirs in random.Random(arguments.seed).sample(pairs, PAIRS):
        match = compare(ours, theirs, evidence=REWORDED)
        kind = "verbatim text" if match.verbatim_passages else "no verbatim text"
        total[kind] += 1
        flagged[kind] += bool(passages := reworded_in(match))
        if match.reason == "reworded" and (shown := shown + 1) <= arguments.show:
            print(f"{shown}. {ours[slice(*passages[0].query)]!r}\n    {theirs[slice(*passages[0].match)]!r}")
    for kind, count in total.items():
        print(f"reports of one event that share {kind}: {flagged[kind]} of {count} get a reworded passage")


def corpus(arguments):
    """The planted corpus, with each source of a rewording in it once."""
    news = {row["id"]: row["text"] for row in data_rows("news.jsonl.xz")}
    rewordings = data_rows("reworded.jsonl")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        documents, queries = map(read_jsonl, planted.plant(folder, arguments.seed))
        kinds = {row["id"]: row["kind"] for row in read_jsonl(folder / "truth.jsonl")}
        originals = [row["text"] for row in queries if kinds[row["id"]] == "original"]
        sources = {row["source"]: news[row["source"]] for row in rewordings}
        openings = tuple(normalize("NFC", text).strip() for text in sources.values())
        others = [row for row in documents if not row["text"].startswith(openings)]
        with Index(arguments.store or folder / "store", f"reworded-{uuid.uuid4().hex}", workers=1) as index:
            try:
                index.add([*others, *({"id": id, "text": text} for id, text in sources.items())])
                _find_sources(index, rewordings, originals, random.Random(arguments.seed))
                _time_planted(index, queries, kinds)
            finally:
                index.drop()


def _find_sources(index, rewordings, hosts, chance):
    found, total = Counter(), Counter()
    for row in rewordings:
        for host in chance.sample(hosts, HOSTS):
            start = host.find(". ", len(host) // 2) + 2
            answer = index.query(
                Document(text=f"{host[:start]}{row['text']} {host[start:]}"), evidence=REWORDED
            )
            spans = [
                one.query for match in answer.matches if match.id == row["source"] for one in match.passages
            ]
            total[row["level"]] += 1
            found[row["level"]] += any(
                first < start + len(row["text"]) and start < end for first, end in spans
            )
    for level, count in total.items():
        print(f"{level} rewordings whose source is found: {found[level]} of {count}")


def _time_planted(index, queries, kinds):
    """The two settings take turns, a tenth of the queries at a time, since a machine's speed drifts."""
    seconds, answers = Counter(), defaultdict(list)
    for part in range(10):
        for evidence in (Evidence(), REWORDED)[:: 1 if part % 2 else -1]:
            began = time.perf_counter()
            answers[evidence.reworded] += index.query_many(queries[part::10], evidence=evidence)
            seconds[evidence.reworded] += time.perf_counter() - began
    print(f"planted queries: {seconds[True]:.1f} s, or {seconds[True] / seconds[False]:.2f} times as long")
    moves = [one.copied - plain.copied for plain, one in zip(answers[False], answers[True], strict=True)]
    print(
        f"answers whose `copied` rises: {sum(by > 0 for by in moves)}; falls: {sum(by < 0 for by in moves)}"
    )
    originals = [answer for answer in answers[True] if kinds[answer.query] in ("original", "footer")]
    flagged = sum(any(match.reason == "reworded" for match in answer.matches) for answer in originals)
    print(f"articles that were not planted, and get a reworded source: {flagged} of {len(originals)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--store", help="a server's URL, in place of the embedded store")
    parser.add_argument("--show", type=int, default=0, help="flagged reports of one event to print")
    parser.add_argument("--plain", action="store_true", help="score PAN without --reworded")
    arguments = parser.parse_args()
    for name, part in zip(PARTS, (pan, topics, events, corpus), strict=True):
        if name in arguments.only:
            part(arguments)


if __name__ == "__main__":
    main()
