"""The indices behind a name: which are ours, and how one is made.

The user's name, `news`, is an alias for the live generation: `news.v1`, and after a rebuild `news.v2-…`.
Each generation is written through an alias of its own. So a write can never make an index by accident,
or land in a generation that its writer has not checked.
"""

import json
import uuid
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from indexer.errors import InputError, StoreError, UnknownIndexError
from indexer.stores.elasticsearch.client import Client, Json
from indexer.stores.elasticsearch.failures import MissingIndexError, RefusedError
from indexer.stores.location import Location
from indexer.stores.protocol import FORMAT

_OWNER = "trunglap"


@dataclass(frozen=True, slots=True)
class Generation:
    """One of our indices, as the server described it."""

    index: str
    number: int
    format: int
    analyser: str
    aliases: Json
    settings: Json
    unkept: frozenset[str]
    """Its fields that `_source` leaves out, as someone's index template may have asked."""
    has_vectors: bool
    """Whether it has the fields that mark a document as having vectors."""

    @property
    def write_alias(self) -> str:
        return _write_alias(self.index)

    def has_block(self, name: str) -> bool:
        return str(self.settings.get(f"index.blocks.{name}")) == "true"

    def require_kept(self, fields: Collection[str] | None = None) -> None:
        """Refuse to go on where the server would lose one of these fields, or of any for None."""
        if lost := sorted(self.unkept if fields is None else self.unkept.intersection(fields)):
            raise StoreError(
                f"An index template leaves {', '.join(lost)} out of the _source of '{self.index}', so the "
                "server would lose them. Give --index a name that the template does not match, or change it."
            )


class Generations:
    """Every generation of one name."""

    def __init__(self, client: Client, location: Location) -> None:
        self.name = location.index
        self._client = client
        self._connection = location.connection

    def live(self) -> Generation:
        address = self._client.endpoint.address
        try:
            described = self._describe(self.name)
        except MissingIndexError:
            raise UnknownIndexError.at(address, self.name) from None
        ours = self._ours(described)
        if len(ours) != 1 or len(described) != 1:
            raise InputError(
                f"'{self.name}' in {address} was not made by trunglap under that name, and is left alone. "
                "Choose another name with --index; to read its documents, use `trunglap index --from-index`."
            )
        if ours[0].format > FORMAT:
            raise StoreError(
                f"The index '{self.name}' has format {ours[0].format}, and this trunglap reads format "
                f"{FORMAT}. Upgrade trunglap."
            )
        return ours[0]

    def successor_of(self, gone: Generation) -> Generation:
        """The live generation, provided that work begun on `gone` can go on in it."""
        live = self.live()
        if live.analyser != gone.analyser:
            raise StoreError(f"The index '{self.name}' was rebuilt with another analyser. Run this again.")
        if live.write_alias not in live.aliases:
            raise StoreError(
                f"The alias '{live.write_alias}' was removed. Run `trunglap reindex` to mend it."
            )
        return live

    def unfinished(self) -> list[Generation]:
        """What a running or interrupted rebuild has made."""
        return [
            each for each in self._ours(self._describe(f"{self.name}.v*")) if self.name not in each.aliases
        ]

    def create_first(self, analyser: str) -> Generation:
        """All writers try the same index name, so the server lets just one of them make it."""
        index = f"{self.name}.v1"
        self._create(index, analyser, None, {self.name: {"is_write_index": True}})
        try:
            return self._whole_or_removed(self.live())
        except UnknownIndexError:
            raise InputError(
                f"An index named '{index}' is in the way in {self._client.endpoint.address}, and is left "
                "alone. Choose another name with --index."
            ) from None

    def create_next(self, live: Generation, analyser: str) -> Generation:
        """The random suffix keeps two rebuilds out of each other's index."""
        index = f"{self.name}.v{live.number + 1}-{uuid.uuid4().hex[:8]}"
        self._create(index, analyser, live, {})
        return self._whole_or_removed(self._ours(self._describe(index))[0])

    def _whole_or_removed(self, new: Generation) -> Generation:
        """No writer puts anything in one that would lose fields, so it is still empty."""
        if new.unkept:
            with suppress(StoreError):
                self._client.request("DELETE", f"/{new.index}")
        new.require_kept()
        return new

    def _create(self, index: str, analyser: str, before: Generation | None, aliases: Json) -> None:
        settings, mappings = shipped("settings.json"), shipped("mappings.json")
        number, inherited = (before.number + 1, before.settings) if before else (1, {})
        if before and before.has_vectors:
            mappings["properties"] |= shipped("vectors.json")["marks"]
        # Serverless refuses these two, and so never shows them to be inherited.
        for setting, asked in (
            ("index.number_of_shards", self._connection.shards),
            ("index.number_of_replicas", self._connection.replicas),
        ):
            if (value := inherited.get(setting) if asked is None else asked) is not None:
                settings[setting] = value
        mark = {"name": self.name, "generation": number, "format": FORMAT, "analyser": analyser}
        body = {
            "settings": settings,
            "mappings": mappings | {"_meta": {_OWNER: mark}},
            "aliases": aliases | {_write_alias(index): {}},
        }
        try:
            self._client.request("PUT", f"/{index}", body)
        except RefusedError as error:
            if "resource_already_exists_exception" not in error.kinds:
                raise

    def _describe(self, pattern: str) -> Json:
        return self._client.request("GET", f"/{pattern}?flat_settings=true")

    def _ours(self, described: Json) -> list[Generation]:
        return [
            Generation(
                index,
                mark["generation"],
                mark["format"],
                mark["analyser"],
                about["aliases"],
                about["settings"],
                unkept_fields(about["mappings"], about["mappings"].get("properties", ())),
                "encoded" in about["mappings"].get("properties", ()),
            )
            for index, about in described.items()
            if (mark := _mark_of(about)).get("name") == self.name
        ]


def unkept_fields(mappings: Json, fields: Collection[str]) -> frozenset[str]:
    """Those of the top-level fields that an index with these mappings leaves out of `_source`."""
    rules = mappings.get("_source", {})

    def is_kept(field: str) -> bool:
        included = any(fnmatchcase(field, pattern) for pattern in rules.get("includes") or ["*"])
        excluded = any(fnmatchcase(field, pattern) for pattern in rules.get("excludes", ()))
        return rules.get("enabled", True) and included and not excluded

    return frozenset(field for field in fields if not is_kept(field))


def _mark_of(about: Any) -> Json:
    for key in ("mappings", "_meta", _OWNER):
        about = about.get(key) if isinstance(about, dict) else None
    return about if isinstance(about, dict) else {}


def _write_alias(index: str) -> str:
    return f"{index}.write"


def shipped(name: str) -> Json:
    """A file of `mappings/`, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parents[2]
    folder = package / "mappings" if (package / "mappings").is_dir() else package.parent / "mappings"
    content: Json = json.loads((folder / name).read_text(encoding="utf-8"))
    return content
