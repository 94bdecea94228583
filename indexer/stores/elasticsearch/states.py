"""The index's own JSON values. A long one is kept in parts, since a proxy may take no more than 1 MB.

Its parts are written first, under ids that no other write uses, and then the document that names them. So a
reader gets one whole value however a writer ends. The parts of a killed writer stay until the next reindex.
"""

import json
import uuid
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from indexer.errors import StoreError
from indexer.stores.elasticsearch.client import Json
from indexer.stores.elasticsearch.records import index_action, removal_action

Write = Callable[[Sequence[bytes]], object]

_PART_CHARACTERS = 200_000
_IN_PARTS = "#parts:"  # no JSON begins so


def state_id(key: str) -> str:
    return f"#state:{key}"


class States:
    """`fetch` gives those of some documents that exist, with their `state`. `write` sends bulk actions."""

    def __init__(self, fetch: Callable[[Iterable[str]], list[Json]], write: Write) -> None:
        self._fetch, self._write = fetch, write

    def read(self, keys: Collection[str]) -> dict[str, Any]:
        heads = self._texts(map(state_id, keys))
        texts = {key: self._whole(key, heads.get(state_id(key))) for key in keys}
        return {key: json.loads(text) for key, text in texts.items() if text is not None}

    def write(self, values: Mapping[str, Any]) -> None:
        replaced = self._texts(map(state_id, values)).values()
        write_new(values, self._write)
        if stale := [id for head in replaced for id in _part_ids(head)]:
            self._write(list(map(removal_action, stale)))

    def _texts(self, ids: Iterable[str]) -> dict[str, str]:
        return {found["_id"]: found["_source"]["state"] for found in self._fetch(ids)}

    def _whole(self, key: str, head: str | None) -> str | None:
        while head and (ids := _part_ids(head)):
            if len(parts := self._texts(ids)) == len(ids):
                return "".join(parts[id] for id in ids)
            before, head = head, self._texts([state_id(key)]).get(state_id(key))
            if head == before:  # and so it was not replaced meanwhile
                raise StoreError(
                    f"A part of the index's state '{key}' has been deleted. Restore the index from a "
                    "snapshot, or `trunglap export` its documents and index them again."
                )
        return head


def write_new(values: Mapping[str, Any], write: Write) -> None:
    """Writes values, or deletes them for None, and leaves the parts of any that they replace."""
    heads: list[bytes] = []
    parts: dict[str, str] = {}
    for key, value in values.items():
        head = text = json.dumps(value)
        if len(text) > _PART_CHARACTERS:
            pieces = [text[at : at + _PART_CHARACTERS] for at in range(0, len(text), _PART_CHARACTERS)]
            head = f"{_IN_PARTS}{uuid.uuid4().hex}:{len(pieces)}"
            parts.update(zip(_part_ids(head), pieces, strict=True))
        id = state_id(key)
        heads.append(
            removal_action(id) if value is None else index_action(id, {"state_key": key, "state": head})
        )
    try:
        write([index_action(id, {"state": part}) for id, part in parts.items()])
    except StoreError:
        with suppress(StoreError):
            write(list(map(removal_action, parts)))
        raise
    write(heads)


def _part_ids(head: str) -> list[str]:
    if not head.startswith(_IN_PARTS):
        return []
    name, _, count = head.rpartition(":")
    return [f"{name}:{number}" for number in range(int(count))]
