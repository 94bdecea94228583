"""The items of a test set, as tables in which a batch of records is looked up at once.

An item is a set of pieces: its sentences and options, without their labels and in no order.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.arrays import Hashes, Ints, Mask, grouped, ranges, run_bounds, running_count
from indexer.analysis.hashing import MULTIPLIER, hash_text, shingles
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising import shapes
from indexer.deduplication.stages.signatures import mixed
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.shuffle import Rows, as_rows
from indexer.document import Document
from indexer.matching.held import HOLDERS
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.matching.verdicts.meaning import senses_of
from indexer.pipeline.batching import batched

RUN = 8
"""A passage is found by its runs of so many syllables."""
ANCHOR = 3
"""A whole item is found by its rarest runs of so many, or of fewer where it has no piece that long."""

_ANCHORS = 16
_EDITS_IN = 20  # syllables, for each one that may be edited
_TELLING = 8  # syllables in a piece of its own, which make an item without the pieces that others have too
_SLOTS = 16  # in a sieve, for each key

_END = re.compile(r"[.!?:;|…。？！][\"”’')\]]*\s|[\n\t]")
_WORD = (
    r"câu(?: hỏi)?|bài(?: tập)?|ví dụ|hỏi|đáp án(?: đúng)?(?: là)?|trả lời"
    r"|question|problem|exercise|example|task|item|no|q|answer|options|choices|вопрос|задание|задача|ответ"
)
_NUMBER = r"(?:[IVX]+\.)?\d+(?:\.\d+)*[a-z]?\b"
_TOTAL = r"(?:(?: of |/)\d+(?=[.:)\n]))?"
_LABEL = re.compile(
    rf"^[^\w\n]*(?:{_WORD})"
    rf"(?:\.? ?(?:số|no\.?|#|№)? ?{_NUMBER}{_TOTAL}(?: ?\([^()\n]{{1,20}}\))?| ?:)",
    re.IGNORECASE | re.MULTILINE,
)
# At the very start, a number with no known word is told by what follows it: `4/ Sông`, but not `12 : 4`.
_OPENING = regex.compile(
    rf"\W*(?:(?:\p{{L}}+ ?){{0,2}}?{_NUMBER}(?:[.)\]]\s| ?[.:)\]/](?=\s+\D|\p{{Lu}}))"
    rf"|{_NUMBER}(?=[\s–-]+\p{{Lu}}))"
)
# A level, a score or a source, between the number and the first sentence: `[NB]`, `(Đề thi 2019)`.
_TAGS = regex.compile(r"(?:[\s.:]*[(\[](?=[^)\]]*\p{L}{2})[^()\[\]\n=+<>]{2,50}[)\]])+(?=[.:]?\s+\p{Lu})")
_OPTION = re.compile(
    r"(?<![^\s(\[*])([A-Ja-jА-Га-г1-9①-⑨Ⓐ-Ⓙ]|ii+|iv|v)"
    r"(?:[.):\]](?!(?<=\d.)\d)|/ |(?<=^[A-J])[ \t]|(?<=[①-⑨Ⓐ-Ⓙ]))",
    re.MULTILINE,
)
_SERIES = (
    *map(tuple, ("ABCDEFGHIJ", "abcdefghij", "АБВГ", "абвг", "123456789", "①②③④⑤⑥⑦⑧⑨", "ⒶⒷⒸⒹⒺⒻⒼⒽⒾⒿ")),
    ("i", "ii", "iii", "iv", "v"),
)
# Options with no letters end the item. Figures after a colon are data, whose order counts.
_LIST = re.compile(r"(?:\?|[:\n](?!\W*\d))((?:[^,?:\n]{1,60}, ){2,9}[^,?:\n]{1,60})\??\s*\Z")
_LIST_LENGTH = 640
_BETWEEN_OPTIONS = re.compile(r",? (?:hay|hoặc|or|или) |, ")

SIGN = 1 << 15
"""Is set in the operator of a negative number."""
_OPERATOR = re.compile(r"[-+*/<>=^−–×÷≤≥≠]")
_SIGN = re.compile(r"(?<![\w)])[-−–]\d")
_SPELLINGS = {"−": "-", "–": "-", "×": "*", "÷": "/"}


class Tables(NamedTuple):
    """Each is a file, of which a task reads only the pages that it needs."""

    folded: Hashes
    """The syllables of every item, end to end."""
    senses: Hashes
    """The same with their accents, by which negations and opposites are told."""
    facts: Mask
    """The numbers and names among them."""
    operators: NDArray[np.uint16]
    pieces: Rows
    items: Rows
    anchors: Hashes
    anchor_items: Ints
    anchor_sieve: Mask
    runs: Hashes
    """Those that one item alone holds."""
    run_places: Ints
    run_sieve: Mask

    @classmethod
    def at(cls, place: Place) -> "Tables":
        return cls._make(np.asarray(np.load((place / name).path, mmap_mode="r")) for name in cls._fields)

    def save(self, place: Place) -> None:
        for name, table in self._asdict().items():
            with (place / name).writing() as file:
                np.save(file, table)


PIECE = np.dtype([("start", "<i8"), ("end", "<i8"), ("is_shared", "?"), ("is_option", "?")])
ITEM = np.dtype(
    [
        *((name, "<i8") for name in ("start", "end", "first_piece", "end_piece")),
        ("same_as", "<i8"),  # the first item with these very pieces, which stands for the rest
        ("length", "<i8"),  # of its pieces
        ("stands_alone", "?"),  # whether it is held without its shared pieces too, unless they are options
        ("edits", "<i8"),  # that its own pieces may have
        ("anchor_size", "<i8"),
        ("anchors_needed", "<i8"),
        ("text", "<u8"),
    ]
)


def text_key(text: str) -> int:
    return hash_text(" ".join(unicodedata.normalize("NFC", text).split()))


def openings(written: str, text: Syllables) -> Mask:
    """The syllables that begin a sentence, a line or a cell."""
    return _beginning_at(text, [0, *(end.end() for end in _END.finditer(written))])


def _beginning_at(text: Syllables, offsets: list[int]) -> Mask:
    """The first syllable from each of these offsets on."""
    found = np.zeros(len(text) + 1, bool)
    found[text.starts.searchsorted(offsets)] = True
    return found[:-1]


def operators_in(written: str, text: Syllables) -> NDArray[np.uint16]:
    """For each syllable, the last operator that stands before it, or 0."""
    operators = np.zeros(len(text) + 1, np.uint16)
    if found := list(_OPERATOR.finditer(written)):
        places = text.starts.searchsorted([one.end() for one in found])
        operators[places] = [
            ord(_SPELLINGS.get(one[0], one[0])) | SIGN * bool(_SIGN.match(written, one.start()))
            for one in found
        ]
    return operators[:-1]


def run_keys(folded: Hashes, size: int) -> Hashes:
    """Hashes of the runs, whose high bits depend on every syllable."""
    return shingles(folded, size) * MULTIPLIER


def slots_in(sieve: Mask, keys: Hashes) -> Ints:
    return (keys >> np.uint64(65 - len(sieve).bit_length())).view(np.int64)


def tables_of(documents: Iterable[Document], evidence: Evidence) -> Tables:
    folded, senses, facts, operators, counted, opens, options, lengths, texts = _columns(documents, evidence)
    items = np.zeros(len(lengths), ITEM)
    items["end"], items["text"] = lengths.cumsum(), texts
    items["start"] = items["end"] - lengths
    owners = np.arange(len(items), dtype=np.int32).repeat(lengths)
    pieces, keys = _pieces(folded, counted, opens)
    pieces["is_option"] = options[pieces["start"]]
    identities = np.zeros(len(items), np.uint64)
    np.add.at(identities, owners[pieces["start"]], keys)
    _, firsts, kinds = np.unique(identities, return_index=True, return_inverse=True)
    items["same_as"] = firsts[kinds]
    is_first = items["same_as"] == np.arange(len(items))
    wanted = is_first[owners[pieces["start"]]]
    pieces, keys = pieces[wanted], keys[wanted]
    holders = owners[pieces["start"]]
    pieces["is_shared"] = _holders(keys, holders) > 1
    has_own = np.bincount(holders, ~pieces["is_shared"], len(items)) > 0
    pieces["is_shared"] &= has_own[holders]
    sizes, own = pieces["end"] - pieces["start"], ~pieces["is_shared"]
    items["first_piece"] = holders.searchsorted(np.arange(len(items)))
    items["end_piece"] = holders.searchsorted(np.arange(len(items)), "right")
    items["length"] = np.bincount(holders, sizes, len(items))
    longest = np.zeros(len(items), np.int64)
    np.maximum.at(longest, holders[own], sizes[own])
    items["stands_alone"], items["anchor_size"] = longest >= _TELLING, np.minimum(longest, ANCHOR)

    places = np.flatnonzero(is_first[owners[: 1 - RUN]] & (owners[: 1 - RUN] == owners[RUN - 1 :]))
    runs, run_places, common = _particular(run_keys(folded, RUN)[places], places, owners, counted)
    # A frame may be most of a sentence. Only the rest says which item it is, and so only that earns edits.
    framed = running_count(_covered(common, RUN, len(folded)))
    unframed = sizes - (framed[pieces["end"]] - framed[pieces["start"]])
    items["edits"] = np.bincount(holders[own], unframed[own], len(items)) // _EDITS_IN

    anchors, anchor_items = _anchors(folded, pieces[own], holders[own], items)
    counts = np.bincount(anchor_items, minlength=len(items))
    items["anchors_needed"] = np.maximum(counts - ANCHOR * items["edits"], (counts + 1) // 2)
    return Tables(
        folded,
        senses,
        facts,
        operators,
        pieces,
        items,
        anchors,
        anchor_items,
        _sieve(anchors),
        runs,
        run_places,
        _sieve(runs),
    )


def _columns(documents: Iterable[Document], evidence: Evidence) -> list[NDArray[Any]]:
    """The columns that have a row for each syllable, and then each item's length and key."""
    matcher = Matcher(evidence=evidence)
    kinds = "u8", "u8", "?", "u2", "?", "?", "?", "i8", "u8"
    columns: list[list[Any]] = [[np.empty(0, kind)] for kind in kinds]
    for batch in batched(documents):
        for document, text, excluded in _syllables(batch, matcher):
            marks = _option_letters(document.text) or _option_commas(document.text)
            options = _beginning_at(text, [end for _, end in marks])
            labels = text.within(marks) | text.within(_labels(document.text))
            counted = ~excluded if (labels | excluded).all() else ~(labels | excluded)
            opens = openings(document.text, text) | options
            facts = text.shapes & (shapes.NUMBER | shapes.CAPITAL_FIRST * ~opens) != 0
            operators, key = operators_in(document.text, text), np.uint64(text_key(document.text))
            senses = np.asarray(senses_of(document.text, text))
            row = text.folded, senses, facts, operators, counted, opens, options, [len(text)], [key]
            for column, value in zip(columns, row, strict=True):
                column.append(value)
    return list(map(np.concatenate, columns))


