"""`import trunglap` and `import indexer` give the same public names."""

import subprocess
import sys
from pathlib import Path

import pytest

import indexer
import trunglap


def test_each_public_name_is_the_same_object():
    starred = {}
    exec("from trunglap import *", starred)
    del starred["__builtins__"]
    assert starred == {name: getattr(indexer, name) for name in indexer.__all__}
    assert dir(trunglap) == dir(indexer)


def test_a_private_module_is_not_given():
    with pytest.raises(AttributeError, match="'trunglap' has no attribute 'errors'"):
        trunglap.errors  # noqa: B018


def test_the_import_loads_nothing_slow():
    script = "import sys, trunglap; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)
