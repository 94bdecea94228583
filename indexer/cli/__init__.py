"""The `trunglap` command. Slow libraries are imported inside the commands, so that `--help` is quick."""

from indexer.cli.app import app
from indexer.pipeline.parallel import collect_rarely


def main() -> None:
    collect_rarely()
    app(prog_name="trunglap")
