"""Filters inside each store, against `Filter.keeps`."""

import random
from datetime import UTC, datetime

from indexer.metadata import Filter, date_key, term_of
from tests.stores.entries import entry, fill, find


def period(field, first, last):
    return tuple(date_key(field, datetime(year, 1, 1, tzinfo=UTC)) for year in (first, last))


FILTERS = [
    Filter(required=((term_of("site", "a"),),)),
    Filter(required=((term_of("site", "a"), term_of("site", "b c")), (term_of("tags", 1),))),
    Filter(excluded=(term_of("tags", 2), term_of("by.name", "Lê"))),
    Filter(dates=period(None, 1960, 2021)),
    Filter(dates=period("edit.at", 2021, 2021)),
    Filter(((term_of("site", "b c"),),), (term_of("tags", 1),), period("date", 2021, 9999)),
]


def metadata_of(number):
    chance = random.Random(number)
    dates = ["1969-07-20", "2021-01-01", "2021-01-01T00:00:01", "03/05/2024", "not known"]
    fields = {
        "site": chance.choice(["a", "b c", "A"]),
        "tags": chance.sample([1, 2, 3], 2),
        "by": {"name": chance.choice(["Lê", "Le"])},
        "date": chance.choice(dates),
        "edit": {"at": chance.choice(dates)},
    }
    return {name: value for name, value in fields.items() if chance.random() < 0.8}


def test_a_store_keeps_what_the_filter_keeps(store):
    metadata = {f"d{number}": metadata_of(number) for number in range(120)}
    entries = [entry(id, metadata=fields) for id, fields in metadata.items()]
    fill(store, [*entries[:90], entry("no term", "bão", metadata=metadata["d0"])])
    metadata["d0"] = metadata["d1"]
    fill(store, [*entries[90:], entry("d0", metadata=metadata["d0"])])  # too few for an embedded commit
    for filter in FILTERS:
        kept = {id for id, fields in metadata.items() if filter.keeps(fields)}
        assert 0 < len(kept) < 100
        assert sorted(find(store, "giá vàng", limit=200, filter=filter)) == sorted(kept)


def test_the_limit_counts_only_what_is_kept_and_the_order_stays(store):
    closer = [entry(f"d{number}", "bão lũ lớn", metadata={"site": "b"}) for number in range(30)]
    texts = {"first": "bão lũ nhỏ", "second": "bão gió nhỏ"}
    fill(store, [*closer, *(entry(id, text, metadata={"site": "a"}) for id, text in texts.items())])
    assert find(store, "bão lũ lớn", limit=2, filter=FILTERS[0]) == ["first", "second"]
