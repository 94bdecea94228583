"""Reading a two-label linear-chain model from a CRFsuite file."""

import struct

import numpy as np

from indexer.analysis.arrays import Floats

_FEATURE = np.dtype([("kind", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])
_TRANSITION = 1


def read_crfsuite(model: bytes) -> tuple[dict[str, float], Floats]:
    """How far each attribute favours label 1 over label 0, and `transitions[from, to]`."""
    features_at, _, attributes_at = struct.unpack_from("<3I", model, 28)
    (count,) = struct.unpack_from("<I", model, features_at + 8)
    features = np.frombuffer(model, _FEATURE, count, features_at + 12)
    moves, states = features[features["kind"] == _TRANSITION], features[features["kind"] != _TRANSITION]
    transitions = np.zeros((2, 2))
    transitions[moves["source"], moves["label"]] = moves["weight"]
    names = _strings(model, attributes_at)
    signed = np.where(states["label"] == 1, states["weight"], -states["weight"])
    leanings = np.bincount(states["source"], signed, len(names))
    return dict(zip(names, leanings.tolist(), strict=True)), transitions


def _strings(model: bytes, table_at: int) -> list[str]:
    count, index_at = struct.unpack_from("<2I", model, table_at + 16)
    strings = []
    for offset in struct.unpack_from(f"<{count}I", model, table_at + index_at):
        (size,) = struct.unpack_from("<I", model, table_at + offset + 4)
        start = table_at + offset + 8
        strings.append(model[start : start + size - 1].decode())
    return strings
