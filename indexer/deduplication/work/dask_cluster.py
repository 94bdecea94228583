"""A Dask cluster to submit tasks to. Dask places the tasks, and runs again those of a worker that died."""

import logging
import os
import pickle
import re
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from indexer.deduplication.work.folder import Place
from indexer.errors import InputError, TrunglapError

_CONNECT_SECONDS = 15
_OTHER_VERSION = "The Dask workers do not all have this version of trunglap. Install it where they run."


class DaskWorkers:
    """The threads of a cluster, which may come and go."""

    need_starting = need_help = False

    def __init__(self, client: Any, probe: Place, job: Callable[[Any], Any]) -> None:
        self._client, self._probe, self._job = client, probe, job

    def count(self) -> int:
        return max(int(sum(self._client.nthreads().values())), 1)

    def submit(self, batch: Any) -> Any:
        """Dask sees only bytes. A worker that failed to unpickle a task would leave, and the run hang."""

        def stage(pickled: bytes) -> Any:  # being local, it is sent by value, and needs no trunglap
            return pickle.loads(pickled)()

        checked = partial(_run_checked, self._probe, self._probe.keyed("version"), self._job, batch)
        return self._client.submit(stage, pickle.dumps(checked), pure=False)


@contextmanager
def dask_cluster(address: str, folder: Place, job: Callable[[Any], Any]) -> Iterator[DaskWorkers]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'trunglap[corpus]'") from None
    if not re.fullmatch(r"(\w+://)?[^/\s]+:\d{1,5}/?", address):
        raise InputError(f"{address!r} is not a scheduler's address. Give one such as tcp://127.0.0.1:8786.")
    connect: Any = distributed.Client
    try:
        client = connect(address.rstrip("/"), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise TrunglapError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from None
    with closing(client), _probe_in(folder) as probe:
        try:
            if not client.nthreads():
                logging.getLogger(__name__).warning("%s has no workers yet; waiting for one", address)
                client.wait_for_workers(1)
            _check_workers(client, probe)
            # Not `get_executor`: its futures never end if the scheduler does.
            yield DaskWorkers(client, probe, job)
        except distributed.KilledWorker:
            raise TrunglapError(
                "Several Dask workers died on one task, perhaps for want of memory. Give each more."
            ) from None
        except Exception as error:
            if isinstance(error, ImportError) and (error.name or "").split(".")[0] == "indexer":
                raise InputError(_OTHER_VERSION) from None
            # A lost scheduler shows as any of several errors, by what the client was doing at the time.
            lost = (CancelledError, distributed.comm.core.CommClosedError)
            if client.status == "running" and not isinstance(error, lost):
                raise
            raise TrunglapError(
                f"The Dask scheduler at {address} is gone. Start it, and run the same command again."
            ) from None


@contextmanager
def _probe_in(folder: Place) -> Iterator[Place]:
    """A file that only those who share the folder can see."""
    for stale in folder.path.glob("probe.*"):
        stale.unlink()
    probe = folder / f"probe.{uuid.uuid4().hex}"
    probe.save(None)
    try:
        yield probe
    finally:
        probe.path.unlink(missing_ok=True)


def _check_workers(client: Any, probe: Place) -> None:
    """A worker of another version would give other results, and one with its own disk none."""
    seen = client.run(os.access, str(probe.path), os.W_OK, on_error="ignore")
    for worker in sorted(worker for worker, is_shared in seen.items() if not is_shared):
        raise _not_shared(f"The Dask worker {worker}", probe)
    try:
        names = client.run(Place.keyed, probe, "version", on_error="return")
    except ImportError:
        raise InputError(_OTHER_VERSION) from None
    # One that has just died is no fault: Dask gives its tasks to the others.
    if any(name != probe.keyed("version") for name in names.values() if not isinstance(name, OSError)):
        raise InputError(_OTHER_VERSION)


def _run_checked(probe: Place, version: Place, job: Callable[[Any], Any], batch: Any) -> Any:
    """Each task checks again, as a worker may join during the run."""
    if probe.keyed("version") != version:
        raise InputError(_OTHER_VERSION)
    if not os.access(probe.path, os.W_OK):
        raise _not_shared("A Dask worker that joined the run", probe)
    return job(batch)


def _not_shared(worker: str, probe: Place) -> InputError:
    return InputError(
        f"{worker} cannot write in {probe.path.parent}. "
        "Give --work-dir a folder that every worker has under that path."
    )
