"""`trunglap sync` as its page shows it, and with the privileges that the page lists."""

import json
import re
import shlex
from pathlib import Path

import pytest

from indexer import Connection, Index, StoreError, SyncOptions
from indexer.stores.location import Location
from tests.articles import article
from tests.cli.conftest import run as run
from tests.servers import NEWEST, chosen_servers
from tests.servers.admin import call
from tests.servers.node import QUICK_START, Node
from tests.servers.secured import ROLES, running_secured
from tests.stores.command import finish, start
from tests.sync.newsroom import MAPPING, Newsroom, grouping, on_one_server

PAGE = (Path(__file__).parents[2] / "docs" / "sync.md").read_text("utf-8")


def test_the_worked_example_ends_in_a_search_that_shows_each_story_once(cluster_location, run):
    newsroom = Newsroom(cluster_location.store, f"user-{cluster_location.index}")
    target = ("--store", cluster_location.store, "--index", cluster_location.index)
    try:
        for kind, block in re.findall(r"^```(http|console)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL):
            if kind == "http":
                for method, path, body in re.findall(r"(\w+) /articles(\S*)\n(.*)", block):
                    answer = call(method, newsroom.url + path, json.loads(body))
            else:
                command, shown = block.partition("$ trunglap ")[2].split("\n", 1)
                printed = run(*shlex.split(command.replace("articles", newsroom.name)), *target).stdout
                assert re.sub(r"[\d.]+ s:", "", printed) == re.sub(r"[\d.]+ s:", "", shown)
                newsroom.refresh()
        assert [hit["_id"] for hit in answer["hits"]["hits"]] == ["wire", "own"]
    finally:
        newsroom.drop()


@on_one_server
def test_a_watch_prints_the_rounds_that_change_something_and_ends_well_on_sigterm(newsroom, cluster_location):
    newsroom.put({"a": article("a")})
    options = ("--from-index", newsroom.name, "--watch", 0.05, "--prune", "--format", "jsonl")
    with start(cluster_location, "sync", *options) as process:
        try:
            assert json.loads(process.stdout.readline())["added"] == 1
            newsroom.delete("a")
            assert json.loads(process.stdout.readline())["deleted"] == 1
        finally:
            process.terminate()
        assert finish(process) == ("", "")


@pytest.mark.endurance
def test_a_watch_goes_on_through_a_restart_of_the_server():
    with Node(NEWEST["elasticsearch"], heap="512m", jvm_options=QUICK_START) as node:
        node.start()
        newsroom = Newsroom(node.url, "articles").create()
        newsroom.put({"a": article("a"), "b": article("b")})
        options = (
            "--watch",
            0.2,
            "--prune",
            "--write-field",
            "story_id",
            "--retries",
            1,
            "--format",
            "jsonl",
        )
        with start(Location(node.url), "sync", "--from-index", "articles", *options) as process:
            try:
                assert json.loads(process.stdout.readline())["written"] == 2
                node.kill()
                assert "Trying again" in process.stderr.readline()
                node.start()
                newsroom.bulk([{"index": {"_id": "c"}}, {"body": article("a")}, {"delete": {"_id": "b"}}])
                done = json.loads(process.stdout.readline())
            finally:
                process.terminate()
        assert (done["added"], done["deleted"], grouping(newsroom.written())) == (1, 1, "ac")


@on_one_server
def test_csv_has_one_set_of_columns_and_a_rejection_exits_with_3(newsroom, cluster_location, run):
    newsroom.put({"a": article("a"), "photo": {"file": "1.jpg"}})
    target = ("--store", cluster_location.store, "--index", cluster_location.index)
    result = run("sync", "--from-index", newsroom.name, "--changes", "--format", "csv", *target, code=3)
    assert [line.split(",")[1] for line in result.stdout.splitlines()] == ["id", "a"]
    assert "1 added, 1 rejected" in result.stderr


@pytest.mark.parametrize("name", [name for name in chosen_servers() if name.startswith("elasticsearch")])
def test_the_listed_privileges_are_enough_and_needed(name, require_server):
    server = require_server(f"secured {name}", running_secured(name))
    clauses = PAGE.partition("## Privileges")[2].partition("## ")[0].split(";")
    reading, writing, mapping = (re.findall(r"`(\w+)`", clause) for clause in clauses)

    def sync(privileges, **options):
        role = {
            "indices": [
                *ROLES["owner"]["indices"],
                {"names": ["articles"], "privileges": sorted(set(privileges))},
            ]
        }
        body = {"name": "sync", "role_descriptors": {"sync": role}}
        key = call("POST", f"{server.url}/_security/api_key", body, server.admin)["encoded"]
        connection = Connection(api_key=key, ca_cert=server.files / "ca.pem")
        with Index(server.url, "news", connection=connection) as index:
            try:
                return index.sync("articles", SyncOptions(updated_field="updated_at", prune=True, **options))
            finally:
                index.drop()

    call("PUT", f"{server.url}/articles", {"mappings": MAPPING}, server.admin)
    call("PUT", f"{server.url}/articles/_doc/a?refresh=true", {"body": article("a")}, server.admin)
    assert sync(reading).added == 1
    with pytest.raises(StoreError, match="denied"):
        sync(reading, write_field="story_id")
    assert sync(reading + writing, write_field="story_id").written == 1
    assert sync(reading + writing + mapping, write_field="story").written == 1
