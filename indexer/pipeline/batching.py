"""Cutting a stream into batches of bounded size."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.stores.protocol import Stored

Item = TypeVar("Item", bound=Document | Stored | Rejected)

DOCUMENTS = 256
CHARACTERS = 400_000


def batched(
    items: Iterable[Item], count: int = DOCUMENTS, characters: int = CHARACTERS
) -> Iterator[list[Item]]:
    """Each batch is given as soon as it has that many items, or that much text."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        document = item.document if isinstance(item, Stored) else item
        size += len(document.text) if isinstance(document, Document) else 0
        if len(batch) >= count or size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def whole_upload(
    items: Iterable[Document | Rejected], count: int, characters: int, command: str
) -> list[Document | Rejected]:
    """All of it as one batch, or a refusal as soon as it is over a limit. `command` has no such limit."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += len(item.text) if isinstance(item, Document) else 0
        if len(batch) > count or size > characters:
            raise InputError(
                f"One upload takes {count:,} documents and {characters:,} characters. "
                f"Split it, or use `trunglap {command}`."
            )
    return batch
