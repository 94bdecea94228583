"""Worker processes where the system has few tools."""

import os
import subprocess
import sys

import pytest

SLIM = """
import os, sys
sys.modules["psutil"] = None
from indexer.errors import TrunglapError
from indexer.pipeline.parallel import in_order

try:
    print(sum(result for _, result in in_order({job}, range(-9, 1), 2)))
except TrunglapError as error:
    print(error)
"""


@pytest.mark.parametrize(("job", "said"), [("abs", "45"), ("os._exit", "A worker was killed")])
def test_workers_end_with_neither_pgrep_nor_psutil(tmp_path, job, said):
    command = [sys.executable, "-c", SLIM.format(job=job)]
    ran = subprocess.run(
        command, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True, text=True, timeout=120
    )
    assert (ran.stdout[: len(said)], ran.stderr, ran.returncode) == (said, "", 0)
