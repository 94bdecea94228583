"""A program that was written against a release keeps working."""

import subprocess
import sys
from pathlib import Path

from tests.interface.record import released


def test_no_released_name_parameter_flag_or_key_is_gone():
    # In a process of its own, as the commands set signal and logging handlers.
    script = "from tests.interface.record import current; print(*current(), sep='\\n')"
    listed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True)
    assert sorted(released() - set(listed.splitlines())) == []
