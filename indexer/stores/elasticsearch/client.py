"""Requests that outlast passing faults: bounded retries, and batches that resend only what failed."""

import json
import random
from collections import deque
from collections.abc import Callable, Sequence
from time import sleep
from typing import Any, NamedTuple, TypeVar

from elastic_transport import TransportError

from indexer.errors import StoreError
from indexer.stores.elasticsearch.endpoint import endpoint_of
from indexer.stores.elasticsearch.failures import (
    BusyError,
    NoAnswerError,
    PassingError,
    RefusedError,
    connection_failure,
    error_in,
    failure_of,
    not_a_cluster,
    shard_missing,
)
from indexer.stores.location import Location

Json = dict[str, Any]
T = TypeVar("T")

# Eight retries wait 0.5 + 1 + 2 + 4 + 8 + 16 + 30 + 30 s, long enough for a node to restart.
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0
_RETRIES_AT_FIRST_CONTACT = 2
"""An address that has never answered is more likely wrong than restarting."""
_REQUEST_BYTES = 8 * 2**20
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encode(value: Any) -> bytes:
    return _ENCODER.encode(value).encode()


class BatchApi(NamedTuple):
    """The envelope of an API that takes many items and answers each."""

    content_type: str
    pack: Callable[[list[bytes]], bytes]
    unpack: Callable[[Json], list[Json]]


BULK = BatchApi(
    "application/x-ndjson", b"".join, lambda body: [item.popitem()[1] for item in body.get("items", ())]
)
MSEARCH = BatchApi("application/x-ndjson", b"".join, lambda body: body.get("responses", []))
MGET = BatchApi("application/json", lambda ids: b'{"ids":[%b]}' % b",".join(ids), lambda b: b.get("docs", []))


class Client:
    """Raises `StoreError` for whatever does not pass."""

    def __init__(self, location: Location) -> None:
        self.endpoint = endpoint_of(location)
        self._connection = location.connection
        self._request_bytes = _REQUEST_BYTES
        self._has_answered = False

    def request(self, method: str, path: str, body: Json | None = None) -> Json:
        return self.retrying(lambda: self.request_once(method, path, None if body is None else encode(body)))

    def retrying(self, attempt: Callable[[], T], on: type[PassingError] = PassingError) -> T:
        failures = 0
        while True:
            try:
                return attempt()
            except on as error:
                failures += 1
                self._wait_or_raise(error, failures)

    def request_once(
        self, method: str, path: str, body: bytes | None = None, content_type: str = "application/json"
    ) -> Json:
        headers = self.endpoint.headers | ({"content-type": content_type} if body else {})
        if self.endpoint.signer:
            path, headers = self.endpoint.signer.signed(method, path, headers, body)
        try:
            meta, raw = self.endpoint.transport.perform_request(
                method,
                path,
                body=body,
                headers=headers,
                request_timeout=self._connection.timeout,
                max_retries=0,
                retry_on_status=(),
            )
        except TransportError as error:
            raise connection_failure(self.endpoint, error) from None
        self._has_answered = True
        answer = _decode(raw)
        if meta.status >= 300:
            raise failure_of(self.endpoint, meta.status, error_in(answer or {}))
        if answer is None:
            raise StoreError(not_a_cluster(self.endpoint, meta.status))
        return answer

    def batch(self, api: BatchApi, path: str, items: Sequence[bytes]) -> list[Json | RefusedError]:
        """Each item's answer, or the reason why the server will never take it."""
        settled: dict[int, Json | RefusedError] = {}
        waiting = deque(range(len(items)))
        limit, failures = self._request_bytes, 0
        while waiting:
            part, size = _take(waiting, items, limit)
            outcomes = self._send(api, path, [items[position] for position in part])
            if len(part) > 1 and isinstance(outcomes[0], RefusedError) and outcomes[0].status == 413:
                limit = self._request_bytes = size // 2
                waiting.extendleft(reversed(part))
                continue
            passing: dict[int, PassingError] = {}
            for position, outcome in zip(part, outcomes, strict=True):
                if isinstance(outcome, PassingError):
                    passing[position] = outcome
                else:
                    settled[position] = outcome
            if len(passing) < len(part):
                failures = 0
            elif failures and isinstance(outcomes[0], BusyError):
                limit = size // 2  # A request can be too much for a server's memory however long we wait.
            if passing:
                failures += 1
                self._wait_or_raise(next(iter(passing.values())), failures)
                waiting.extendleft(reversed(passing))
        return [settled[position] for position in range(len(items))]

    def answers(self, api: BatchApi, path: str, items: Sequence[bytes]) -> list[Json]:
        """As `batch`, where every item must succeed."""
        answers = []
        for outcome in self.batch(api, path, items):
            if isinstance(outcome, RefusedError):
                raise outcome
            answers.append(outcome)
        return answers

    def close(self) -> None:
        self.endpoint.transport.close()

    def _send(self, api: BatchApi, path: str, items: list[bytes]) -> list[Json | RefusedError | PassingError]:
        try:
            answers = api.unpack(self.request_once("POST", path, api.pack(items), api.content_type))
        except (PassingError, RefusedError) as error:
            if isinstance(error, RefusedError) and error.status != 413:
                raise
            return [error] * len(items)
        if len(answers) != len(items):
            raise StoreError(not_a_cluster(self.endpoint, 200))
        return [self._outcome_of(answer) for answer in answers]

    def _outcome_of(self, answer: Json) -> Json | RefusedError | PassingError:
        if "error" in answer:
            return failure_of(self.endpoint, answer.get("status", 500), answer["error"])
        return shard_missing(self.endpoint) if is_partial(answer) else answer

    def _wait_or_raise(self, error: PassingError, failures: int) -> None:
        retries = self._connection.retries
        if isinstance(error, NoAnswerError):
            other_nodes = len(self.endpoint.transport.node_pool) - 1
            if failures <= other_nodes:
                return
            retries = retries if self._has_answered else min(retries, _RETRIES_AT_FIRST_CONTACT)
            failures -= other_nodes
        if failures > retries:
            raise error
        sleep(min(_FIRST_WAIT * 2 ** min(failures - 1, 10), _LONGEST_WAIT) * random.uniform(0.8, 1.2))


def is_partial(search_answer: Json) -> bool:
    """A lost shard can give a 200 that counts no failures, so the successes are counted instead."""
    shards = search_answer.get("_shards")
    return bool(search_answer.get("timed_out") or (shards and shards["successful"] < shards["total"]))


def _take(waiting: deque[int], items: Sequence[bytes], limit: int) -> tuple[list[int], int]:
    """The next positions whose items fit the limit, at least one, and their size."""
    part = [waiting.popleft()]
    size = len(items[part[0]])
    while waiting and size + len(items[waiting[0]]) <= limit:
        size += len(items[waiting[0]])
        part.append(waiting.popleft())
    return part, size


def _decode(raw: bytes) -> Json | None:
    try:
        answer = json.loads(raw)
    except ValueError:
        return None
    return answer if isinstance(answer, dict) else None
