"""The `trunglap` command. Slow libraries are imported inside the commands, so that `--help` is quick."""

import gc

from indexer.cli.app import app

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # at the default, collecting takes a twentieth of a start or a run


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    app(prog_name="trunglap")
