"""Fuzzes the readers of JSON and of tables, with atheris, which is installed apart.

python -m tests.readers.records.fuzz json|table FOLDER -max_total_time=600
"""

import logging
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["indexer.readers"]):
    from tests.readers.records.invariants import SEEDS, check

if __name__ == "__main__":
    logging.disable()
    kind, folder = sys.argv.pop(1), Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for number, seed in enumerate(SEEDS[kind]):
        (folder / f"seed-{number}").write_bytes(b"\0" + seed)
    atheris.Setup(sys.argv, lambda content: check(kind, content))
    atheris.Fuzz()
