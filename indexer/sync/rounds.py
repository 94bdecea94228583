"""One round of a sync: which documents are read, which are pruned, and when it must not go on."""

import json
import logging
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from tempfile import TemporaryFile

import numpy as np

from indexer.document import Document
from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.stores.elasticsearch.followed import Address, Version
from indexer.sync.bookmark import Bookmark, new_among
from indexer.sync.census import Census, ClashError, pages
from indexer.sync.intake import Intake
from indexer.sync.mirror import Mirror
from indexer.sync.options import SyncOptions
from indexer.sync.results import SyncChange, Synced
from indexer.sync.source import Source
from indexer.sync.stories import digest, rule_of, story_of

log = logging.getLogger(__name__)

_PRUNE_PAGE = 500
_WRITE_TRIES = 3
_FEW_TO_LOSE = 20


class Round:
    def __init__(
        self,
        source: Source,
        mirror: Mirror,
        options: SyncOptions,
        observer: Observer,
        on_change: Callable[[SyncChange], object],
    ) -> None:
        self._source, self._mirror, self._options, self._observer = source, mirror, options, observer
        self._saved = Bookmark.load(mirror)
        settings = self._settings()
        self._is_first = self._saved.settings != settings
        self._before = Bookmark() if self._is_first else self._saved
        self._bookmark = replace(
            self._saved, settings=settings, stamp=None, versions={}, unreadable=dict(self._before.unreadable)
        )
        self._intake = Intake(source, mirror, options, self._bookmark, observer, on_change)

    def run(self, always_prune: bool) -> Synced:
        """Unless `always_prune`, all ids are compared only when the numbers of documents do not add up."""
        source, intake, before = self._source, self._intake, self._before
        count = source.index.count()  # also refuses a --filter that the server cannot read
        if self._is_first:
            source.confirm()  # a pattern may match trunglap's index, now that it has been made
            if len(source.schema.indices) > 1 or source.reader.id_field:
                Census(source.index, source.reader)  # refuses ids that clash, before one replaces another
            self._check_field()  # first, so that nobody adds --force for --prune and loses values unwarned
        self._claim_index()
        self._map_field()
        intake.finish_interrupted()

        self._take(new_among(self._recent(), before.versions, self._bookmark.versions), self._is_first)
        # Above 0 after deletions there, and below it where a document came too late for the overlap.
        surplus = self._mirror.count() + len(self._bookmark.unreadable) - self._bookmark.extra - count
        if surplus < 0 or (self._options.prune and (surplus or always_prune or self._is_first)):
            self._compare()
        else:
            self._bookmark.extra += surplus
        intake.deferred.update(Address(*one) for one in before.deferred if one[0] in source.schema.indices)
        for _ in range(_WRITE_TRIES):
            if again := [Version(address, 0, {}) for address in intake.deferred]:
                intake.deferred.clear()
                self._take(again)

        self._bookmark.deferred = [list(address) for address in intake.deferred]
        if self._bookmark != self._saved:
            self._bookmark.save(self._mirror)
        return replace(intake.done, deferred=len(intake.deferred))

    def _settings(self) -> str:
        """All that decides what a document becomes."""
        options, fields = self._options, self._options.metadata_fields
        return digest(
            (
                self._source.index.name,
                sorted(self._source.schema.identities.values()),
                self._source.reader.id_field,
            ),
            (options.updated_field, options.filter, fields and sorted(fields), options.write_field),
            {name: value for name, value in asdict(options.reading).items() if value},
            rule_of(options.min_coverage, self._mirror.matcher.evidence),
        )

    def _claim_index(self) -> None:
        name, sources = self._source.index.name, self._saved.sources
        others = [other for other in sources if other != name]
        if others and self._options.prune and not self._options.force:
            raise InputError(
                f"This index has also followed '{others[0]}', whose documents --prune would delete. "
                "Use another --index, or add --force."
            )
        if name not in sources:  # noted before its first document is stored
            replace(self._saved, sources=[*sources, name]).save(self._mirror)
        self._bookmark.sources = [name] if self._options.prune else sorted({*sources, name})

    def _check_field(self) -> None:
        field = self._options.write_field
        if field and not self._options.force and (value := self._source.foreign_value(field)) is not None:
            raise InputError(
                f"'{field}' already holds values of yours, such as {str(value)[:40]!r}. "
                "Give --write-field a new name, or add --force to replace them."
            )

    def _map_field(self) -> None:
        if (field := self._options.write_field) and not self._options.dry_run:
            for index in self._source.unmapped:
                self._source.index.map_keyword(index, field)

    def _recent(self) -> Iterator[Version]:
        """The documents that may have changed. With no field of edit times, that is all of them."""
        index, stamp = self._source.index, self._source.stamp
        if not stamp:
            return index.listing()
        since = 0.0
        # Asked for before the listing, so whatever that misses is later than this, less the overlap.
        if newest := index.newest_stamp(stamp):
            self._bookmark.stamp, per_second = newest
            if self._before.stamp is not None:
                since = self._before.stamp - self._options.overlap * per_second
        return index.listing_since(stamp, since, [stamp.field, *filter(None, [self._options.write_field])])

    def _take(self, listed: Iterable[Version], must_read_some: bool = False) -> None:
        """Takes them in by their stamps, the oldest first. Meanwhile their addresses wait in a file."""
        with TemporaryFile() as spool:
            stamps, ends = array("d"), array("q", [0])
            for one in listed:
                stamps.append(one.stamp)
                ends.append(ends[-1] + spool.write(f"{json.dumps(one.address)}\n".encode()))

            def address_at(place: int) -> Address:
                spool.seek(ends[place])
                return Address(*json.loads(spool.readline()))

            self._observer.begin("Syncing", len(stamps))
            for batch in self._source.batches(map(address_at, np.argsort(stamps, kind="stable"))):
                if must_read_some and not any(isinstance(one.content, Document) for one in batch):
                    raise InputError(f"None of the documents could be read, as in {batch[0].content}.")
                must_read_some = False
                self._intake.take(batch)

    def _compare(self) -> None:
        """Add what came too late for the overlap, and under --prune delete what the source has not."""
        self._observer.begin("Comparing")
        try:
            census = Census(self._source.index, self._source.reader)
        except ClashError:
            # One has replaced the other by now, so whichever the user keeps must be read again.
            replace(self._bookmark, settings="").save(self._mirror)
            raise
        extra, missing = census.compare(self._mirror.ids())
        unreadable, self._bookmark.unreadable = self._bookmark.unreadable, {}
        self._take(new_among(missing, unreadable, self._bookmark.unreadable))
        self._bookmark.extra = self._prune(extra) if self._options.prune else len(extra)

    def _prune(self, extra: list[str]) -> int:
        """Returns how many are kept because no sync brought them."""
        source, force = self._source, self._options.force
        gone: dict[str, str] = {}
        strangers = 0
        for page in pages(extra, _PRUNE_PAGE):
            ids = set(page)
            if not (source.reader.id_field or self._options.filter or source.schema.has_filtered_alias):
                ids -= source.index.existing(source.schema.indices, ids)  # made again, and not yet refreshed
            for id, document in self._mirror.get(ids).items():
                if (story := story_of(document)) or force:
                    gone[id] = story or ""
                else:
                    strangers += 1
        if gone:
            source.confirm()
        if self._is_first and not force and len(gone) > max(_FEW_TO_LOSE, self._mirror.count() // 2):
            raise InputError(
                f"--prune would delete {len(gone):,} documents, most of the index, and the source or "
                "the options are new since the last sync. If it is being refilled, wait; or add --force."
            )
        for ids_of_page in pages(gone, _PRUNE_PAGE):
            self._intake.delete({id: gone[id] for id in ids_of_page})
        if strangers and (strangers != self._before.extra or self._is_first):
            log.warning(
                "Documents that no sync brought are kept (%s), though the source lacks them. "
                "--force deletes them.",
                f"{strangers:,}",
            )
        return strangers
