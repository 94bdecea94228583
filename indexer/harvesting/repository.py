"""The questions that a harvest asks of a repository. Scythe speaks OAI-PMH, through our downloader."""

import hashlib
import html
import json
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote_plus, urlencode, urlsplit

import httpx2
from oaipmh_scythe import (
    CannotDisseminateFormat,
    IdDoesNotExist,
    NoRecordsMatch,
    OAIPMHException,
    OAIResponse,
    Scythe,
)
from oaipmh_scythe.iterator import OAIResponseIterator
from oaipmh_scythe.models import Record

from indexer.errors import InputError, Unreadable
from indexer.fetching.addresses import Reach, is_url, shown
from indexer.fetching.download import Download, Downloader, NotFetched

_PATIENCE = 10
"""A page of records can take minutes to make, and nobody waits for a harvest."""
_ARGUMENTS = ("verb", "metadataPrefix", "from", "until", "set", "identifier", "resumptionToken")
_OJS_ARGUMENTS = ("journal", "press", "server", "page", "op")
_SECRET = re.compile(r"(?i)key|token|secret|pass|pwd|auth|sig|session|credential")
_HANDLED = {"GetRecord": (IdDoesNotExist, CannotDisseminateFormat), "ListRecords": (NoRecordsMatch,)}
_OAI = "{http://www.openarchives.org/OAI/2.0/}"
_ROOT = re.compile(r"<(?:\w+:)?OAI-PMH[\s>]")
_END = re.compile(r"</(?:\w+:)?OAI-PMH\s*>")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # abstracts are pasted from PDFs
_DSPACE_FILES = (
    ".//*[@name='bundle'][*[@name='name']='ORIGINAL']//*[@name='bitstream']"  # not licences or thumbnails
)


class Item(NamedTuple):
    """One record of the repository."""

    identifier: str
    datestamp: str
    fields: dict[str, list[str]] | None
    """Its Dublin Core, or None if it has been deleted."""

    def values(self, *names: str) -> list[str]:
        """Each once, as OJS repeats a name for every language."""
        return list(dict.fromkeys(value for name in names for value in (self.fields or {}).get(name, ())))

    @property
    def version(self) -> str:
        """A datestamp alone would hide the second edit of a day."""
        return _digest(json.dumps(self, sort_keys=True))


class Page(NamedTuple):
    """A part of the list of records."""

    items: list[Item]
    next_token: str | None
    answered: str
    """By the repository's clock."""


class Repository:
    """A failure is `Unreadable`. The URL may name a `set`; its other OAI-PMH arguments are dropped."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip())
        except ValueError:
            parts = urlsplit("")
        if not (is_url(parts.geturl()) and parts.netloc):
            raise InputError("--oai is not a URL. Give one such as https://example.edu.vn/oai/request.")
        arguments = parse_qsl(parts.query)
        own = [(name, value) for name, value in arguments if name not in _ARGUMENTS]
        self._url = parts._replace(query=urlencode(own), fragment="").geturl()
        self.set = dict(arguments).get("set")
        self._private = [(name, value) for name, value in own if name not in _OJS_ARGUMENTS]
        self.address = self.shown(self._url)
        self.is_public = self.address == self._url  # it needs no password
        # An unknown argument may choose a repository, so it counts. A key does not: it may be renewed.
        choice = urlencode(sorted(pair for pair in self._private if not _SECRET.search(pair[0])))
        self.name = self.address.partition("://")[2].rstrip("/") + (choice and f"~{_digest(choice)[:8]}")
        self._downloader = Downloader(_PATIENCE)
        self._client = _Client(self._url, self._downloader, [value for _, value in self._private])
        self._is_dspace = False

    def connect(self) -> None:
        formats = self._client.harvest({"verb": "ListMetadataFormats"}).xml.iter(f"{_OAI}metadataPrefix")
        self._is_dspace = any(prefix.text == "xoai" for prefix in formats)

    def page(self, since: str | None, token: str | None) -> Page:
        """The records that changed from a day on, or the rest of them from a token on."""
        selection = {"metadataPrefix": "oai_dc", "from": since, "set": self.set}
        query = {"resumptionToken": token} if token else {k: v for k, v in selection.items() if v}
        try:
            xml = self._client.harvest({"verb": "ListRecords", **query}).xml
        except NoRecordsMatch:
            if self.set and not (since or token):
                raise Unreadable(f"the set {self.set!r} has no records; see ?verb=ListSets") from None
            return Page([], None, "")
        next_token = xml.findtext(f".//{_OAI}resumptionToken", "").strip()
        return Page(_items_in(xml), next_token or None, xml.findtext(f"{_OAI}responseDate", ""))

    def item(self, identifier: str) -> Item:
        try:
            found = _items_in(self._client.get_record(identifier).xml)
        except IdDoesNotExist:
            return Item(identifier, "", None)
        except CannotDisseminateFormat:
            found = []
        if not found:
            raise NotFetched("the repository's answer has no record; try again later")
        return found[0]._replace(identifier=identifier)

    def dspace_files(self, identifier: str) -> list[dict[str, str]]:
        """The `name`, `format` and `url` of each deposited file, which only DSpace's own format lists."""
        if not self._is_dspace:
            return []
        try:
            xml = self._client.get_record(identifier, "xoai").xml
        except (IdDoesNotExist, CannotDisseminateFormat):
            return []
        return [{field.get("name"): field.text or "" for field in file} for file in xml.xpath(_DSPACE_FILES)]

    def follow(self, link: str, page: Download | None = None) -> Download:
        """What a record links to, or a page that one did. It may lie no further inside than they do."""
        return self._downloader.fetch(self.mended(link), page.reach if page else self._client.reach)

    def shown(self, link: str) -> str:
        """Without a password, or the arguments that may be one, which a repository's links can repeat."""
        path, _, query = shown(link).partition("?")
        kept = [one for one in query.split("&") if one and set(parse_qsl(one)).isdisjoint(self._private)]
        return f"{path}?{'&'.join(kept)}" if kept else path

    def mended(self, link: str) -> str:
        """A DSpace that was never told its name links to `localhost`."""
        origin = "{}://{}".format(*urlsplit(self.address))
        return re.sub(r"^https?://localhost(:\d+)?(?=/)", lambda _: origin, link)


