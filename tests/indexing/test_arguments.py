"""Arguments of the wrong type are named, before anything is written."""

from pathlib import Path

import numpy as np
import pytest

from indexer import Connection, Index, InputError, Observer
from tests.articles import article, records

MAKING = {
    "store": lambda: Index(3),
    "store of bytes": lambda: Index(b"folder"),
    "store with a null": lambda: Index("a\0b"),
    "name": lambda: Index(name=None),
    "connection": lambda: Index(connection={"timeout": 3}),
    "workers as text": lambda: Index(workers="2"),
    "workers in halves": lambda: Index(workers=2.5),
    "timeout": lambda: Connection(timeout="60"),
    "retries": lambda: Connection(retries=None),
    "shards": lambda: Connection(shards=1.5),
    "insecure": lambda: Connection(insecure="false"),
    "certificate": lambda: Connection(ca_cert=3),
}
USING = {
    "k": lambda index: index.cluster(2.5),
    "k as text": lambda index: index.cluster("2"),
    "seed": lambda index: index.cluster(2, seed="1"),
    "observer": lambda index: index.add([article(1)], observer=print),
    "observer's class": lambda index: index.reindex(observer=Observer),
    "search": lambda index: index.admit(article(1), search={"top": 3}),
    "scoring": lambda index: index.query(article(1), scoring="cosine"),
    "evidence": lambda index: index.groups(evidence=12),
    "id": lambda index: index.get(["d0"]),
    "ids": lambda index: index.delete(None),
    "an id among them": lambda index: index.delete(["d0", ["d1"]]),
}


@pytest.mark.parametrize("wrong", MAKING)
def test_in_making_an_index(wrong):
    with pytest.raises(InputError):
        MAKING[wrong]()


def test_in_using_one(embedded):
    embedded.add(records(3))
    before = embedded.status()
    for use in USING.values():
        with pytest.raises(InputError):
            use(embedded)
    assert embedded.status() == before


def test_a_secret_of_the_wrong_type_is_not_shown():
    with pytest.raises(InputError, match="`password` a string, not bytes") as raised:
        Connection(password=b"sesame")
    assert "sesame" not in str(raised.value)


def test_what_serves_as_the_right_type_is_taken(tmp_path):
    connection = Connection(timeout=5, ca_cert="ca.pem", client_cert=Path("me.pem"))
    with Index(tmp_path, connection=connection, workers=np.int64(1)) as index:
        index.add(records(3))
        assert len(index.cluster(np.int64(2), seed=np.int64(1)).clusters) == 2
