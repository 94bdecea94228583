"""Which of a record's fields are its text, title and id."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from indexer.readers.failures import UnclearFields
from indexer.readers.options import ReadOptions

# The usual names, folded, in ranks: a full text wins over a summary, and two of one rank are unclear.
_TEXT = (
    "text",
    "content contents body fulltext bodytext textcontent maintext articletext articlebody pagecontent "
    "noidung toanvan noidungbaiviet noidungbaibao noidungvanban noidungchinh noidungchitiet "
    "текст содержание",
    "html rawhtml contenthtml htmlcontent bodyhtml",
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

    text: str
    title: str | None
    id: str | None
    html: str | None
    """The field of markup: the text field itself, or one to fall back on where the text is empty."""


def fold(name: str) -> str:
    """`Nội dung`, `noi_dung` and `NoiDung` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", name.casefold().replace("đ", "d")))


@lru_cache(maxsize=256)
def find_roles(names: tuple[str, ...], options: ReadOptions) -> Roles:
    chosen = {"text": options.text_field, "title": options.title_field, "id": options.id_field}
    found = {role: _chosen(path, names) for role, path in chosen.items() if path}
    free = [name for name in names if name not in found.values()]
    text, title, id = (found.get(role) or _usual(role, free) for role in chosen)
    if text is None:
        raise UnclearFields(f"no text field among {listed(names)}; name it with --text-field")
    html = next((name for name in (text, *free) if "html" in fold(name) and _is_markup(name, text)), None)
    return Roles(text, title, id, html)


def names_text(names: Sequence[str], options: ReadOptions) -> bool:
    """Whether one of these names is that of a text field."""
    if options.text_field:
        return any(
            fold(name) in (fold(options.text_field), fold(options.text_field.split(".")[0])) for name in names
        )
    return any(fold(name) in _RANKS["text"] for name in names)


def roles_named(names: Sequence[str], options: ReadOptions) -> int:
    """How many of text, title and id these names seem to cover."""
    chosen = {"text": options.text_field, "title": options.title_field, "id": options.id_field}
    folded = set(map(fold, names))
    return sum(not folded.isdisjoint([fold(path)] if path else _RANKS[role]) for role, path in chosen.items())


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


def _is_markup(name: str, text: str) -> bool:
    return name == text or fold(name) in _RANKS["text"]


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
