"""A crawl to its reprints: read and sketch as `dedupe` does, order by date, trace each copy, write."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import unquote

import numpy as np

from indexer.dates import (
    FIRST_MOMENT,
    ZONES_DIFFER,
    Dated,
    as_written,
    ask_for_zone,
    is_day_first,
    is_month_first,
    zone_named,
)
from indexer.deduplication.keep_rules import KeepRule
from indexer.deduplication.options import SIZES, Policy
from indexer.deduplication.stages.bucket import Buckets
from indexer.deduplication.stages.read import Reader, Unit, parts_of, units_of
from indexer.deduplication.stages.signatures import SKETCH
from indexer.deduplication.work.corpus import Corpus, Part, Record
from indexer.deduplication.work.folder import Place, work_folder
from indexer.deduplication.work.runner import Runner, runner_for
from indexer.document import Document, name_of
from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions, Shard
from indexer.readers.records.fields import fold
from indexer.reprinting.articles import Article, Fields, address_of, site_of
from indexer.reprinting.credits import credit_of
from indexer.reprinting.folder import Exhibit, Folder
from indexer.reprinting.originals import Pair, Tracing, sketch
from indexer.reprinting.results import Reprint, Reprints, outlets_in
from indexer.reprinting.taking import Taken

_POLICY = Policy(keep=KeepRule("earliest"))
_SAMPLE = 1000

Dates = Mapping[int, Dated]
"""Those of the articles that have an outlet too, by number."""


@dataclass(frozen=True, kw_only=True)
class Reprinting:
    fields: Fields
    ours: Collection[str]
    since: datetime | None
    archive: Callable[[], Iterable[Document]] | None
    """Gives more articles, which are compared with the crawl's but not listed for one another."""
    folder: Folder | None
    workers: int | None
    observer: Observer

    def run(self, shards: Sequence[Shard], read: Reader, options: ReadOptions) -> Reprints:
        with work_folder(None) as work, runner_for(self.workers, None, work) as runner:
            units = units_of(shards, options, work, SIZES, read=read)
            if archive := self.archive:
                units.append(Unit(work.keyed("read"), lambda: map(Record, archive())))
            corpus, articles = self._read(units, work, runner)
            crawled = sum(part.size for part in corpus.parts if part.first_shard < len(shards))
            dates = {number: one.date for number, one in enumerate(articles) if one.date and one.outlet}
            self._check(corpus, articles, dates, crawled)
            ours = {_outlet_called(name, articles) for name in self.ours}
            tracing = Tracing(
                Buckets(corpus, work / "pairs", _POLICY, SIZES), articles, runner, self.observer
            )
            found = tracing.originals(_in_order(corpus, articles, dates, ours), ours)
            wanted = {pair: found[pair] for pair in found if min(pair) < crawled}
            exhibits = list(self._exhibits(corpus, articles, dates, ours, wanted))
            recent = {
                articles[number].identity: articles[number].outlet
                for number in dates
                if self._is_recent(dates[number])
            }
            rows = [exhibit.row for exhibit in exhibits]
            result = Reprints(
                rows,
                outlets_in(rows, Counter(recent.values())),
                len(dates),
                len(articles) - len(dates),
                self.observer.rejections,
            )
            if self.folder:
                self.folder.write(result, exhibits, corpus, sorted(ours), self.since, self.observer)
            return result

    def _read(self, units: Sequence[Unit], work: Place, runner: Runner) -> tuple[Corpus, list[Article]]:
        parts, articles, syllables = list[Part](), list[Article](), list[int]()

        def read() -> Iterator[Part]:
            for part in parts_of(units, runner, SIZES):
                parts.append(part)
                for _, rejected in part.rejections():
                    self.observer.reject(rejected)
                yield part

        self.observer.begin("Reading")
        for found, length in runner.each(partial(sketch, self.fields), work / "sketched", read()):
            articles += found
            syllables.append(length)
            self.observer.advance(len(found))
        return Corpus.saved(work / "corpus", parts, syllables, SIZES), _spelt_alike(articles)

    def _check(self, corpus: Corpus, articles: Sequence[Article], dates: Dates, crawled: int) -> None:
        """A crawl that cannot show a reprint must not be said to have none."""
        if not crawled:
            raise InputError("The crawl holds no article that can be read. Check the paths.")
        worded = np.concatenate([part.table("sketches", SKETCH)["syllables"] > 0 for part in corpus.parts])
        if not worded[:crawled].any():
            raise InputError("No article of the crawl has any text. Name its field with --text-field.")
        if not any(one.outlet for one in articles[:crawled]):
            where = f"the field '{self.fields.outlet}'" if self.fields.outlet else "a `url`"
            raise InputError(
                f"No article has {where}, so its outlet is unknown. Name the field with --outlet-field."
            )
        undated = [number for number, one in enumerate(articles) if not one.date][:_SAMPLE]
        for number, document in zip(undated, corpus.documents(np.array(undated, np.int64)), strict=True):
            if is_month_first(
                written := self.fields.date_of(document)
            ):  # then 05/03 was read as the wrong day
                whose = articles[number].outlet or name_of(document)
                raise InputError(
                    f"The date {written!r} has its month first. Write the dates of {whose} as 2024-05-03."
                )
        if min(dates, default=crawled) >= crawled:
            raise InputError(
                "No article has a date such as 2024-05-03, so none is the earlier. "
                "Name the field with --date-field."
            )
        if len(outlets := {articles[number].outlet for number in dates}) == 1:
            raise InputError(
                f"Every dated article is from {outlets.pop()}. Add other outlets' articles, give --against, "
                "or name the publisher's field with --outlet-field."
            )
        log = logging.getLogger(__name__)
        if wordless := np.count_nonzero(~worded):
            log.warning("Articles with no text, which are not compared: %d", wordless)
        if unplaced := [number for number in range(len(articles)) if number not in dates]:
            [first] = corpus.documents(np.array(unplaced[:1]))
            log.warning(
                "Articles with no date or no outlet, such as %s, were left out: %d",
                name_of(first),
                len(unplaced),
            )
        if count := sum(articles[number].period[0] == FIRST_MOMENT for number in dates):
            log.warning("Pages that give no time of publication, and have that of the crawl: %d", count)
        [first] = corpus.documents(np.array([min(dates)]))
        if is_day_first(written := self.fields.date_of(first)):
            log.warning("The date %r and dates like it are read with the day first", written)
        if len({date.lacks_zone for date in dates.values()}) > 1:
            log.warning("Only some dates have a time zone. Without --timezone, a delay may be hours out")

    def _is_recent(self, date: Dated) -> bool:
        return self.since is None or date.moment >= self.since

    def _exhibits(
        self,
        corpus: Corpus,
        articles: Sequence[Article],
        dates: Dates,
        ours: set[str],
        found: Mapping[Pair, Taken],
    ) -> Iterator[Exhibit]:
        """One for each page, however often it was crawled. The latest comes first."""
        listed: dict[int, Pair] = {}
        for pair in sorted(found, key=lambda pair: (dates[pair[0]], articles[pair[0]].identity)):
            taker, giver = (articles[number].outlet for number in pair)
            if taker == giver or (ours and ours.isdisjoint((taker, giver))):
                continue
            later, earlier = (dates[number] for number in pair)
            if later.turns_on_zone(earlier) and self._is_recent(
                later._replace(moment=later.moment + ZONES_DIFFER)
            ):
                raise ask_for_zone(*map(name_of, corpus.documents(np.array(pair))))
            if self._is_recent(later) and (giver in ours or not ours):
                listed.setdefault(articles[pair[0]].identity, pair)
        by_page = {tuple(articles[number].page for number in pair): pair for pair in listed.values()}
        for pair in reversed(by_page.values()):
            both, moments = [articles[number] for number in pair], [dates[number] for number in pair]
            yield Exhibit(self._row(corpus, pair, both, moments, found[pair]), pair, found[pair].same)

    def _row(
        self, corpus: Corpus, pair: Pair, both: Sequence[Article], dates: Sequence[Dated], taken: Taken
    ) -> Reprint:
        copy, original = corpus.documents(np.array(pair))
        credit = credit_of(copy, original, both[1].outlet, taken.ends[0], _markup_of(corpus, pair[0], copy))
        return Reprint(
            copy=name_of(copy),
            original=name_of(original),
            copy_outlet=both[0].outlet,
            original_outlet=both[1].outlet,
            kind=taken.kind,
            share=taken.share,
            lag_hours=max((dates[0].moment - dates[1].moment) / timedelta(hours=1), 0.0),
            credit=credit.how,
            credit_line=credit.line,
            copy_share=taken.copy_share,
            order_unclear=both[0].period[0] <= both[1].period[1],
            copy_url=address_of(copy),
            original_url=address_of(original),
            copy_date=self._shown(copy, dates[0]),
            original_date=self._shown(original, dates[1]),
            copy_title=copy.title,
            original_title=original.title,
            passages=taken.passages,
        )

    def _shown(self, document: Document, date: Dated) -> datetime:
        """In the zone of `--timezone`, or else as the site gave it."""
        if zone := zone_named(self.fields.timezone):
            return date.moment.astimezone(zone)
        return as_written(self.fields.date_of(document)) or date.moment


