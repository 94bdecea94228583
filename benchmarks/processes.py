"""Timing a whole process, and the memory of it and its workers."""

import contextlib
import subprocess
import threading
import time
from dataclasses import dataclass

import psutil


@dataclass
class Run:
    began: float
    seconds: float
    megabytes: float


def timed(command, output):
    """Runs a command with its stdout in `output`. Memory is the highest sum of resident sets."""
    peak, done = [0], threading.Event()

    def watch():
        while not done.wait(0.25):
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak[0] = max(peak[0], sum(member.memory_info().rss for member in family))

    with output.open("wb") as stdout:
        began = time.time()
        process = psutil.Popen([str(part) for part in command], stdout=stdout, stderr=subprocess.PIPE)
        threading.Thread(target=watch).start()
        _, errors = process.communicate()
        seconds = time.time() - began
        done.set()
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}:\n{errors.decode()}")
    return Run(began, seconds, peak[0] / 1e6)
