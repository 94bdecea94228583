"""The `trunglap` command. Slow libraries are imported inside the commands, so that `--help` is quick."""

import gc

from indexer.pipeline.parallel import collect_rarely


def main() -> None:
    collect_rarely()  # before the imports, which make most of a short run's objects
    from indexer.cli.app import app

    try:
        app(prog_name="trunglap")
    finally:
        gc.freeze()  # all is closed by now, and a last collection would take a twentieth of a short run
