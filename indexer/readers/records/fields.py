"""Which of a record's fields are its text, title and id."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from indexer.errors import UnclearFields
from indexer.readers.options import ReadOptions, text_fields

# The usual names, folded, in ranks: a full text wins over a summary, and two of one rank are unclear.
_TEXT = (
    "text",
    "content contents body fulltext bodytext textcontent maintext articletext articlebody pagecontent "
    "noidung toanvan noidungbaiviet noidungbaibao noidungvanban noidungchinh noidungchitiet "
    "текст содержание",
    "html rawhtml contenthtml htmlcontent bodyhtml",
    "messages conversations conversation",
    "article document vanban baiviet",
    "abstract summary tomtat noidungtomtat tomtatnoidung trichyeu аннотация",
    "description mota",
)
_TITLE = (
    "title",
    "headline tieude tuade nhande tendetai tenbai tenbaiviet tenbaibao tenluanvan tenluanan tentailieu "
    "tenvanban tieudebaiviet заголовок название",
    "name subject heading ten detai",
)
_ID = (
    "id",
    "docid documentid articleid uuid guid ma maso mabai mabaiviet mabaibao madetai maluanvan matailieu "
    "mavanban",
)
_RANKS = {
    role: {name: rank for rank, names in enumerate(ranks) for name in names.split()}
    for role, ranks in {"text": _TEXT, "title": _TITLE, "id": _ID}.items()
}
_MOST_LISTED = 30


class Roles(NamedTuple):
    """Field names, or dotted paths."""

    texts: tuple[str, ...]
    title: str | None
    id: str | None
    html: str | None
    """A field of markup, to fall back on where the text is empty."""


def fold(name: str) -> str:
    """`Nội dung`, `noi_dung` and `NoiDung` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", name.casefold().replace("đ", "d")))


@lru_cache(maxsize=256)
def find_roles(names: tuple[str, ...], options: ReadOptions) -> Roles:
    texts = tuple(_chosen(path, names) for path in text_fields(options))
    title, id = (_chosen(path, names) if path else None for path in (options.title_field, options.id_field))
    free = [name for name in names if name not in (*texts, title, id)]
    if not texts:
        if (text := _usual("text", free)) is None:
            raise UnclearFields(f"no text field among {listed(names)}; name it with --text-field")
        texts = (text,)
    html = next((name for name in free if names_html(name) and fold(name) in _RANKS["text"]), None)
    falls_back = len(texts) == 1 and not names_html(texts[0])
    return Roles(
        texts, title or _usual("title", free), id or _usual("id", free), html if falls_back else None
    )


@lru_cache(maxsize=256)
def names_html(name: str) -> bool:
    return "html" in fold(name)


def names_text(names: Sequence[str], options: ReadOptions) -> bool:
    """Whether one of these names is that of a text field."""
    wanted = {fold(name) for path in text_fields(options) for name in (path, path.split(".")[0])}
    return any(fold(name) in (wanted or _RANKS["text"]) for name in names)


def roles_named(names: Sequence[str], options: ReadOptions) -> int:
    """How many of the texts, the title and the id these names seem to cover."""
    chosen = [("text", path) for path in text_fields(options) or [""]]
    chosen += ("title", options.title_field or ""), ("id", options.id_field or "")
    folded = set(map(fold, names))
    return sum(not folded.isdisjoint([fold(path)] if path else _RANKS[role]) for role, path in chosen)


def no_field(path: str, names: Sequence[str]) -> UnclearFields:
    return UnclearFields(f"no field '{path}' among {listed(names)}; check --text-field")


def value_at(fields: Any, path: str) -> Any:
    """The value at a name or a dotted path. Raises KeyError where there is none."""
    if isinstance(fields, Mapping) and path in fields:
        return fields[path]
    if isinstance(fields, list):
        fields = {str(position): value for position, value in enumerate(fields)}
    if isinstance(fields, Mapping):
        if key := _same_name(path, list(fields)):
            return fields[key]
        first, dot, rest = path.partition(".")
        if dot:
            return value_at(value_at(fields, first), rest)
    raise KeyError(path)


def has_field(fields: Mapping[str, Any], path: str) -> bool:
    try:
        value_at(fields, path)
    except KeyError:
        return False
    return True


def without(fields: Mapping[str, Any], path: str) -> dict[str, Any]:
    """A copy of the fields that lacks the one at a name or a dotted path."""
    kept = dict(fields)
    first, _, rest = path.partition(".")
    if key := _same_name(path, list(fields)):
        del kept[key]
    elif (key := _same_name(first, list(fields))) and isinstance(kept[key], Mapping):
        kept[key] = without(kept[key], rest)
        if not kept[key]:
            del kept[key]
    return kept


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(str(name)[:40]) for name in names[:_MOST_LISTED]) or "no fields"
    return shown + (f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else "")


def _chosen(path: str, names: Sequence[str]) -> str:
    return _same_name(path, names) or path


def _same_name(wanted: str, names: Sequence[str]) -> str | None:
    if wanted in names:
        return wanted
    alike = [name for name in names if fold(str(name)) == fold(wanted)]
    return alike[0] if len(alike) == 1 else None


def _usual(role: str, names: Sequence[str]) -> str | None:
    if role in names:
        return role
    ranks = {name: rank for name in names if (rank := _RANKS[role].get(fold(name))) is not None}
    best = [name for name in ranks if ranks[name] == min(ranks.values())]
    if len(best) > 1 and role == "title":
        return None  # a document does well enough without one
    if len(best) > 1:
        raise UnclearFields(
            f"the {role} could be {' or '.join(map(repr, best))} (the fields are {listed(names)}); "
            f"choose with --{role}-field"
        )
    return best[0] if best else None
