"""Finding the installed model, and keeping its tables in the user's cache."""

import contextlib
import hashlib
import importlib.metadata
import importlib.util
import logging
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.compiling.machine_code import cache_folder
from indexer.drafts import drafted

_MODEL = "pipeline/word_tokenize/models/ws_crf_vlsp2013_20230727"
_MODEL_FILES = ("models.bin", "features.bin", "dictionary.bin")
_KNOWN_CHECKSUM = "74407a64f376c320b2247f49c1dbf28fbab3dae6b97d7e3b11bf311a4f3ef7f4"
_LAYOUT = 4  # raise it when `build_tables` or the hashes change

Tables = dict[str, NDArray[Any]]


def unknown_model() -> str:
    """A name for the installed model, or nothing if it is the known one."""
    checksum = _checksum(_model_folder())
    if checksum == _KNOWN_CHECKSUM:
        return ""
    return checksum[:8] if checksum else f"underthesea-{importlib.metadata.version('underthesea')}"


@cache
def load_tables() -> Tables | None:
    """The tables of the installed model, or None if it is not the model that they can express."""
    if unknown_model():
        logging.getLogger(__name__).warning(
            "This underthesea has a segmentation model that trunglap does not know, so its own, far slower "
            "word_tokenize is used. Install underthesea==9.5.0 for full speed."
        )
        return None
    path = cache_folder() / f"segmenter-{_KNOWN_CHECKSUM[:16]}-{_LAYOUT}.npz"
    try:
        with path.open("rb") as file:
            return dict(np.load(file))
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        from indexer.analysis.segmentation.model_tables import build_tables

        tables = build_tables(_model_folder())
        with contextlib.suppress(OSError):  # with no cache, each start is a second slower
            _save(tables, path)
        return tables


@cache
def _model_folder() -> Path:
    spec = importlib.util.find_spec("underthesea")  # importing it would take most of a second
    return Path(spec.origin).parent / _MODEL if spec and spec.origin else Path(_MODEL)


@cache
def _checksum(folder: Path) -> str | None:
    try:
        return hashlib.sha256(b"".join((folder / name).read_bytes() for name in _MODEL_FILES)).hexdigest()
    except OSError:
        return None


def _save(tables: Tables, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafted(path, durable=False) as draft, draft.open("wb") as file:  # a damaged cache is made again
        np.savez(file, allow_pickle=False, **tables)
