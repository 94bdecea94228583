"""The `trunglap` command. Slow libraries are imported inside the commands, so that `--help` is quick."""

from indexer.cli.app import app


def main() -> None:
    app(prog_name="trunglap")
