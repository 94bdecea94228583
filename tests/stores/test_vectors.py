"""Both stores keep sentence vectors alike. The vectors are made by hand."""

import numpy as np
import pytest

from indexer.errors import InputError
from indexer.metadata import Filter, term_of
from indexer.stores.location import Location
from indexer.stores.protocol import Encoded
from tests.servers.admin import call
from tests.stores.entries import ANALYSER, copied, entry, fill

AXES = (100 * np.eye(8)).astype(np.int8)
ODD_ID = "#" + "tên rất dài " * 60


def give(store, id, axes, side=True):
    """The sentence that lies along an axis starts at ten times its number."""
    [stored] = store.get([id]).values()
    store.vectors.put([Encoded(stored, AXES[axes], [10 * axis for axis in axes], [side] * len(axes))])


def along(store, axis, side=True, filter=Filter(), limit=10):  # noqa: B008
    [found] = store.vectors.nearest(AXES[[axis]], side, limit, filter)
    return sorted((one.id, one.start) for one in found if one.cosine > 0.99)


def lacking(store):
    ids = sorted(stored.id for stored in store.vectors.lacking())
    assert store.vectors.count_lacking() == len(ids)
    return ids


@pytest.fixture
def encoded(store):
    fill(store, [entry("a", metadata={"year": 2020}), entry("b", metadata={"year": 2021}), entry(ODD_ID)])
    assert store.vectors.model() is None
    store.vectors.begin("model", 8)
    give(store, "a", [0, 1])
    give(store, "b", [1, 2])
    return store


def test_the_nearest_sentences_of_one_side_are_found(encoded, other):
    assert (other.vectors.model(), lacking(other)) == ("model", [ODD_ID])
    give(encoded, ODD_ID, [1], side=False)
    assert (along(other, 1), along(other, 1, False)) == ([("a", 10), ("b", 10)], [(ODD_ID, 10)])
    [[first, second]] = other.vectors.nearest(AXES[[0]] // 25 * 4 + AXES[[2]] // 25 * 3, True, 2, Filter())
    assert (first.id, first.cosine) == ("a", pytest.approx(0.8, abs=0.01))
    assert (second.id, second.cosine) == ("b", pytest.approx(0.6, abs=0.01))
    for id, year in (("a", 2020), ("b", 2021)):
        assert along(other, 1, filter=Filter(required=((term_of("year", year),),)), limit=1) == [(id, 10)]


def test_they_follow_deletes_and_replacements(encoded):
    [before] = encoded.get(["b"]).values()
    fill(encoded, [entry("a", metadata={"year": 2020})])
    assert (along(encoded, 0), lacking(encoded)) == ([("a", 0)], [ODD_ID])
    encoded.delete(["a"])
    fill(encoded, [entry("a", "văn bản khác"), entry("b", "giá vàng giảm")])
    encoded.vectors.put([Encoded(before, AXES[[1]], [10], [True])])  # from a writer who came too late
    assert (along(encoded, 1), lacking(encoded)) == ([], [ODD_ID, "a", "b"])


def test_they_outlast_a_rebuild_but_not_another_model(encoded):
    give(encoded, ODD_ID, [])
    encoded.rebuild(copied(encoded), ANALYSER)
    encoded.vectors.begin("model", 8)
    assert (along(encoded, 1), lacking(encoded)) == ([("a", 10), ("b", 10)], [])
    encoded.vectors.begin("another", 8)
    assert (encoded.vectors.model(), along(encoded, 1), len(lacking(encoded))) == ("another", [], 3)


def test_a_large_embedded_index_is_searched_in_blocks(tmp_path, monkeypatch, connect):
    monkeypatch.setattr("indexer.stores.embedded.vectors._BLOCK", 3)
    store = connect(Location(str(tmp_path), "test"))
    store.create(ANALYSER)
    fill(store, [entry(f"d{axis}") for axis in range(7)])
    store.vectors.begin("model", 8)
    for axis in range(7):
        give(store, f"d{axis}", [axis, axis + 1])
    assert [along(store, axis, limit=2) for axis in range(1, 7)] == [
        [(f"d{axis - 1}", 10 * axis), (f"d{axis}", 10 * axis)] for axis in range(1, 7)
    ]


def test_a_server_has_them_in_an_index_that_goes_with_ours(direct, cluster_location):
    url = f"{cluster_location.store}/{cluster_location.index}"
    call("PUT", f"{url}.vectors")
    with pytest.raises(InputError, match="is in the way"):
        direct.vectors.begin("model", 8)
    call("DELETE", f"{url}.vectors")
    fill(direct, [entry("a")])
    direct.vectors.begin("model", 8)
    give(direct, "a", [0, 1])
    call("DELETE", f"{url}.vectors")
    assert direct.vectors.model() is None
    direct.vectors.begin("model", 8)
    assert lacking(direct) == ["a"]
    direct.drop()
    assert call("GET", f"{url}*") == {}
