"""A real Dask scheduler and two workers, which listen on loopback only and have no dashboard."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import distributed


@contextmanager
def loopback_cluster(folder, threads):
    """Its address, and its processes: the workers, and then the scheduler."""
    (listing := folder / "scheduler.json").unlink(missing_ok=True)
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", listing]
            process = stack.enter_context(subprocess.Popen(command, cwd="/", stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        options = ("--nthreads", str(threads), "--no-nanny", "--local-directory", folder)
        workers = [start("worker", *options) for _ in range(2)]
        with distributed.Client(scheduler_file=str(listing), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, [*workers, scheduler]
