"""What the mappings and settings of the user's indices allow."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from indexer.errors import InputError
from indexer.stores.elasticsearch.client import Json

_DATE_TYPES = {"date", "date_nanos"}
_NUMBER_TYPES = {"long", "integer", "unsigned_long", "double"}
_REBUILT_SOURCE = {
    "index.mapping.source.mode": ("synthetic",),
    "index.mode": ("logsdb", "time_series"),
    "index.derived_source.enabled": ("true",),
}


class Stamp(NamedTuple):
    """The field that grows with each edit."""

    field: str
    is_date: bool

    @property
    def as_number(self) -> Json:
        """The option under which a request gives and gets its values as numbers."""
        return {"format": "epoch_millis"} if self.is_date else {}

    def within(self, **bounds: int) -> Json:
        return {"range": {self.field: bounds | self.as_number}}


@dataclass(frozen=True, slots=True)
class Schema:
    """The indices behind a name, an alias or a pattern, as the server describes them."""

    indices: Json

    @property
    def identities(self) -> dict[str, str]:
        """By index, what its documents' versions are counted within.

        An index that is made anew has a new uuid. One that is restored in place keeps that, though its
        versions go back, and gets a new history.
        """
        return {
            name: about["settings"].get("index.uuid", name) + about["settings"].get("index.history.uuid", "")
            for name, about in self.indices.items()
        }

    @property
    def field_names(self) -> list[str]:
        """The mapped fields at the top level."""
        return sorted({name for _, mapping in self._mappings() for name in mapping.get("properties", ())})

    @property
    def has_filtered_alias(self) -> bool:
        """Whether a document may be in one of the indices, and yet not be seen under the name."""
        return any(
            "filter" in alias for about in self.indices.values() for alias in about["aliases"].values()
        )

    def has_field(self, path: str) -> bool:
        return any(_field_at(mapping, path) for _, mapping in self._mappings())

    def check_readable(self) -> None:
        for name, mapping in self._mappings():
            if "trunglap" in mapping.get("_meta", ()):
                raise InputError(
                    f"'{name}' is one of trunglap's indices. Give --from-index a name that only yours match."
                )
            if mapping.get("_source", {}).get("enabled") is False:
                raise InputError(
                    f"'{name}' keeps no _source, so its documents cannot be read. "
                    "Index them from where they came, with `trunglap index`."
                )

    def stamp(self, field: str) -> Stamp | None:
        """The field of edit times, if it can be one. None while no document has been mapped."""
        types = {
            found.get("type", "object")
            for _, mapping in self._mappings()
            if (found := _field_at(mapping, field))
        }
        if types and (types <= _DATE_TYPES or types <= _NUMBER_TYPES):
            return Stamp(field, types <= _DATE_TYPES)
        if not self.field_names:
            return None
        cause = f"is mapped as {' and '.join(sorted(types))}" if types else "is not in the index's mapping"
        raise InputError(
            f"'{field}' {cause}. Give --updated-field a date or a number that grows with each edit, "
            "or leave it out."
        )

    def check_writable(self, field: str, length: int) -> list[str]:
        """Refuses unless a keyword of that length can be set with no loss. Returns where it is not mapped."""
        unmapped = []
        for name, mapping in self._mappings():
            if cause := _why_updates_harm(mapping, self.indices[name]["settings"]):
                raise InputError(
                    f"'{name}' {cause}. Leave out --write-field, and read the ids from trunglap."
                )
            found = _field_at(mapping, field) or mapping.get("runtime", {}).get(field)
            if not found:
                if str(mapping.get("dynamic", True)).lower() != "true":
                    raise InputError(f"'{name}' takes no new fields by itself. {how_to_map(name, field)}")
                unmapped.append(name)
            elif cause := _why_not_collapsible(found, length, is_runtime=field in mapping.get("runtime", ())):
                raise InputError(
                    f"'{field}' in '{name}' {cause}, so `collapse` could not use it. "
                    "Give --write-field a keyword field, or a new name."
                )
        return unmapped

    def _mappings(self) -> Iterator[tuple[str, Json]]:
        return ((name, about["mappings"]) for name, about in self.indices.items())


def how_to_map(index: str, field: str) -> str:
    body = f'{{"properties": {{"{field}": {{"type": "keyword"}}}}}}'
    return f"Map the field first: PUT /{index}/_mapping {body}"


def _field_at(mapping: Json, path: str) -> Json | None:
    first, _, rest = path.partition(".")
    properties: dict[str, Json] = mapping.get("properties", {})
    if path in properties or not rest:
        return properties.get(path)
    return _field_at(properties.get(first, {}), rest)


def _why_updates_harm(mapping: Json, settings: Json) -> str | None:
    """The server updates a document by indexing its `_source` again."""
    source = mapping.get("_source", {})
    if source.get("includes") or source.get("excludes"):
        return "leaves fields out of _source, and an update would erase them"
    is_rebuilt = any(str(settings.get(name)).lower() in values for name, values in _REBUILT_SOURCE.items())
    if is_rebuilt or source.get("mode") == "synthetic":
        return "does not keep _source as it was written, and an update could change other fields"
    if "_data_stream_timestamp" in mapping:
        return "is part of a data stream, whose documents are not to be updated"
    return None


def _why_not_collapsible(field: Json, length: int, is_runtime: bool) -> str | None:
    if is_runtime or "script" in field:
        return "is computed by a script"
    if (kind := field.get("type", "object")) != "keyword":
        return f"is mapped as {kind}"
    if field.get("doc_values") is False:
        return "has no doc_values"
    if field.get("ignore_above", length) < length:
        return f"ignores values of {length} characters"
    return None
