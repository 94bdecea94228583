"""Hand-made entries and probes, so that the stores are tested apart from the analysis."""

from indexer.document import Document, content_hash
from indexer.metadata import Filter
from indexer.stores.protocol import TOKEN_FIELDS, Clause, Entry, Probe

ANALYSER = "test-1"


def entry(id, text="giá vàng tăng", *, cluster=None, document=None, profile=b"", metadata=None, **tokens):
    """Its `common` terms are the words of its text, unless given."""
    document = document or Document(text, id, metadata=metadata or {})
    terms = dict.fromkeys(TOKEN_FIELDS, "") | {"common": document.text} | tokens
    return Entry(id, document, content_hash(document), terms, cluster, profile)


def numbered(count, text="giá vàng tăng"):
    return [entry(f"d{number}", f"{text} số{number}") for number in range(count)]


def fill(store, entries):
    assert store.put(entries) == []
    store.refresh()


def probe(terms, field="common", *, limit=10, keep=None, filter=None):
    return Probe([Clause(field, terms.split(), keep=keep)], limit, filter or Filter())


def found_ids(store, probes):
    return [[hit.id for hit in hits] for hits in store.find(probes)]


def find(store, terms, field="common", **options):
    return found_ids(store, [probe(terms, field, **options)])[0]


def scanned_ids(store, skip_clusters=()):
    return sorted(stored.id for stored in store.scan(skip_clusters))


def copied(store, **tokens):
    """Batches for `rebuild`, drawn lazily from the store itself."""
    for stored in store.scan():
        yield [entry(stored.id, document=stored.document, cluster=stored.cluster, **tokens)]


OPERATIONS = {
    "analyser": lambda store: store.analyser(),
    "info": lambda store: store.info(),
    "format": lambda store: store.format(),
    "count": lambda store: store.count(),
    "admitting": lambda store: store.admitting().__enter__(),
    "lease": lambda store: store.lease("sync").__enter__(),
    "ids": lambda store: list(store.ids()),
    "state_revision": lambda store: store.state_revision("fit"),
    "put": lambda store: store.put([entry("a")]),
    "get": lambda store: store.get(["a"]),
    "content_hashes": lambda store: store.content_hashes(["a"]),
    "delete": lambda store: store.delete(["a"]),
    "scan": lambda store: list(store.scan()),
    "find": lambda store: find(store, "giá"),
    "set_clusters": lambda store: store.set_clusters([]),
    "count_clusters": lambda store: store.count_clusters(),
    "read_state": lambda store: store.read_state("fit"),
    "write_state": lambda store: store.write_state("fit", 1),
    "refresh": lambda store: store.refresh(),
    "rebuild": lambda store: store.rebuild([], ANALYSER),
    "drop": lambda store: store.drop(),
}
"""One call of each method that needs an index."""
