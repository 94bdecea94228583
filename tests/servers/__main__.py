"""Run one server in the foreground and print its URL. Ctrl-C stops it and deletes its data."""

import argparse
import contextlib
import signal

from tests.servers import NEWEST, OLDER, running

parser = argparse.ArgumentParser(prog="python -m tests.servers", description=__doc__)
parser.add_argument("name", help=", ".join([*NEWEST, *NEWEST.values(), *OLDER]))
parser.add_argument("--heap", default="1g")
arguments = parser.parse_args()

signal.signal(signal.SIGTERM, signal.default_int_handler)
with contextlib.suppress(KeyboardInterrupt), running(arguments.name, heap=arguments.heap) as url:
    print(url, flush=True)
    signal.pause()
