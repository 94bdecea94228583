"""How many of the copies that `--mode scan` finds the faster modes find, and in what time.

python -m benchmarks.recall [--every N] [--store STORE]
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks import planted
from benchmarks.plant import read_jsonl
from indexer import Index, Search
from tests.shared_data import data_rows

SEED = 7
SEARCHES = {
    "scan": Search(top=0, mode="scan"),
    "bm25": Search(top=0),
    **{f"clusters, {probe} probed": Search(top=0, mode="clusters", probe=probe) for probe in (2, 4)},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=8, help="ask one in so many of the 2,000 queries")
    parser.add_argument("--store")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Index(arguments.store or folder, "recall", workers=1) as index,
    ):
        corpus, queries = planted.plant(Path(folder), SEED)
        index.add(corpus)
        print(f"{len(index.cluster().clusters)} clusters")
        asked = [*read_jsonl(queries), *data_rows("news.jsonl.xz", 48_000, 80)][:: arguments.every]
        found = {}
        print("| Mode | CPU seconds | `exact` and `near` | Other copies |\n|---|---|---|---|")
        for name, search in SEARCHES.items():
            began = time.process_time()
            answers = list(index.query_many(asked, search=search))
            seconds = time.process_time() - began
            found[name] = {(one.query, match.id): match.verdict for one in answers for match in one.matches}
            cells = []
            for verdicts in (("exact", "near"), ("partial", "template")):
                expected = {pair for pair, verdict in found["scan"].items() if verdict in verdicts}
                cells.append(f"{len(expected & found[name].keys()) / len(expected):.4f} of {len(expected):,}")
            print(f"| {name} | {seconds:.0f} | {' | '.join(cells)} |", flush=True)
        index.drop()


if __name__ == "__main__":
    main()
