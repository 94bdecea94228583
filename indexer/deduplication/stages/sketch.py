"""The stage that looks at every text once, and keeps all that later stages need of most."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.results import Syllables
from indexer.deduplication.keep_rules import KeepRule
from indexer.deduplication.stages.held_out import Items
from indexer.deduplication.stages.leaks import LeakTest, Suspect
from indexer.deduplication.stages.signatures import SKETCH, sketches_of
from indexer.deduplication.work.corpus import Part
from indexer.deduplication.work.folder import Place
from indexer.document import Document, Rejected, name_of
from indexer.matching.verdicts.identity import may_differ_unseen
from indexer.pipeline.batching import batched

_END = 4  # syllables, by which the texts that one site opens or closes alike are known


class Label(NamedTuple):
    """What ordering and naming a document take."""

    row: int
    name: str
    origin: str
    syllables: int
    twin_key: bytes | None
    opening: int
    closing: int
    title: int
    """A hash, or 0 if it has none."""
    weight: float
    lacks_zone: bool
    brevity: int
    tie: str
    last_tie: str


@dataclass
class Sketched:
    syllables: int
    rejections: list[Rejected]
    is_ranked: bool
    """Whether any document has the value that `--keep` goes by."""
    doubts: dict[str, str]


def sketch(keep: KeepRule, items: Items | None, place: Place, part: Part) -> Sketched:
    """The leaks are sought here too, as splitting the texts into syllables is most of their cost."""
    sketches, test = np.zeros(part.size, SKETCH), items.test() if items else None
    labels: list[Label] = []
    doubts: dict[str, str] = {}
    leaks: list[Suspect] = []
    for batch in batched(part.documents()):
        first, texts = len(labels), syllables_of([document.text for document in batch])
        for row, (text, document) in enumerate(zip(texts, batch, strict=True), first):
            ends = crc32(text.folded[:_END].data), crc32(text.folded[-_END:].data)
            title = crc32(document.title.encode(errors="replace"))
            about = name_of(document), document.origin, len(text), _twin_key(document), *ends, title
            labels.append(Label(row, *about, *keep.precedence(document, doubts)))
        if worded := {row: text for row, text in enumerate(texts, first) if len(text)}:
            sketches[list(worded)] = sketches_of(list(worded.values()))
        if test:
            leaks += _suspects(test, batch, texts, first)
    with part.place.beside("sketches").writing() as file:
        file.write(sketches.data)
    part.place.beside("labels").save(list(map(tuple, labels)))
    if test:
        place.beside("leaks").save(leaks)
    return Sketched(
        int(sketches["syllables"].sum()),
        [rejected for _, rejected in part.rejections()],
        any(label.weight < math.inf for label in labels),
        doubts,
    )


def _suspects(
    test: LeakTest, batch: Sequence[Document], texts: Sequence[Syllables], first: int
) -> list[Suspect]:
    """A title is tested as well: a forum's question stands there."""
    titles = [document.title for document in batch]
    found = test.leaks_in([document.text for document in batch], texts)
    for place, leaks in test.leaks_in(titles, syllables_of(titles)).items() if any(titles) else ():
        known = {leak.item: leak for leak in found.get(place, ())}
        found[place] = list(({leak.item: leak._replace(is_exact=False) for leak in leaks} | known).values())
    return [Suspect(first + place, texts[place].hash, leaks) for place, leaks in sorted(found.items())]


def _twin_key(document: Document) -> bytes | None:
    """Twins are alike in all that a verdict reads, to the character, so the first can stand for the rest."""
    if may_differ_unseen(document, document):
        return None
    rest = (document.title, document.language, document.headings, document.quotations, document.file_hash)
    return hashlib.sha256(f"{rest!r}{document.text}".encode("utf-16-le", "surrogatepass")).digest()[:16]
