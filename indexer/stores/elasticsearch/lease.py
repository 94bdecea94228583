"""A lock between processes that share only the server: a document that its holder keeps rewriting."""

import random
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from indexer.errors import StoreError, TrunglapError
from indexer.stores.elasticsearch import records
from indexer.stores.elasticsearch.client import Json
from indexer.stores.protocol import lease_is_held

EXPIRY_SECONDS = 10.0
"""A lease that is not renewed for this long is taken over. Each process times that by its own clock."""
_RENEWALS = 5  # in that time
_POLL_SECONDS = 0.01


class Lease:
    """`write` sends one bulk action, and gives None on a conflict. `read` gives a document, or None."""

    def __init__(
        self, name: str, write: Callable[[bytes], Json | None], read: Callable[[str], Json | None]
    ) -> None:
        self._name, self._write, self._read = name, write, read
        self._id, self._token = records.lease_id(name), uuid.uuid4().hex
        self._held: Json | None = None  # the server's answer to our last write of it
        self._renewed_at = 0.0
        self._renewing = threading.Lock()

    @contextmanager
    def held(self, *, queue: bool) -> Iterator[bool]:
        """Yields whether it was taken from a holder who had died. Without `queue`, a live one is an error."""
        was_abandoned, ended = self._acquire(queue), threading.Event()
        try:
            threading.Thread(target=self._keep_until, args=(ended,), daemon=True).start()
            yield was_abandoned
        finally:
            ended.set()
            with self._renewing, suppress(TrunglapError):  # it then expires
                if self._held:
                    self._write(records.release_action(self._held))
                self._held = None

    def confirm(self) -> None:
        """Call this before a write that relies on the lease, which a stalled process may have lost."""
        with self._renewing:
            is_fresh = time.monotonic() < self._renewed_at + EXPIRY_SECONDS / 2
            if self._held and not is_fresh and not self._renew():
                raise StoreError(
                    f"This {self._name} stalled for so long that another took its turn. Run it again."
                )

    def _acquire(self, queue: bool) -> bool:
        seen, since = None, 0.0
        while not self._claim(None):
            while current := self._read(self._id):
                if current["_source"]["state"] == self._token:  # an answer was lost, and the write sent twice
                    self._held, self._renewed_at = current, time.monotonic()
                    return False
                if current["_seq_no"] != seen:
                    if seen is not None and not queue:
                        raise lease_is_held(self._name)
                    seen, since = current["_seq_no"], time.monotonic()
                elif time.monotonic() > since + EXPIRY_SECONDS and self._claim(current):
                    return True
                time.sleep(min(_POLL_SECONDS + (time.monotonic() - since) / 4, 0.5) * random.random())
        return False

    def _claim(self, current: Json | None) -> bool:
        began = time.monotonic()
        if written := self._write(records.claim_action(self._id, self._token, current)):
            self._held, self._renewed_at = written, began
        return written is not None

    def _renew(self) -> bool:
        if self._claim(self._held):
            return True
        current = self._read(self._id)
        return bool(current and current["_source"]["state"] == self._token and self._claim(current))

    def _keep_until(self, ended: threading.Event) -> None:
        while not ended.wait(EXPIRY_SECONDS / _RENEWALS):
            with self._renewing, suppress(TrunglapError):
                if self._held:
                    self._renew()
