"""Replace the live generation with a new one, so that no failure or rival can lose a document."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from indexer.errors import StoreError
from indexer.stores.elasticsearch.client import Client, Json
from indexer.stores.elasticsearch.failures import MissingIndexError
from indexer.stores.elasticsearch.generations import Generation, Generations

_DISTURBED = (
    "Another command changed the index during this reindex, which was abandoned with nothing lost. "
    "See `trunglap status`, and run one `trunglap reindex` at a time."
)


@contextmanager
def replacement(client: Client, generations: Generations, analyser: str) -> Iterator[Generation]:
    """Blocks writes and yields an empty generation, which goes live if the `with` block ends well.

    A killed rebuild cannot be told from a running one, so the newest always takes over.
    """
    old = generations.live()
    rivals = generations.unfinished()
    blocked_by_operator = old.has_block("write") and not rivals
    new = generations.create_next(old, analyser)
    try:
        for rival in rivals:
            _discard(client, rival, old)
        _block_writes(client, old)
        yield new
        if not generations.live().has_block("write"):
            raise StoreError(_DISTURBED)
        _swap(client, generations, old, new)
    except BaseException as error:
        with suppress(StoreError):
            _discard(client, new, old)  # Fails if a rival has taken over, and the block is then the rival's.
            if not blocked_by_operator:
                client.request("PUT", f"/{old.index}/_settings", {"index.blocks.write": None})
        if isinstance(error, MissingIndexError):
            raise StoreError(_DISTURBED) from None
        raise


def _block_writes(client: Client, old: Generation) -> None:
    """Unlike the setting, this API also waits for the writes that are under way."""
    answer = client.request("PUT", f"/{old.index}/_block/write")
    if not answer.get("acknowledged") or not all(index.get("blocked") for index in answer["indices"]):
        raise StoreError("The server could not pause writes to the index. Run `trunglap reindex` again.")


def _swap(client: Client, generations: Generations, old: Generation, new: Generation) -> None:
    moves = [
        {"add": {"index": new.index, "alias": alias, **options}}
        for alias, options in old.aliases.items()
        if alias != old.write_alias
    ]
    try:
        _atomically(client, [*moves, {"remove_index": {"index": old.index}}])
    except MissingIndexError:
        if generations.live().index != new.index:  # Otherwise a try whose answer was lost has done it.
            raise


def _discard(client: Client, unfinished: Generation, old: Generation) -> None:
    """Restating an alias of `old` makes this fail after a swap, when `unfinished` may have gone live."""
    guard = {"add": {"index": old.index, "alias": old.write_alias}}
    _atomically(client, [guard, {"remove_index": {"index": unfinished.index}}])


def _atomically(client: Client, actions: list[Json]) -> None:
    client.request("POST", "/_aliases", {"actions": actions})
