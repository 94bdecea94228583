"""How documents and state lie in the index.

Both share one index, so that one alias swap moves them together. Only documents have a `key`, and only
state has a `state_key`.
"""

import hashlib
import json
from typing import Any

from indexer.document import details_of, from_details
from indexer.stores.elasticsearch.client import Json, encode
from indexer.stores.protocol import Entry, Stored

STORED_FIELDS = ("id", "title", "text", "details", "content_hash", "cluster")
_RESERVED = "#"
_LONGEST_ID_BYTES = 512


def key_of(id: str) -> str:
    """A document's `_id`: its own id where the server can take that, and else a hash."""
    encoded = id.encode(errors="surrogatepass")
    if 0 < len(encoded) <= _LONGEST_ID_BYTES and id.isprintable() and not id.startswith(_RESERVED):
        return id
    return _RESERVED + hashlib.sha256(encoded).hexdigest()


def is_hashed(key: str) -> bool:
    return key.startswith(_RESERVED)


def state_id(state_key: str) -> str:
    return f"{_RESERVED}state:{state_key}"


def entry_action(entry: Entry) -> bytes:
    key, document = key_of(entry.id), entry.document
    source = {
        "key": key,
        "id": entry.id,
        "title": document.title,
        "text": document.text,
        "details": details_of(document),
        "content_hash": entry.content_hash,
        "cluster": entry.cluster,
        **entry.tokens,
    }
    return _index_action(key, source)


def state_action(state_key: str, value: Any) -> bytes:
    return _index_action(state_id(state_key), {"state_key": state_key, "state": json.dumps(value)})


def delete_action(id: str) -> bytes:
    return b'{"delete":{"_id":%b}}\n' % encode(key_of(id))


def label_action(current: Json, label: str) -> bytes:
    """Takes effect only if the document is still the `current` one."""
    target = {
        "_id": current["_id"],
        "if_seq_no": current["_seq_no"],
        "if_primary_term": current["_primary_term"],
    }
    return b"%b\n%b\n" % (encode({"update": target}), encode({"doc": {"cluster": label}}))


def stored_of(source: Json) -> Stored:
    document = from_details(source["id"], source["text"], source["title"], source["details"])
    return Stored(source["id"], document, source.get("cluster"), revision=source["content_hash"])


def state_of(source: Json) -> Any:
    return json.loads(source["state"])


def _index_action(key: str, source: Json) -> bytes:
    return b'{"index":{"_id":%b}}\n%b\n' % (encode(key), encode(source))