class _Client(Scythe):
    def __init__(self, url: str, downloader: Downloader, secrets: list[str]) -> None:
        super().__init__(url, iterator=OAIResponseIterator)
        self._downloader, self._secrets = downloader, secrets
        self.reach = Reach.PUBLIC

    def harvest(self, query: dict[str, str]) -> OAIResponse:
        url = f"{self.endpoint}{'&' if '?' in self.endpoint else '?'}{urlencode(query)}"
        try:
            download = self._downloader.fetch(url, Reach.LINK_LOCAL)
        except NotFetched as error:  # with no status: a 403 here is about us, not about a closed file
            raise NotFetched(str(error)) from None
        self.reach = download.reach
        answer = OAIResponse(httpx2.Response(200, text=_whole_answer(download.content)), query)
        try:
            answer.raise_for_oaipmh_error()
        except OAIPMHException as error:
            if isinstance(error, _HANDLED.get(query["verb"], ())):
                raise
            said = f"{type(error).__name__} {error}"
            for secret in self._secrets:
                said = said.replace(quote_plus(secret), "…").replace(secret, "…")
            said = " ".join(said.split())[:200]
            raise Unreadable(f"the repository refused ({said}); check the address") from None
        if answer.xml.find(_OAI + query["verb"]) is None or not _is_sound(answer):
            raise NotFetched("the answer is damaged XML; try again later, or tell the repository's keeper")
        return answer


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _whole_answer(content: bytes) -> str:
    """The root element alone. Scythe forgives bad XML, and would take a cut-off list for its last page."""
    text = _NOT_XML.sub(" ", content.decode(errors="replace"))
    if not (root := _ROOT.search(text)):
        raise NotFetched(
            "the answer is not OAI-PMH; the address ends in /oai for OJS, and in /oai/request or "
            "/server/oai/request for DSpace"
        )
    if not (end := _END.search(text)):
        raise NotFetched("the repository broke off its answer; try again later")
    return text[root.start() : end.end()]


def _is_sound(answer: OAIResponse) -> bool:
    """Whether the mending of bad XML has left each record and the token in its place."""
    places = {"datestamp": f"*/{_OAI}record/{_OAI}header/", "resumptionToken": "*/"}
    return all(
        len(re.findall(rf"<(?:\w+:)?{name}[\s/>]", answer.raw))
        == len(answer.xml.findall(place + _OAI + name))
        for name, place in places.items()
    )


def _items_in(xml: Any) -> list[Item]:
    try:
        return [_item_of(Record(element)) for element in xml.iterfind(f"*/{_OAI}record")]
    except (ValueError, TypeError, StopIteration):
        raise Unreadable("a record lacks its header or its metadata; tell the repository's keeper") from None


def _item_of(record: Record) -> Item:
    if not (identifier := (record.header.identifier or "").strip()):
        raise ValueError("no identifier")
    fields = None
    if not record.deleted:
        fields = {
            name: [_plain(value.strip()) for value in values if value and value.strip()]
            for name, values in record.metadata.items()
        }
    return Item(identifier, record.header.datestamp or "", fields)


def _plain(value: str) -> str:
    """OJS leaves entities such as `&nbsp;` in a text. In an address, `&sect=1` is none."""
    return value if is_url(value) else html.unescape(value)