def _spelt_alike(articles: Sequence[Article]) -> list[Article]:
    """With `Tuổi Trẻ` and `tuoi tre` as one outlet, under the spelling that came first."""
    spellings: dict[str, str] = {}
    names = {
        name: spellings.setdefault(_key(name), name) for name in dict.fromkeys(one.outlet for one in articles)
    }
    return [one._replace(outlet=names[one.outlet]) for one in articles]


def _key(outlet: str) -> str:
    return outlet.lower() if "." in outlet else fold(outlet)


def _outlet_called(name: str, articles: Sequence[Article]) -> str:
    """By its name, or by any of its addresses."""
    counts = Counter(one.outlet for one in articles if one.outlet)
    outlets = {_key(outlet): outlet for outlet in counts}
    if found := outlets.get(_key(name.strip())) or outlets.get(site_of(name.strip())):
        return found
    largest = ", ".join(outlet for outlet, _ in counts.most_common(8))
    raise InputError(
        f"No article is from {name!r}. Give --ours an outlet such as {largest}; or give --against."
    )


def _in_order(corpus: Corpus, articles: Sequence[Article], dates: Dates, ours: Collection[str]) -> list[int]:
    """Those that have words, the earliest first. Of two at one time, one that names a source is later.

    Where the dates leave it open, ours comes first, so that the pair is listed as unclear and not hidden.
    """
    lengths = np.concatenate([part.table("sketches", SKETCH)["syllables"] for part in corpus.parts]).tolist()

    def turn(number: int) -> tuple[datetime, bool, bool, int]:
        one = articles[number]
        is_theirs = one.outlet not in ours
        moment = one.period[is_theirs] if ours else dates[number].moment
        return moment, is_theirs, one.names_source, one.identity

    return sorted((number for number in dates if lengths[number]), key=turn)


def _markup_of(corpus: Corpus, number: int, document: Document) -> str:
    """A text keeps a link's words and not its address, which the page's links or the record still have."""
    [(part, rows)] = corpus.by_part(np.array([number]))
    links = (*document.links, *map(unquote, document.links))  # a redirect quotes its target
    return " ".join([next(part.originals(rows)).decode(errors="replace"), *links])
