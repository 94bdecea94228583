"""Field values made fit to store: JSON types, finite numbers and well-formed Unicode."""

import base64
import datetime
import math
import numbers
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from indexer.errors import Unreadable
from indexer.readers import limits


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, such as half an emoji cut off by a crawler."""
    try:
        if not text.isascii():
            text.encode("utf-16")
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def too_deep() -> Unreadable:
    return Unreadable(f"values are nested over the limit of {limits.NESTING} levels; flatten the record")


def json_safe(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return well_formed(value)
    if value is None or isinstance(value, int):
        return value
    if depth > limits.NESTING:
        raise too_deep()
    if isinstance(value, Mapping):
        return {json_safe(str(key)): json_safe(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple) or (hasattr(value, "ndim") and value.ndim):  # a NumPy array
        return [json_safe(inner, depth + 1) for inner in value]
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat() if value == value else None  # pandas' NaT is not equal to itself
    if hasattr(value, "dtype") and value.dtype == bool:
        return bool(value)
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
        return base64.b64encode(value).decode()
    return None if type(value).__name__ == "NAType" else well_formed(str(value))  # that is pandas' NA


def as_text(value: Any, field: str) -> str:
    """A text or a title. A list of strings is taken for paragraphs."""
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
        raise Unreadable(f"'{field}' holds bytes that are not UTF-8 text; make it a string")
    value = json_safe(value)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n".join(value)
    if isinstance(value, dict):
        inner = ", ".join(f"{field}.{key}" for key in value) or "none"
        raise Unreadable(f"'{field}' holds an object, not text; name a field inside it ({inner})")
    if not isinstance(value, str | None):
        raise Unreadable(f"'{field}' holds a {_KINDS[type(value)]}, not text; make it a string")
    return value or ""


def as_part(value: Any, field: str) -> str:
    """One of several text fields, which may be a number, or a list with numbers, as options are."""
    if isinstance(value := json_safe(value), list):
        return "\n".join(as_label(one, field) for one in value)
    return as_label(value, field)


def as_label(value: Any, field: str) -> str:
    """An id or a title, which may have been saved as a number: 12 and 12.0 are both `12`."""
    if isinstance(value, str):
        return well_formed(value)
    value = json_safe(value)
    if isinstance(value, dict) and len(value) == 1:  # MongoDB's {"$oid": ...}, WordPress's {"rendered": ...}
        (value,) = value.values()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if type(value) in (int, float) else as_text(value, field)


_KINDS = {bool: "boolean", int: "number", float: "number", list: "list"}
