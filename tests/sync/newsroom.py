"""An ordinary index of a user's, and what its owner does to it."""

import json
import time

import pytest
import urllib3

from tests.servers import chosen_servers
from tests.servers.admin import call

MAPPING = {"properties": {"updated_at": {"type": "date"}, "story_id": {"type": "keyword"}}}

on_one_server = pytest.mark.parametrize("server_url", chosen_servers()[:1], indirect=True)
"""For a test of trunglap's own rules, whose requests other tests send to each server."""


def now():
    return int(time.time() * 1000)


class Newsroom:
    def __init__(self, server, name):
        self.server, self.name, self.url = server, name, f"{server}/{name}"

    def create(self, mappings=MAPPING, **settings):
        call("PUT", self.url, {"settings": {"number_of_replicas": 0, **settings}, "mappings": mappings})
        return self

    def drop(self):
        urllib3.request("DELETE", self.url)

    def bulk(self, lines, refresh=True):
        answer = urllib3.request(
            "POST",
            f"{self.url}/_bulk?refresh={json.dumps(refresh)}",
            body="".join(f"{json.dumps(line)}\n" for line in lines),
            headers={"content-type": "application/x-ndjson"},
            timeout=120,
        ).json()
        assert not answer["errors"], answer

    def put(self, documents, refresh=True):
        """Whole documents by id, as a CMS saves them. A text stands for a document with it, edited now."""
        fields = {
            id: {"body": one, "updated_at": now()} if isinstance(one, str) else one
            for id, one in documents.items()
        }
        self.bulk([line for id in fields for line in ({"index": {"_id": id}}, fields[id])], refresh)

    def delete(self, *ids):
        self.bulk([{"delete": {"_id": id}} for id in ids])

    def refresh(self):
        call("POST", f"{self.url}/_refresh")

    def hits(self, **body):
        self.refresh()
        return call("POST", f"{self.url}/_search", {"size": 10_000, "version": True, **body})["hits"]["hits"]

    def documents(self):
        return {hit["_id"]: hit["_source"] for hit in self.hits()}

    def versions(self):
        return {hit["_id"]: hit["_version"] for hit in self.hits()}

    def written(self):
        return {id: fields.get("story_id") for id, fields in self.documents().items()}

    def collapsed(self):
        """The story id of each hit, when the server shows each story once."""
        return sorted(hit["fields"]["story_id"][0] for hit in self.hits(collapse={"field": "story_id"}))


def stories_in(index):
    return {document.id: document.metadata["_story_id"] for document in index.export()}


def grouping(stories):
    """As `ab c`, where the ids are letters."""
    members = {}
    for id, story in sorted(stories.items()):
        members[story] = members.get(story, "") + id
    return " ".join(members.values())
