"""BM25 over the token fields, in tantivy. Nothing is kept here that the records cannot give again."""

import heapq
import math
import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import cast

import tantivy
from tantivy import Occur, Query

from indexer.stores.embedded.records import Change
from indexer.stores.protocol import TOKEN_FIELDS, Clause, Probe

_WRITER_BYTES = 128_000_000
_MARK_ROW = 0  # no record has it


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("row", indexed=True, fast=True)
    builder.add_text_field("mark", stored=True, tokenizer_name="raw")
    for field in TOKEN_FIELDS:
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    return builder.build()


class SearchIndex:
    """Each commit carries a mark: the version of the records that it reflects."""

    def __init__(self, folder: Path | None) -> None:
        """With no folder it lives in memory."""
        self._schema = _schema()
        self._index = tantivy.Index(self._schema, str(folder) if folder else None)
        self._index.config_reader("manual")
        self._writer: tantivy.IndexWriter | None = None
        self.reload()

    @classmethod
    def existing(cls, folder: Path) -> "SearchIndex | None":
        """None where it is missing, damaged, or from a tantivy that this one cannot read."""
        try:
            return cls(folder) if tantivy.Index.exists(str(folder)) else None
        except BaseException as error:
            if not is_tantivy_failure(error):
                raise
            return None

    @classmethod
    def empty(cls, folder: Path) -> "SearchIndex":
        shutil.rmtree(folder, ignore_errors=True)
        folder.unlink(missing_ok=True)
        folder.mkdir()
        return cls(folder)

    def reload(self) -> None:
        self._index.reload()
        self._searcher = self._index.searcher()
        self._frequency: dict[str, dict[str, int]] = {field: {} for field in TOKEN_FIELDS}
        self.mark: tuple[str, int] | None = None
        for _, address in self._searcher.search(Query.term_query(self._schema, "row", _MARK_ROW), 1).hits:
            identity, change = self._searcher.doc(address)["mark"][0].split()
            self.mark = identity, int(change)

    def apply(self, changes: Iterable[Change]) -> None:
        writer = self._open_writer()
        for row, terms in changes:
            writer.delete_documents_by_term("row", row)
            if terms is not None:
                document = tantivy.Document()
                document.add_integer("row", row)
                for field, text in zip(TOKEN_FIELDS, terms, strict=True):
                    document.add_text(field, text)
                writer.add_document(document)

    def commit(self, mark: tuple[str, int]) -> None:
        writer, document = self._open_writer(), tantivy.Document()
        document.add_integer("row", _MARK_ROW)
        document.add_text("mark", "{} {}".format(*mark))
        writer.delete_documents_by_term("row", _MARK_ROW)
        writer.add_document(document)
        writer.commit()
        self.reload()

    def stop_writing(self) -> None:
        """What was not committed is dropped."""
        writer, self._writer = self._writer, None
        if writer:
            writer.wait_merging_threads()

    def search(self, probe: Probe) -> list[int]:
        parts = [
            (Occur.Should, query if clause.boost == 1 else Query.boost_query(query, clause.boost))
            for clause in probe.clauses
            if (query := self._any_of(clause, probe.min_terms))
        ]
        if not parts:
            return []
        hits = self._searcher.search(Query.boolean_query(parts), probe.limit, count=False).hits
        return cast(list[int], self._searcher.fast_field_values("row", [address for _, address in hits]))

    def _open_writer(self) -> tantivy.IndexWriter:
        self._writer = self._writer or self._index.writer(_WRITER_BYTES, num_threads=1)
        return self._writer

    def _any_of(self, clause: Clause, min_terms: int) -> Query | None:
        terms = self._telling(clause)
        if len(terms) < max(min_terms, 1):
            return None
        queries = [
            (Occur.Should, Query.term_query(self._schema, clause.field, term, "freq")) for term in terms
        ]
        return Query.boolean_query(queries, min_terms)

    def _telling(self, clause: Clause) -> list[str]:
        repeats = Counter(clause.terms)
        if clause.keep is None or len(repeats) <= clause.keep:
            return list(repeats)
        frequency, documents = self._frequency[clause.field], self._searcher.num_docs
        if len(frequency) > 100_000:
            frequency.clear()
        for term in repeats:
            if term not in frequency:
                frequency[term] = self._searcher.doc_freq(clause.field, term)
        held = (term for term in repeats if frequency[term])
        return heapq.nlargest(
            clause.keep, held, lambda term: repeats[term] * math.log1p(documents / frequency[term])
        )


def is_tantivy_failure(error: BaseException) -> bool:
    """It raises ValueError, or a Rust panic, which is no Exception and cannot be imported."""
    return type(error) is ValueError or type(error).__name__ == "PanicException"
