"""Sort what went wrong into what may pass and what will not, and say each in one line with its fix."""

from collections.abc import Iterator
from typing import Any

from elastic_transport import ConnectionTimeout, TlsError, TransportError

from indexer.errors import StoreError
from indexer.stores.elasticsearch.endpoint import Endpoint

FULL_DISK = "The server's disk is full, so it refuses writes. Free some space there, then run this again."
WRITES_BLOCKED = (
    "Writes are blocked, as they are while `trunglap reindex` runs. "
    "Wait for it to end; if it was interrupted, run `trunglap reindex` again. "
    "Amazon OpenSearch Service also blocks writes so when a node is low on disk or memory."
)
_LONGEST_QUOTE = 300
_BUSY_STATUSES = {408, 429, 502, 503, 504}
# The items of `_mget` carry no status. So these are known by their type.
_BUSY_KINDS = {
    "circuit_breaking_exception",
    "es_rejected_execution_exception",
    "open_search_rejected_execution_exception",
    "rejected_execution_exception",
}
_SHARD_AWAY_KINDS = {
    "already_closed_exception",
    "connect_transport_exception",
    "illegal_index_shard_state_exception",
    "no_shard_available_action_exception",
    "node_closed_exception",
    "node_disconnected_exception",
    "node_not_connected_exception",
    "search_context_missing_exception",
    "shard_not_found_exception",
    "unavailable_shards_exception",
}


class PassingError(StoreError):
    """Worth another try."""


class BusyError(PassingError):
    """The server, or a proxy before it, cannot take this much now."""


class NoAnswerError(PassingError):
    """The connection failed or timed out."""


class RefusedError(StoreError):
    """The server said no, and would say it again."""

    def __init__(self, message: str, status: int = 0, kinds: frozenset[str] = frozenset()) -> None:
        super().__init__(message)
        self.status = status
        self.kinds = kinds
        """The server's names for the error and its causes."""


class MissingIndexError(RefusedError):
    """The request named an index or alias that is not there."""


def error_in(answer: dict[str, Any]) -> Any:
    """The error in the answer to a failed request: the server's, or the words of a gateway before it."""
    words = str(answer.get("Message") or answer.get("message") or "")
    # Further down, Amazon's words repeat the request's headers, with the session's token.
    return answer.get("error") or words.partition("\n")[0]


def failure_of(endpoint: Endpoint, status: int, error: Any) -> RefusedError | PassingError:
    """What a status and the `error` beside it mean, for a whole request or for one of its items."""
    causes = list(_causes(error))
    kinds = frozenset(str(cause.get("type")) for cause in causes)
    reasons = ": ".join(dict.fromkeys(str(cause["reason"]) for cause in causes if cause.get("reason")))
    words = quoted(endpoint, reasons or (error if isinstance(error, str) else ""))
    said = words or f"HTTP {status}"
    server = endpoint.address

    def refused(message: str) -> RefusedError:
        return RefusedError(message, status, kinds)

    # A full disk comes as a 429 too, and a write block as a 403.
    if "disk usage exceeded" in reasons or "No space left on device" in reasons:
        return refused(FULL_DISK)
    if "FORBIDDEN/8/" in reasons:
        return refused(WRITES_BLOCKED)
    if "cluster_block_exception" in kinds and status != 503:
        return refused(f"{server} blocks this ({said}). Ask the cluster's operator to lift the block.")
    if status in (401, 403) and endpoint.signer and not causes:
        return refused(
            f"{server} refused the signed request ({said}). Check --aws-region, the AWS credentials, "
            "and that the domain's access policy allows them."
        )
    if status == 403 and "es:ESHttp" in said:
        return refused(f"{server} wants signed requests ({said}). Give --aws-region the domain's region.")
    if status == 401:
        cause = "did not accept the credentials" if endpoint.secrets else "asks for credentials"
        return refused(
            f"{server} {cause}. Give an API key in TRUNGLAP_API_KEY or --api-key-file, "
            "or --username with a password in TRUNGLAP_PASSWORD or --password-file."
        )
    if status == 403 or "security_exception" in kinds:
        return refused(f"{server} denied access ({said}). Grant the privileges listed in docs/cluster.md.")
    if status == 413:
        return refused(f"Too large for {server}. Raise its http.max_content_length, or its proxy's limit.")
    if "index_not_found_exception" in kinds:
        return MissingIndexError(f"An index vanished from {server} ({said}). Run this again.", status, kinds)
    if "index_closed_exception" in kinds:
        return refused(f"The index is closed on {server}. Ask the cluster's operator to open it.")
    if kinds & _SHARD_AWAY_KINDS or (status == 503 and "search_phase_execution_exception" in kinds):
        return shard_missing(endpoint)
    if status in _BUSY_STATUSES or kinds & _BUSY_KINDS:
        return BusyError(f"{server} stayed busy or down ({said}). Try again later, or raise --retries.")
    if not causes:
        return refused(not_a_cluster(endpoint, status, words))
    return refused(f"{server} refused the request ({said}).")


def shard_missing(endpoint: Endpoint) -> PassingError:
    return PassingError(
        f"Part of the index is unavailable on {endpoint.address}, so an answer would be incomplete. "
        "Bring back the node that holds the missing shard, then run this again."
    )


def not_a_cluster(endpoint: Endpoint, status: int, words: str = "") -> str:
    said = f"HTTP {status}: {words}" if words else f"HTTP {status}"
    return (
        f"{endpoint.address} does not answer as Elasticsearch or OpenSearch does ({said}). "
        "Check the scheme, port and path in --store."
    )


def connection_failure(endpoint: Endpoint, error: TransportError) -> StoreError:
    server = endpoint.address
    if isinstance(error, ConnectionTimeout):
        return NoAnswerError(f"{server} did not answer in time. Check that it is up, or raise --timeout.")
    said = str(error.message)
    if isinstance(error, TlsError) and "EOF" not in said:
        return StoreError(
            _tls_advice(server, said) or f"TLS with {server} failed ({quoted(endpoint, said)})."
        )
    hint = "it is not https://" if server.startswith("http://") else "it needs no --client-cert"
    return NoAnswerError(f"Cannot reach {server}. Check --store, that the server is up, and that {hint}.")


def _tls_advice(server: str, said: str) -> str | None:
    if "ingerprint" in said:
        return f"No certificate of {server} has that fingerprint. Check --cert-fingerprint."
    if "mismatch" in said or "doesn't match" in said:
        return f"The certificate of {server} is for another name. Use that name in --store."
    if "has expired" in said:
        return f"The certificate of {server} has expired. Ask the cluster's operator to renew it."
    if "CERTIFICATE_VERIFY_FAILED" in said:
        return (
            f"The certificate of {server} is not from a trusted authority. "
            "Give its authority's certificate with --ca-cert, or pin it with --cert-fingerprint."
        )
    if "ALERT" in said and ("CERTIFICATE" in said or "UNKNOWN_CA" in said):
        return f"{server} wants a client certificate that it trusts. Give --client-cert and --client-key."
    if "WRONG_VERSION_NUMBER" in said or "record layer failure" in said:
        return f"{server} does not speak TLS. Try http:// in --store."
    return None


def _causes(error: Any) -> Iterator[dict[str, Any]]:
    if isinstance(error, dict):
        yield error
        for cause in (error.get("caused_by"), *error.get("root_cause", ())):
            yield from _causes(cause)


def quoted(endpoint: Endpoint, said: str) -> str:
    """A server's words as one short line, with no secret and nothing that a terminal would obey."""
    for secret in endpoint.secrets:
        said = said.replace(secret, "***")
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in said).split())
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"
