"""The folder that `reprints` writes: the overview, the rows as CSV and JSON Lines, and each outlet's page."""

import hashlib
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indexer.deduplication.work.corpus import Corpus
from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.readers.records.fields import fold
from indexer.report.labels import Labels
from indexer.report.templating import is_own_page, render_page, render_part
from indexer.reprinting.flows import picture_of
from indexer.reprinting.originals import Pair
from indexer.reprinting.results import Reprint, Reprints
from indexer.results import Span
from indexer.writers.lines import BOM, as_text, csv_line, json_line
from indexer.writers.output_files import write_whole

_PAGE, _CSV, _JSON_LINES, _OUTLETS = "index.html", "reprints.csv", "reprints.jsonl", "outlets"
_KEPT = 2048  # copies whose evidence is held, ready for the other outlet's page
_STYLES = ["reprints.css"]
_SENTENCE_END = re.compile(r"[.!?…]?[\"”)]?")


class Exhibit(NamedTuple):
    """A row, with what its evidence takes. In each pair the copy comes first."""

    row: Reprint
    numbers: Pair
    same: tuple[list[Span], list[Span]]


@dataclass(frozen=True)
class Folder:
    path: Path
    labels: Labels

    def check(self) -> None:
        """Refuses before any work is done. Only an earlier run's files are ever written over."""
        for path in filter(Path.is_file, (self.path, *self.path.parents)):
            raise InputError(f"{path} is a file. Give -o the name of a folder.")
        if not (is_own_page(self.path / _PAGE) and (self.path / _OUTLETS).is_dir()):
            for path in (self.path / name for name in (_PAGE, _CSV, _JSON_LINES, _OUTLETS)):
                if path.is_file() or any(path.glob("[!.]*")):
                    raise InputError(
                        f"{path} is not from an earlier run, so it is kept. Give -o a new folder."
                    )

    def writes(self, path: Path) -> bool:
        """Whether a run writes this path, which is then no part of the crawl."""
        path, folder = path.resolve(), self.path.resolve()
        return path.parent == folder / _OUTLETS or (
            path.parent == folder and path.name in (_PAGE, _CSV, _JSON_LINES)
        )

    def write(
        self,
        found: Reprints,
        exhibits: Sequence[Exhibit],
        corpus: Corpus,
        ours: Sequence[str],
        since: datetime | None,
        observer: Observer,
    ) -> None:
        pages = _page_names(outlet.name for outlet in found.outlets)
        render = partial(
            render_page,
            language=self.labels.language,
            styles=_STYLES,
            ours=ours,
            since=since,
            made=datetime.now().astimezone(),
        )
        taken: dict[str, list[int]] = defaultdict(list)
        given: dict[str, list[int]] = defaultdict(list)
        for place, row in enumerate(found):
            taken[row.copy_outlet].append(place)
            given[row.original_outlet].append(place)

        @lru_cache(maxsize=_KEPT)
        def rendered(place: int) -> str:
            return _evidence(corpus, exhibits[place], f"r{place + 1}", self.labels.language)

        def evidence(places: Iterable[int]) -> Iterator[str]:
            for place in places:
                yield rendered(place)
                observer.advance(1)

        def files() -> Iterator[tuple[Path, Iterable[str]]]:
            for outlet in found.outlets:
                page = render(
                    "outlet.html",
                    outlet=outlet,
                    taken=evidence(taken[outlet.name]),
                    given=evidence(given[outlet.name]),
                )
                yield self.path / _OUTLETS / pages[outlet.name], page
            entries = [row.to_dict() for row in found]
            yield self.path / _JSON_LINES, map(json_line, entries)
            cells = (map(as_text, entry.values()) for entry in entries)
            yield self.path / _CSV, chain([BOM], map(csv_line, chain([Reprint.COLUMNS], cells)))
            yield (
                self.path / _PAGE,
                render(
                    "reprints.html", scripts=["table.js"], found=found, pages=pages, picture=picture_of(found)
                ),
            )

        try:
            (self.path / _OUTLETS).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {self.path}: {error.strerror}. Give -o another folder.") from None
        observer.begin("Writing", 2 * len(exhibits))
        write_whole((path, (chunk.encode(errors="replace") for chunk in chunks)) for path, chunks in files())
        for path in (self.path / _OUTLETS).glob("*.html"):  # an earlier run's page could be sent by mistake
            if path.name not in pages.values() and is_own_page(path):
                path.unlink()


def _page_names(outlets: Iterable[str]) -> dict[str, str]:
    """Names that any disk takes. Windows keeps `con` and the like for devices."""
    names: dict[str, str] = {}
    for outlet in sorted(outlets):
        words = re.findall(r"[a-z0-9]+", "-".join(map(fold, re.split(r"[ ._-]", outlet))))
        stem = "-".join(words)[:60]
        if re.fullmatch(r"|con|prn|aux|nul|(com|lpt)\d", stem) or stem in names:
            stem += f"_{len(names) + 1}"
        names[stem] = outlet
    return {outlet: f"{stem}.html" for stem, outlet in names.items()}


def _evidence(corpus: Corpus, exhibit: Exhibit, anchor: str, language: str) -> str:
    texts = [document.text for document in corpus.documents(np.array(exhibit.numbers))]
    passages = [
        [list(_pieces(*side)) for side in zip(texts, (one.query, one.match), exhibit.same, strict=True)]
        for one in exhibit.row.passages
    ]
    hashes = [hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts]
    return "".join(
        render_part(
            "reprint.html", language, row=exhibit.row, anchor=anchor, hashes=hashes, passages=passages
        )
    )


def _pieces(text: str, span: Span, same: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """One side of a passage in pieces, and whether the other side has each word for word."""
    place, end = span
    for start, stop in same[max(bisect_left(same, (place, 0)) - 1, 0) : bisect_left(same, (end, 0))]:
        if stop > place:
            yield text[place : max(start, place)], False
            yield text[max(start, place) : (place := min(stop, end))], True
    closing = _SENTENCE_END.match(text, end)
    yield text[place : closing.end() if closing else end], False
