"""What `status` says about a cluster, from what a mere reader may see."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from indexer.errors import StoreError
from indexer.stores.elasticsearch.client import Client
from indexer.stores.elasticsearch.failures import FULL_DISK, WRITES_BLOCKED, quoted
from indexer.stores.elasticsearch.generations import Generation


def server_name(client: Client) -> str:
    """With its product and version where the server tells them, which takes the `monitor` privilege."""
    address = client.endpoint.address
    with suppress(StoreError, KeyError):
        version = client.request_once("GET", "/")["version"]
        product = "OpenSearch" if version.get("distribution") == "opensearch" else "Elasticsearch"
        return f"{product} {quoted(client.endpoint, version['number'])} at {address}"
    return address


def problems_of(live: Generation, unfinished: Sequence[Generation]) -> Iterator[str]:
    if live.has_block("read_only_allow_delete"):
        yield FULL_DISK
    if live.has_block("read_only"):
        yield f"'{live.index}' is read-only. Ask the cluster's operator to unset index.blocks.read_only."
    if live.has_block("write"):
        yield WRITES_BLOCKED
    for generation in unfinished:
        yield (
            f"'{generation.index}' belongs to a reindex that has not finished. "
            "If none is running, run `trunglap reindex` again, which removes it."
        )
