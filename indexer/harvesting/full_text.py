"""A record as documents: one for each of its open files, or else its abstract."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from indexer.dates import parse_date
from indexer.document import Document, Rejected
from indexer.errors import Unreadable
from indexer.fetching.addresses import is_url
from indexer.fetching.download import Download, NotFetched
from indexer.harvesting.repository import Item, Repository
from indexer.readers.detection import kind_of, reader_for
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source

_KINDS = ("pdf", "word", "odt", "rtf")
_DOCUMENT = re.compile(rb"\s*(%PDF|PK\x03\x04|{\\rtf|\xd0\xcf\x11\xe0)")
_FILE = re.compile(r"\.(pdf|docx?|odt|rtf)$", re.IGNORECASE)
_GALLEY = re.compile(r"(.+/article/)view(/[^/?]+/[^/?]+)")
_CLOSED = (401, 403)
_PASSING = (408, 429, *range(500, 600))


@dataclass
class Texts:
    """What could be had of one record."""

    files: list[Document] = field(default_factory=list)
    failures: list[Rejected] = field(default_factory=list)
    may_pass: bool = False
    """Whether to try again."""

    @contextmanager
    def trying(self, origin: str) -> Iterator[None]:
        """Notes a failure. A file that is closed to the public is none."""
        try:
            yield
        except Unreadable as error:
            if isinstance(error, NotFetched):
                if error.status in _CLOSED:
                    return
                self.may_pass |= error.status in (None, *_PASSING)
            self.failures.append(Rejected(origin, str(error)))


def texts_of(item: Item, repository: Repository, options: ReadOptions) -> Texts:
    texts = Texts()
    links: list[str] = []
    page = None
    with texts.trying(repository.shown(address := _address_of(item) or item.identifier)):
        links = _listed_files(item, repository)
        if not links and is_url(address):
            page = repository.follow(address)
            if "html" in page.media_type:
                links = _cited_files(page)
            else:
                texts.files += _read(page, repository, options)
    for link in dict.fromkeys(links):
        with texts.trying(repository.shown(link)):
            texts.files += _read(repository.follow(link, page), repository, options)
    return texts


def documents_of(
    item: Item, files: list[Document], repository: Repository, language: str | None
) -> list[Document]:
    """Without ids. They take their title and metadata from the record."""
    abstract = "\n".join(item.values("description"))
    if not files and any(map(str.isalnum, abstract)):
        files = [Document(abstract, language=language)]
    address = _address_of(item)
    about = {
        "url": address and repository.shown(repository.mended(address)),
        "authors": item.values("creator"),
        **_date_of(item),
        "public": repository.is_public,
    }
    return [
        replace(
            file,
            title=" ".join(next(iter(item.values("title")), file.title).split()),
            metadata={name: value for name, value in (about | {"file": file.id}).items() if value},
        )
        for file in files
    ]


def _address_of(item: Item) -> str | None:
    """The record's own page. A DOI may be the publisher's."""
    addresses = filter(is_url, item.values("identifier"))
    return min(addresses, key=lambda url: (bool(_FILE.search(url)), "doi.org/" in url), default=None)


def _date_of(item: Item) -> dict[str, Any]:
    """DSpace gives the moments of the deposit beside the date of issue, which has no time of day."""
    for written in sorted(item.values("date"), key=lambda date: "T" in date):
        if not written.startswith("info:") and (year := re.search(r"(?<!\d)[12]\d{3}(?!\d)", written)):
            return {"year": int(year[0]), "date": written if parse_date(written) else year[0]}
    return {}


def _listed_files(item: Item, repository: Repository) -> list[str]:
    """As DSpace, OJS and EPrints list them. Another article of a journal can be a relation too."""
    deposited = [
        file.get("url", "")
        for file in repository.dspace_files(item.identifier)
        if _FILE.search(file.get("name", "")) or file.get("format") == "application/pdf"
    ]
    galleys = [
        found.expand(r"\1download\2")
        for found in map(_GALLEY.fullmatch, item.values("relation"))
        if found and found[0].rpartition("/")[0] in item.values("identifier")
    ]
    return list(filter(is_url, [*deposited, *galleys, *filter(_FILE.search, item.values("identifier"))]))


def _cited_files(page: Download) -> list[str]:
    """As a record's page names them for Google Scholar."""
    root = etree.HTML(page.content or b" ", etree.HTMLParser(encoding="utf-8"))
    links = [] if root is None else root.xpath("//meta[@name='citation_pdf_url']/@content")
    try:
        return [urljoin(page.url, link.strip()) for link in links]
    except ValueError:
        raise Unreadable("the page links to no valid address; tell the repository's keeper") from None


def _read(download: Download, repository: Repository, options: ReadOptions) -> list[Document]:
    """A web page here is the one to log in, and a journal's galleys can be pictures or sound."""
    if not (_DOCUMENT.match(download.content) or download.media_type == "application/pdf"):
        return []
    source = Source(repository.shown(download.url), io.BytesIO(download.content), options)
    kind = kind_of(source, ".pdf" if download.media_type == "application/pdf" else "")
    if kind == "old_word":  # LibreOffice might follow its links
        raise Unreadable("a .doc file is not read from a repository; give its address as an input")
    if kind not in _KINDS:
        return []
    return [found for found in reader_for(kind)(source) if isinstance(found, Document)]
