"""underthesea's segmentation model, rearranged into arrays.

The model's attributes look like `T[-1,0].lower=hà nội`: a window of up to three tokens near the one being
labelled, a view of it, and a value. Every weight here is the leaning towards "continues the word".
"""

import pickle
import re
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats
from indexer.analysis.hashing import hash_phrase
from indexer.analysis.key_table import KeyTable

REACH = 2
"""A window begins and ends no further than this from the token being labelled."""
WIDTH = 2 * REACH + 1

Weighed = dict[Any, list[float]]

_ATTRIBUTE = re.compile(r"T\[(-?\d)(?:,(-?\d))?\](?:\.(\w+))?=(.*)", re.DOTALL)
_FEATURE = np.dtype([("kind", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])
_TRANSITION = 1


def build_tables(folder: Path) -> dict[str, NDArray[Any]]:
    """A row's WIDTH weights are for a window that begins -REACH to REACH away. False is in the bias."""
    leanings, transitions = read_crfsuite((folder / "models.bin").read_bytes())
    # Safe to unpickle: the caller has checked the file's checksum.
    dictionary: set[str] = pickle.loads((folder / "dictionary.bin").read_bytes())
    phrases: dict[str, Weighed] = {view: defaultdict(lambda: [0.0] * WIDTH) for view in ("cased", "lower")}
    tests = {view: np.zeros((3, WIDTH)) for view in ("isdigit", "istitle", "is_in_dict")}
    edges = {"BOS": np.zeros(REACH), "EOS": np.zeros(REACH)}
    bias = 0.0
    for attribute, leaning in leanings.items():
        found = _ATTRIBUTE.fullmatch(attribute)
        assert found, attribute
        first, last, view, value = int(found[1]), int(found[2] or found[1]), found[3] or "cased", found[4]
        if value in edges:  # the window hangs over the text's edge, where the tests read False
            overhang = -first if value == "BOS" else last
            edges[value][:overhang] += leaning - leanings.get(attribute[:-3] + "False", 0.0)
        elif view in phrases:
            phrases[view][value][first + REACH] += leaning
        else:
            tests[view][last - first, first + REACH] += leaning if value == "True" else -leaning
            bias += leaning if value == "False" else 0.0

    listed = sorted(word for word in dictionary if word.count(" ") < 3)
    for word in listed:
        phrases["lower"][word] = (phrases["lower"][word] + tests["is_in_dict"][word.count(" ")]).tolist()
    # By how many tokens in a row are titled, and then the same for a token of digits.
    by_run = np.vstack((np.zeros(WIDTH), np.cumsum(tests["istitle"], axis=0)))
    shapes = np.vstack((by_run, by_run + tests["isdigit"][0])).astype(np.float32).ravel()
    tables = {"bias": np.array(bias), "transitions": transitions.ravel(), "shapes": shapes, **edges}
    return tables | _phrase_tables(phrases["cased"], phrases["lower"])


def _phrase_tables(cased: Weighed, lower: Weighed) -> dict[str, NDArray[Any]]:
    """Most windows are typed in lower case, so one table has both views, and one lookup does for them."""
    # A window is sought only after a shorter one is found in lower case.
    lowered = [phrase.lower() for phrase in cased]
    shorter = [phrase.rpartition(" ")[0] for phrase in (*lowered, *lower) if phrase.count(" ") == 2]
    listed = list(dict.fromkeys([*cased, *lower, *lowered, *shorter]))
    table = KeyTable.of(np.array([hash_phrase(phrase.split(" ")) for phrase in listed], np.uint64))
    as_typed, in_lower = (
        np.array([view.get(phrase, [0.0] * WIDTH) for phrase in (None, *listed)]) for view in (cased, lower)
    )
    weights = np.hstack((as_typed + in_lower, in_lower)).astype(np.float32).ravel()
    return {"slots": table.slots, "keys": table.keys, "weights": weights}


def read_crfsuite(model: bytes) -> tuple[dict[str, float], Floats]:
    """A two-label model: how far each attribute favours label 1 over 0, and `transitions[from, to]`."""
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
