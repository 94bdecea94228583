"""How documents and state lie in the index.

Both share one index, so that one alias swap moves them together. Only documents have a `key`, and only
state has a `state_key`. A lease, or a part of a long value, has neither.
"""

import base64
import hashlib
from typing import NamedTuple

from indexer.document import details_of, from_details
from indexer.metadata import date_keys_of, terms_of
from indexer.stores.elasticsearch.client import Json, encode
from indexer.stores.protocol import TOKEN_FIELDS, Entry, Hit, Stored

STORED_FIELDS = ("id", "title", "text", "details", "content_hash", "cluster")
_RESERVED = "#"
_LONGEST_ID_BYTES = 512


class Mark(NamedTuple):
    """What a version of a document says of its vectors."""

    id: str
    content_hash: str
    encoded: str | None = None
    """The token of the index that holds them."""
    sentences: int = 0


def key_of(id: str) -> str:
    """A document's `_id`: its own id where the server can take that, and else a hash."""
    encoded = id.encode(errors="surrogatepass")
    if 0 < len(encoded) <= _LONGEST_ID_BYTES and id.isprintable() and not id.startswith(_RESERVED):
        return id
    return _RESERVED + hashlib.sha256(encoded).hexdigest()


def is_hashed(key: str) -> bool:
    return key.startswith(_RESERVED)


def lease_id(name: str) -> str:
    return f"{_RESERVED}lease:{name}"


def entry_action(entry: Entry, format: int, mark: Mark | None = None) -> bytes:
    """`mark` is that of the version that it replaces. The same content keeps its vectors."""
    key, document = key_of(entry.id), entry.document
    source: Json = {
        "key": key,
        "id": entry.id,
        "title": document.title,
        "text": document.text,
        "details": details_of(document),
        "content_hash": entry.content_hash,
        "cluster": entry.cluster,
        **entry.tokens,
    }
    if format > 1:
        source["profile"] = base64.b64encode(entry.profile).decode() or None
        if document.metadata:
            source |= {"metadata": terms_of(document.metadata), "dates": date_keys_of(document.metadata)}
    if mark and mark.encoded and mark.content_hash == entry.content_hash:
        source |= mark._asdict()
    return index_action(key, source)


def delete_action(id: str) -> bytes:
    return removal_action(key_of(id))


def removal_action(key: str) -> bytes:
    return _delete_action({"_id": key})


def update_action(current: Json, fields: Json) -> bytes:
    return b"%b\n%b\n" % (encode({"update": _only_if(current)}), encode({"doc": fields}))


def claim_action(id: str, token: str, current: Json | None) -> bytes:
    """Writes a lease over the `current` one, or with None where there is none."""
    action = {"index": _only_if(current)} if current else {"create": {"_id": id}}
    return b"%b\n%b\n" % (encode(action), encode({"state": token}))


def release_action(current: Json) -> bytes:
    return _delete_action(_only_if(current))


def hit_of(id: str, fields: Json, format: int) -> Hit:
    # OpenSearch leaves out the padding.
    profile = base64.b64decode(fields.get("profile", [""])[0] + "==") if format > 1 else None
    return Hit(id, fields.get("cluster", [None])[0], profile)


def stored_of(source: Json) -> Stored:
    document = from_details(source["id"], source["text"], source["title"], source["details"])
    return Stored(source["id"], document, source.get("cluster"), revision=source["content_hash"])


def entry_of(source: Json) -> Entry:
    stored, tokens = stored_of(source), {field: source.get(field, "") for field in TOKEN_FIELDS}
    profile = base64.b64decode(source.get("profile") or "")
    return Entry(stored.id, stored.document, stored.revision, tokens, stored.cluster, profile)


def index_action(key: str, source: Json) -> bytes:
    return b'{"index":{"_id":%b}}\n%b\n' % (encode(key), encode(source))


def _delete_action(target: Json) -> bytes:
    return b'{"delete":%b}\n' % encode(target)


def _only_if(current: Json) -> Json:
    """The target of an action that takes effect only if the document is still the `current` one."""
    return {
        "_id": current["_id"],
        "if_seq_no": current["_seq_no"],
        "if_primary_term": current["_primary_term"],
    }