def _syllables(batch: Sequence[Document], matcher: Matcher) -> Iterator[tuple[Document, Syllables, Mask]]:
    """Each with those that the user does not count as copying. Only that takes a whole analysis."""
    evidence = matcher.evidence
    if evidence.ignore or evidence.skip_quotes or evidence.skip_references:
        sides = map(matcher.prepare, analyse(batch))
        return ((side.analysis.document, side.syllables, side.excluded) for side in sides)
    batch = [replace(one, text=unicodedata.normalize("NFC", one.text)) for one in batch]
    texts = syllables_of([document.text for document in batch])
    return ((one, text, np.zeros(len(text), bool)) for one, text in zip(batch, texts, strict=True))


def _labels(text: str) -> list[tuple[int, int]]:
    """An item's number with its tags, and words such as `Answer:`."""
    spans = [one.span() for one in (_OPENING.match(text), *_LABEL.finditer(text)) if one]
    tags = _TAGS.match(text, max((end for start, end in spans if not start), default=0))
    return [*spans, tags.span()] if tags else spans


def _option_letters(text: str) -> list[tuple[int, int]]:
    """A letter with no neighbour is a word: `hạng B.`"""
    marks = list(_OPTION.finditer(text))
    found = {mark[1] for mark in marks}
    letters: set[str] = set()
    for series in _SERIES if len(found) > 1 else ():
        if found.issuperset(series[:2]):
            letters.update(series)
    return [one.span() for one in marks if one[1] in letters]


