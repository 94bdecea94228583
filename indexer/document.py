"""The one record type that flows from the readers to the stores."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

LANGUAGES = ("vi", "ru", "en", "other")
_IN_ORDER = json.JSONEncoder(separators=(",", ":"), sort_keys=True)


class Heading(NamedTuple):
    """A span of the text that is a heading; level 1 is `h1`."""

    start: int
    end: int
    level: int


class ReadWarning(NamedTuple):
    """Something about a document that its reader noticed, and that a person should know."""

    code: str
    """Stable, for programs."""
    message: str


HIDDEN_TEXT = "hidden_text"
INVISIBLE_CHARACTERS = "invisible_characters"
MIXED_ALPHABETS = "mixed_alphabets"
LOST_LETTERS = "lost_letters"
BROKEN_SYLLABLES = "broken_syllables"
UNREAD_PARTS = "unread_parts"
RECOGNISED_TEXT = "recognised_text"


@dataclass(frozen=True, slots=True)
class Document:
    """A text, with all that is needed to analyse it again. Offsets are code points into `text`."""

    text: str
    id: str | None = None
    title: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Every other field, `url` and `date` among them. JSON values only."""
    language: str | None = None
    """One of `LANGUAGES`, or None to detect it."""
    headings: tuple[Heading, ...] = ()
    pages: tuple[int, ...] = ()
    """The offset at which each page begins."""
    origin: str = field(default="", compare=False)
    """Where it was read, as `path` or `path:line`. Not stored."""
    warnings: tuple[ReadWarning, ...] = field(default=(), compare=False, kw_only=True)
    quotations: tuple[tuple[int, int], ...] = field(default=(), compare=False, kw_only=True)
    """The spans that the file itself marks as quoted, as Word's Quote styles do."""
    file_hash: str = field(default="", compare=False, kw_only=True)
    """A hash of what the reader left out that may be content: of its words, or else of the file's bytes."""
    links: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """The full addresses that a web page links to. Not stored."""
    footnotes: tuple[tuple[int, str], ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """Where a Word file calls up each footnote or endnote, and how the note reads. Not stored."""

    @property
    def is_partly_unread(self) -> bool:
        return bool(self.file_hash) or any(warning.code == UNREAD_PARTS for warning in self.warnings)


@dataclass(frozen=True, slots=True)
class Rejected:
    """A record or file that was left out, while the rest went on."""

    origin: str
    cause: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.cause}"


def notes_of(document: Document) -> dict[str, Any]:
    """What the reader noted, as JSON values. Notes are stored and exported, but are no part of any hash."""
    notes = {
        "warnings": [list(warning) for warning in document.warnings],
        "quotations": [list(span) for span in document.quotations],
        "file_hash": document.file_hash,
    }
    return {name: value for name, value in notes.items() if value}


def with_notes(document: Document, values: Mapping[str, Any]) -> Document:
    """The inverse of `notes_of`; other keys are ignored. Bad notes raise ValueError or TypeError."""
    noted = _noted(document, values)
    if fault := _fault_in_notes(noted):
        raise ValueError(fault)
    return noted


def _noted(document: Document, values: Mapping[str, Any]) -> Document:
    if values.keys().isdisjoint(("warnings", "quotations", "file_hash")):
        return document
    return replace(
        document,
        warnings=tuple(ReadWarning(*warning) for warning in values.get("warnings", ())),
        quotations=tuple(map(tuple, values.get("quotations", ()))),
        file_hash=values.get("file_hash", ""),
    )


def _structure_of(document: Document) -> dict[str, Any]:
    structure = {
        "metadata": dict(document.metadata),
        "language": document.language,
        "headings": document.headings,
        "pages": document.pages,
    }
    return {name: value for name, value in structure.items() if value}


def details_of(document: Document) -> str:
    """Everything but the id, text and title, as the one JSON string in which the stores keep it."""
    return json.dumps(_structure_of(document) | notes_of(document), separators=(",", ":"))


def from_details(id: str, text: str, title: str, details: str) -> Document:
    """The inverse of `details_of`. A store that wants only the details may give no text."""
    if details == "{}":
        return Document(text, id, title)
    values = json.loads(details)
    document = Document(
        text,
        id,
        title,
        values.get("metadata", {}),
        values.get("language"),
        tuple(Heading(*heading) for heading in values.get("headings", ())),
        tuple(values.get("pages", ())),
    )
    return _noted(document, values)


def content_hash(document: Document) -> str:
    """A hash of the whole record but its id and notes: equal hashes mean that there is nothing to write."""
    structure = _IN_ORDER.encode(_structure_of(document))
    whole = f"{structure}{len(document.title)}:{document.title}{document.text}"
    return hashlib.sha256(whole.encode("utf-16-le", "surrogatepass")).hexdigest()[:32]


def id_of(document: Document, hash: str) -> str:
    """What it is stored under, given its `content_hash`. Its language may be only a reading option."""
    if document.id:
        return document.id
    return content_hash(replace(document, language=None)) if document.language else hash


def fault_in(document: Document) -> str | None:
    """Why a Document that a program built cannot be stored, if it cannot."""
    strings = {
        "text": document.text,
        "title": document.title,
        "id": "" if document.id is None else document.id,
    }
    for name, value in strings.items():
        if not isinstance(value, str):
            return f"its {name} is a {type(value).__name__}; make it a string"
    if document.language not in (None, *LANGUAGES):
        return f"its language is {document.language!r}; use one of {', '.join(LANGUAGES)}, or None"
    if not (_are_integers(document.pages) and isinstance(document.headings, tuple | list)) or not all(
        _are_integers(heading) and len(heading) == len(Heading._fields) for heading in document.headings
    ):
        return "its pages or headings are not offsets; give a tuple of integers, and one of Heading"
    try:
        "".join(strings.values()).encode("utf-16-le")
        json.dumps(dict(document.metadata), allow_nan=False, sort_keys=True)
    except UnicodeEncodeError:
        return "it holds half of a surrogate pair, which is not Unicode text"
    except (TypeError, ValueError) as error:
        return f"its metadata is not JSON ({error}); use strings, numbers, lists and dicts"
    return _fault_in_notes(document)


def _fault_in_notes(document: Document) -> str | None:
    if not isinstance(document.warnings, tuple | list) or not all(
        isinstance(warning, ReadWarning) and all(isinstance(part, str) for part in warning)
        for warning in document.warnings
    ):
        return "its warnings are not pairs of a code and a message; give a tuple of ReadWarning"
    if not isinstance(document.quotations, tuple | list) or not all(
        _are_integers(span) and len(span) == 2 and 0 <= span[0] <= span[1] <= len(document.text)
        for span in document.quotations
    ):
        return "its quotations are not spans of its text; give a tuple of (start, end)"
    return None if isinstance(document.file_hash, str) else "its file_hash is not a string"


def _are_integers(values: object) -> bool:
    return isinstance(values, tuple | list) and all(isinstance(value, int) for value in values)


def name_of(document: Document) -> str:
    """What results call a document."""
    return document.id or document.origin or "text"


def empty(document: Document) -> Rejected:
    return Rejected(document.origin or name_of(document), "the text is empty: it has no word or number")
