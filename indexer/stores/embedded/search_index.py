"""BM25 over the token fields, in tantivy. Nothing is kept here that the records cannot give again."""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import cast

import tantivy
from tantivy import FieldType, Occur, Query

from indexer.metadata import Filter, date_keys_of, terms_of
from indexer.stores.embedded.records import About, Change
from indexer.stores.embedded.search_files import are_whole, is_tantivy_failure, linked, stamp_of
from indexer.stores.protocol import TOKEN_FIELDS, Clause, Probe

_WRITER_BYTES = 128_000_000  # more makes fewer segments to search, but a longer wait for the last
_MARK_ROW = 0  # no record has it
_REMEMBERED_TERMS = 100_000

Scored = tuple[float, int]
"""A score, and the row that has it."""


@cache
def _schema(format: int) -> tantivy.Schema:
    """Format 1 keeps its own, so that the version which made such an index can still search it."""
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("row", indexed=True, fast=True)
    builder.add_text_field("mark", stored=True, tokenizer_name="raw")
    for field in TOKEN_FIELDS:
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    if format > 1:
        builder.add_text_field("metadata", tokenizer_name="whitespace", index_option="basic")
        builder.add_integer_field("dates", indexed=True, fast=True)
    return builder.build()


class SearchIndex:
    """One commit of the index. Each commit carries a mark: the version of the records that it reflects."""

    def __init__(self, folder: Path | None, format: int) -> None:
        """With no folder it lives in memory."""
        self.format, self._schema = format, _schema(format)
        self._index = tantivy.Index(self._schema, str(folder) if folder else None)
        self._index.config_reader("manual")
        self._writer: tantivy.IndexWriter | None = None
        self._folder, self._stamp = folder, stamp_of(folder) if folder else None
        self._reload()

    @classmethod
    def existing(cls, folder: Path, format: int) -> "SearchIndex | None":
        """None where it is missing, damaged, or from a tantivy that this one cannot read."""
        if (stamp := stamp_of(folder)) is None:
            return None
        writable = os.access(folder, os.W_OK)
        try:
            with nullcontext(folder) if writable else linked(folder) as usable:
                found = cls(usable, format) if are_whole(folder) else None
        except BaseException as error:
            if not (isinstance(error, OSError) or is_tantivy_failure(error)):
                raise
            found = None
        if found:
            found._folder, found._stamp = folder, stamp  # noqa: SLF001
        return found

    @classmethod
    def empty(cls, folder: Path, format: int) -> "SearchIndex":
        shutil.rmtree(folder, ignore_errors=True)
        # A thread of the last reader may put its lock file back meanwhile. With no listing, that is no index.
        if stamp_of(folder) or not folder.is_dir():
            folder.unlink(missing_ok=True)
        folder.mkdir(exist_ok=True)
        return cls(folder, format)

    @property
    def documents(self) -> int:
        return max(self._searcher.num_docs - 1, 0)

    @property
    def is_writing(self) -> bool:
        return self._writer is not None

    @property
    def is_in_memory(self) -> bool:
        return self._folder is None

    def is_outdated(self) -> bool:
        """Whether its folder has a later commit."""
        return self._folder is not None and stamp_of(self._folder) != self._stamp

    def can_follow(self, about: About) -> bool:
        """Whether it reflects these records, as they are or once were."""
        return self._identity == about.identity and self.last_change <= about.last_change

    def apply(self, changes: Iterable[Change]) -> None:
        writer = self._open_writer()
        for row, terms, metadata in changes:
            writer.delete_documents_by_term("row", row)
            if terms is None:
                continue
            document = tantivy.Document()
            document.add_integer("row", row)
            for field, text in zip(TOKEN_FIELDS, terms, strict=True):
                document.add_text(field, text)
            if metadata and self.format > 1:
                document.add_text("metadata", " ".join(terms_of(metadata)))
                for key in date_keys_of(metadata):
                    document.add_integer("dates", key)
            writer.add_document(document)

    def commit(self, about: About) -> None:
        writer, document = self._open_writer(), tantivy.Document()
        document.add_integer("row", _MARK_ROW)
        document.add_text("mark", f"{about.identity} {about.last_change}")
        writer.delete_documents_by_term("row", _MARK_ROW)
        writer.add_document(document)
        writer.commit()
        self._reload()

    def stop_writing(self) -> None:
        """What was not committed is dropped."""
        writer, self._writer = self._writer, None
        if writer:
            writer.wait_merging_threads()

    def holds(self, row: int) -> bool:
        return self._searcher.doc_freq("row", row) > 0

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        """How many documents hold each term."""
        known = self._frequencies[field]
        if len(known) > _REMEMBERED_TERMS:
            known.clear()
        for term in filterfalse(known.__contains__, terms):
            known[term] = self._searcher.doc_freq(field, term)
        return list(map(known.__getitem__, terms))

    def search(self, probe: Probe) -> list[Scored]:
        """Every term of the probe is searched for."""
        terms = [(Occur.Should, query) for clause in probe.clauses for query in self._term_queries(clause)]
        query = Query.boolean_query(terms)
        if probe.filter:
            query = Query.boolean_query([(Occur.Must, query), *self._conditions(probe.filter)])
        hits = self._searcher.search(query, probe.limit, count=False).hits
        rows = cast(list[int], self._searcher.fast_field_values("row", [address for _, address in hits]))
        return [(score, row) for (score, _), row in zip(hits, rows, strict=True)]

    def _reload(self) -> None:
        self._index.reload()
        self._searcher = self._index.searcher()
        self._frequencies: dict[str, dict[str, int]] = {field: {} for field in TOKEN_FIELDS}
        self._identity, self.last_change = "", 0
        for _, address in self._searcher.search(Query.term_query(self._schema, "row", _MARK_ROW), 1).hits:
            self._identity, change = self._searcher.doc(address)["mark"][0].split()
            self.last_change = int(change)

    def _open_writer(self) -> tantivy.IndexWriter:
        self._writer = self._writer or self._index.writer(_WRITER_BYTES, num_threads=1)
        return self._writer

    def _term_queries(self, clause: Clause) -> list[Query]:
        """Most fingerprints are in no document, and asking that first costs less than searching for them."""
        field, known, holders = clause.field, self._frequencies[clause.field], self._searcher.doc_freq
        held = [term for term in clause.terms if known.get(term) or holders(field, term)]
        queries = [Query.term_query(self._schema, field, term, "freq") for term in held]
        return queries if clause.boost == 1 else [Query.boost_query(one, clause.boost) for one in queries]

    def _conditions(self, filter: Filter) -> list[tuple[Occur, Query]]:
        required = [Query.term_set_query(self._schema, "metadata", list(group)) for group in filter.required]
        if filter.dates:
            required.append(Query.range_query(self._schema, "dates", FieldType.Integer, *filter.dates))
        conditions = [(Occur.Must, Query.const_score_query(query, 0)) for query in required]
        if filter.excluded:
            excluded = Query.term_set_query(self._schema, "metadata", list(filter.excluded))
            conditions.append((Occur.MustNot, excluded))
        return conditions
