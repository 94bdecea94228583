"""Prints the median seconds of one `Index.query` in a warm process. Any release can run it.

python benchmarks/warm_query.py STORE ARTICLES.jsonl
"""

import json
import sys
import time
from pathlib import Path
from statistics import median

from indexer import Index


def main(store, articles):
    seconds = []
    with Index(store) as index:
        for line in Path(articles).read_bytes().splitlines():
            text, began = json.loads(line)["text"], time.perf_counter()
            index.query(text)
            seconds.append(time.perf_counter() - began)
    print(median(seconds[len(seconds) // 3 :]))  # the first third warms it


if __name__ == "__main__":
    main(*sys.argv[1:])
