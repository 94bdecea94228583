"""Prints the seconds of one `Index.query` for each line of JSON that it is sent. Any release can run it.

python benchmarks/warm_query.py STORE < ARTICLES.jsonl
"""

import json
import sys
import time

from indexer import Index


def main(store):
    with Index(store) as index:
        for line in sys.stdin.buffer:
            text, began = json.loads(line)["text"], time.perf_counter()
            index.query(text)
            print(time.perf_counter() - began, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
