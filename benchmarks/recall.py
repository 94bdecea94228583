"""How many of the copies that `--mode scan` finds the faster modes find, and in what time.

python -m benchmarks.recall [STORE]
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks import planted
from indexer import Index, Search
from tests.shared_data import data_rows

SEED = 7
SEARCHES = {
    "scan": Search(top=0, mode="scan"),
    "bm25": Search(top=0),
    **{f"clusters, {probe} probed": Search(top=0, mode="clusters", probe=probe) for probe in (1, 2, 4)},
}


def main():
    with tempfile.TemporaryDirectory() as folder, Index((sys.argv[1:] or [folder])[0], "recall") as index:
        corpus, queries = planted.plant(Path(folder), SEED)
        index.add(corpus)
        print(f"{len(index.cluster().clusters)} clusters")
        real = data_rows("news.jsonl.xz", 48_000, 80)
        found = {}
        print("| Mode | Seconds | `exact` and `near` | Other copies |\n|---|---|---|---|")
        for name, search in SEARCHES.items():
            began = time.time()
            answers = list(index.query_many([queries, *real], search=search))
            seconds = time.time() - began
            found[name] = {(one.query, match.id): match.verdict for one in answers for match in one.matches}
            cells = []
            for verdicts in (("exact", "near"), ("partial", "template")):
                expected = {pair for pair, verdict in found["scan"].items() if verdict in verdicts}
                cells.append(f"{len(expected & found[name].keys()) / len(expected):.4f} of {len(expected):,}")
            print(f"| {name} | {seconds:.0f} | {' | '.join(cells)} |", flush=True)
        index.drop()


if __name__ == "__main__":
    main()
