"""The stage that looks at every text once, and keeps all that later stages need of most."""

import hashlib
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.deduplication.keep_rules import KeepRule
from indexer.deduplication.stages.signatures import SKETCH, sketches_of
from indexer.deduplication.work.corpus import Part
from indexer.deduplication.work.folder import Place
from indexer.document import Document, Rejected, empty, name_of
from indexer.matching.verdicts.identity import may_differ_unseen
from indexer.pipeline.batching import batched


class Label(NamedTuple):
    """What ordering and naming a document take. An empty document has none."""

    row: int
    name: str
    origin: str
    syllables: int
    twin_key: bytes | None
    weight: float
    tie: str
    last_tie: str


@dataclass
class Sketched:
    syllables: int
    rejections: list[Rejected]
    has_dates: bool
    doubts: dict[str, str]


def sketch(keep: KeepRule, _: Place, part: Part) -> Sketched:
    sketches, rejections = np.zeros(part.size, SKETCH), part.rejections()
    labels: list[Label] = []
    doubts: dict[str, str] = {}
    first = 0
    for batch in batched(part.documents()):
        texts = dict(enumerate(syllables_of([document.text for document in batch]), first))
        for (row, text), document in zip(texts.items(), batch, strict=True):
            if len(text):
                name, order = name_of(document), keep.precedence(document, doubts)
                labels.append(Label(row, name, document.origin, len(text), _twin_key(document), *order))
            else:
                rejections.append((row, empty(document)))
        if rows := [row for row, text in texts.items() if len(text)]:
            sketches[rows] = sketches_of([texts[row] for row in rows])
        first += len(batch)
    with part.place.beside("sketches").writing() as file:
        file.write(sketches.data)
    part.place.beside("labels").save(list(map(tuple, labels)))
    return Sketched(
        int(sketches["syllables"].sum()),
        [rejected for _, rejected in sorted(rejections, key=lambda one: one[0])],
        any(label.weight < math.inf for label in labels),
        doubts,
    )


def _twin_key(document: Document) -> bytes | None:
    """Twins are alike in all that a verdict reads, to the character, so the first can stand for the rest."""
    if may_differ_unseen(document, document):
        return None
    rest = (document.title, document.language, document.headings, document.quotations, document.file_hash)
    return hashlib.sha256(f"{rest!r}{document.text}".encode("utf-16-le", "surrogatepass")).digest()[:16]
