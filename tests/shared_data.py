"""Real text that the project does not ship."""

import json
import lzma
import os
from itertools import islice
from pathlib import Path

import pytest

DATA = Path(os.environ.get("TRUNGLAP_DATA", Path(__file__).parents[2] / "shared" / "data"))


def data_file(name):
    """The path of a real sample. Without the data folder the test skips; with it, a missing file fails."""
    if not DATA.is_dir():
        pytest.skip(f"there is no {DATA}; set TRUNGLAP_DATA to the folder of real data")
    if not (DATA / name).exists():
        pytest.fail(f"{name} is not in {DATA}; docs/data.md says what it holds")
    return DATA / name


def data_rows(name, stop=None, step=1):
    path = data_file(name)
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in islice(lines, 0, stop, step)]
