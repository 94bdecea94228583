"""The user's documents as trunglap's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from indexer.document import Document, Rejected
from indexer.errors import InputError, Unreadable
from indexer.readers import from_records
from indexer.readers.options import ReadOptions
from indexer.readers.records.fields import find_roles, value_at
from indexer.readers.records.values import as_label
from indexer.stores.elasticsearch.followed import Address, Schema, Version
from indexer.sync.options import SyncOptions


class Article(NamedTuple):
    """One version of one of the user's documents."""

    address: Address
    version: int
    id: str
    content: Document | Rejected
    written: Any
    """What it holds in the field for the story id."""


class ArticleReader:
    """Reads as `index --from-index` does, but that the mapping names one id field for all documents."""

    def __init__(self, schema: Schema, options: SyncOptions) -> None:
        self._options = options
        self.id_field = _id_field(schema, options)

    def id_of(self, version: Version) -> str:
        try:
            id = as_label(value_at(version.fields, self.id_field), self.id_field) if self.id_field else ""
        except (KeyError, Unreadable):
            id = ""
        return id if id.strip() else version.address.id

    def read(self, versions: Sequence[Version]) -> list[Article]:
        written = self._options.write_field
        # The story id is left out, so that writing it does not count as an edit.
        records = (
            (str(one.address), None, {name: value for name, value in one.fields.items() if name != written})
            for one in versions
        )
        articles = []
        for version, item in zip(
            versions, from_records(records, self._options.reading, by_line=True), strict=True
        ):
            id, paths = self.id_of(version), self._options.metadata_fields
            if isinstance(item, Document):
                item = replace(
                    item, id=id, metadata=item.metadata if paths is None else _picked(item.metadata, paths)
                )
            articles.append(
                Article(version.address, version.number, id, item, version.fields.get(written or ""))
            )
        return articles


def _id_field(schema: Schema, options: SyncOptions) -> str | None:
    names = tuple(name for name in schema.field_names if name != options.write_field)
    only_id = ReadOptions(text_field="text", title_field="title", id_field=options.reading.id_field)
    try:
        field = find_roles(names, only_id).id
    except Unreadable as error:
        raise InputError(f"In --from-index, {error}.") from None
    if field and names and (field == options.write_field or not schema.has_field(field)):
        raise InputError(f"'{field}' is not a field of ids in the index's mapping. Check --id-field.")
    return field


def _picked(value: Any, paths: Sequence[str]) -> Any:
    """Only what lies at these dotted paths, in the shape that it had."""
    if isinstance(value, list):
        return [picked for item in value if (picked := _picked(item, paths))]
    kept = {}
    for name, inner in value.items() if isinstance(value, Mapping) else ():
        below = [path.removeprefix(f"{name}.") for path in paths if path.startswith(f"{name}.")]
        if name in paths:
            kept[name] = inner
        elif below and (picked := _picked(inner, below)):
            kept[name] = picked
    return kept
