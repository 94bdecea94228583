"""How much of real theses' front matter is set aside, and how much of their bodies.

python -m benchmarks.thesis_parts
"""

import re

import numpy as np

from benchmarks.plant import read_jsonl
from indexer.analysis.analyser import analyse
from indexer.document import Document
from indexer.matching.parts import FRONT_MATTER, Parts
from tests.shared_data import DATA

# The data marks the abstract but not a preface, whose prose is the author's own too.
_PREFACE = re.compile(r"LỜI (?:MỞ|NÓI) ĐẦU\n((?:[^\n]{100,}\n)+)")


def shares_set_aside(thesis):
    """Of the syllables before the body, and of those in it."""
    [analysis] = analyse([Document(thesis["text"])])
    within, (start, end) = analysis.body.syllables.within, thesis["body"]
    own = [found.span(1) for found in _PREFACE.finditer(thesis["text"], 0, start)]
    front = within([(0, start)]) & ~within([*own, *filter(None, [thesis["abstract"]])])
    set_aside = Parts(analysis).mask(*FRONT_MATTER)
    return float(set_aside[front].mean()), float(set_aside[within([(start, end)])].mean())


def main():
    theses = read_jsonl(DATA / "theses.jsonl.xz")
    shares = [shares_set_aside(thesis) for thesis in theses]
    for name, (front, body) in [
        *zip((one["id"] for one in theses), shares, strict=True),
        ("mean", np.mean(shares, 0)),
    ]:
        print(f"{name:10} front matter {front:.1%}  body {body:.2%}")


if __name__ == "__main__":
    main()