def _option_commas(text: str) -> list[tuple[int, int]]:
    """What stands before each option of a closing list: `Hà Nội, Huế hay Vinh?`"""
    if not (listed := _LIST.search(text, max(len(text) - _LIST_LENGTH, 0))):
        return []
    start, end = listed.span(1)
    return [(start, start), *(one.span() for one in _BETWEEN_OPTIONS.finditer(text, start, end))]


def _pieces(folded: Hashes, counted: Mask, opens: Mask) -> tuple[Rows, Hashes]:
    """Each piece, and its hash."""
    breaks = np.concatenate((opens | ~counted | np.roll(~counted, 1), [True]))
    bounds = np.flatnonzero(breaks)
    within = np.arange(len(folded)) - bounds[:-1].repeat(np.diff(bounds))
    keys = mixed(np.add.reduceat(mixed(folded + within.view(np.uint64)), bounds[:-1]))
    wanted = counted[bounds[:-1]]
    return as_rows(PIECE, bounds[:-1], bounds[1:], False, False)[wanted], keys[wanted]


def _holders(keys: Hashes, owners: NDArray[Any]) -> Ints:
    """How many items have each key. The owners ascend."""
    order, bounds = grouped(keys)
    is_new = np.ones(len(keys), bool)
    is_new[1:] = np.diff(owners[order]) != 0
    is_new[bounds[:-1]] = True
    counts = np.empty(len(keys), np.int64)
    counts[order] = np.diff(running_count(is_new)[bounds]).repeat(np.diff(bounds))
    return counts


