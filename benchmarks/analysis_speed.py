"""Prints the seconds that analysing some articles takes on one core: at first, and with every spelling known.

python benchmarks/analysis_speed.py ARTICLES.jsonl

Any release can run it.
"""

import json
import sys
import time
from pathlib import Path

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.pipeline.batching import batched


def seconds_for(documents):
    began = time.perf_counter()
    for batch in batched(documents):
        analyse(batch, with_terms=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    articles = [Document(json.loads(line)["text"]) for line in Path(sys.argv[1]).read_bytes().splitlines()]
    seconds_for([Document("Hà Nội")])
    print(seconds_for(articles), seconds_for(articles))
