"""How a peer's process reads its input and reports to the benchmark."""

import json
import time


def records(path):
    with open(path, encoding="utf-8") as lines:  # noqa: PTH123
        yield from map(json.loads, lines)


def index_is_done():
    """The first line of output. Indexing and querying share a process, so no peer pays to save its index."""
    print(time.time())


def print_answer(query, scores):
    print(json.dumps({"query": query, "scores": scores}))