def _particular(keys: Hashes, places: Ints, owners: NDArray[Any], counted: Mask) -> tuple[Hashes, Ints, Ints]:
    """The runs that one item alone holds, sorted, with their places; and the places of the other runs."""
    order = keys.argsort()
    keys, places = keys[order], places[order]
    bounds = run_bounds(keys)
    firsts, lasts = (end.reduceat(places, bounds[:-1]) for end in (np.minimum, np.maximum))
    alone = owners[firsts] == owners[lasts]
    counts = running_count(counted)
    wanted = alone & (2 * (counts[firsts + RUN] - counts[firsts]) >= RUN)
    return keys[bounds[:-1]][wanted], firsts[wanted], places[~alone.repeat(np.diff(bounds))]


def _covered(starts: Ints, size: int, length: int) -> Mask:
    covered = np.zeros(length, bool)
    for offset in range(size):
        covered[starts + offset] = True
    return covered


def _anchors(folded: Hashes, pieces: Rows, holders: NDArray[Any], items: Rows) -> tuple[Hashes, Ints]:
    """Each item's rarest runs, sorted, with their items. Common ones would pair it with every record."""
    all_keys, all_owners = [np.empty(0, np.uint64)], [np.empty(0, np.int64)]
    for size in range(1, ANCHOR + 1):
        counts = np.maximum(pieces["end"] - pieces["start"] - size + 1, 0)
        counts *= items["anchor_size"][holders] == size
        if not counts.any():
            continue
        keys, owners = run_keys(folded, size)[ranges(pieces["start"], counts)], holders.repeat(counts)
        held = _holders(keys, owners)
        least = np.full(len(items), len(items))
        np.minimum.at(least, owners, held)
        rare = held <= np.maximum(4 * least[owners], HOLDERS)
        # One sort by item, then holders, then chance.
        rank = owners.astype(np.uint64) << np.uint64(32) | np.minimum(held, 255).astype(
            np.uint64
        ) << np.uint64(24)
        order = np.flatnonzero(rare)[(rank | keys >> np.uint64(40))[rare].argsort()]
        keys, owners = keys[order], owners[order]
        distinct = run_bounds(keys + owners.astype(np.uint64))[:-1]
        keys, owners = keys[distinct], owners[distinct]
        first = np.arange(len(owners)) - owners.searchsorted(np.arange(len(items)))[owners] < _ANCHORS
        all_keys.append(keys[first])
        all_owners.append(owners[first])
    keys, owners = np.concatenate(all_keys), np.concatenate(all_owners)
    order = keys.argsort(kind="stable")
    return keys[order], owners[order]


def _sieve(keys: Hashes) -> Mask:
    """A slot is set for each key, so that most runs of a record are turned away without a search."""
    sieve = np.zeros(1 << min(max(_SLOTS * len(keys), 2).bit_length(), 27), bool)
    sieve[slots_in(sieve, keys)] = True
    return sieve
