"""The `trunglap` command on a cluster in trouble. The full-size runs need `pytest --endurance -s`."""

import contextlib
import json
import random
import signal
from collections import Counter

import psutil
import pytest

from benchmarks import planted
from indexer.stores.location import Location
from tests.servers import EXTERNAL, chosen_servers
from tests.servers.admin import call, lose_a_shard, wait_for
from tests.servers.cluster import running_cluster
from tests.servers.node import QUICK_START, Node
from tests.servers.proxy import DROP, Proxy, Reply
from tests.shared_data import data_file, data_rows
from tests.stores.command import finish, rows_of, start, write_rows

OWN_SERVERS = [name for name in chosen_servers() if name != EXTERNAL]
SYLLABLES = "giá vàng tăng bão lũ miền trung xe điện trường học mới cầu đường lúa gạo chợ phố sông núi"


def made_up_articles(count):
    chance = random.Random(1)
    return [{"id": f"d{n}", "text": " ".join(chance.choices(SYLLABLES.split(), k=300))} for n in range(count)]


def real_articles(count):
    return data_rows("news.jsonl.xz", count)


def stored_texts(store):
    return sorted((stored.id, stored.document.text) for stored in store.scan())


def texts_of(articles):
    return sorted((article["id"], article["text"]) for article in articles)


class Storm:
    """429s for a tenth of all requests and of all items, dropped connections, and two disasters."""

    def __init__(self, proxy, node, size):
        self.proxy, self.node, self.size = proxy, node, size
        self.indexer, self.orphans = None, []
        self.faults = Counter()
        self.acknowledged = set()
        self._chance = random.Random(1)

    def __call__(self, request):
        number = len(self.proxy.requests)
        if number % 10 == 0:
            return self._count("request refused", Reply(429))
        if number % 7 == 0:
            return self._count(
                "connection dropped", self.proxy.store_then_drop(request) if number % 2 else DROP
            )
        if "_bulk" not in request.path:
            return self.proxy.forward(request)
        if len(self.acknowledged) >= 0.3 * self.size and not self.faults["server killed"]:
            self.node.kill()
            self.node.launch()
            return self._count("server killed", DROP)
        if len(self.acknowledged) >= 0.6 * self.size and not self.faults["indexer killed"]:
            self.orphans = psutil.Process(self.indexer.pid).children(recursive=True)
            self.indexer.kill()
            return self._count("indexer killed", DROP)
        return self._reject_a_tenth(request)

    def _reject_a_tenth(self, request):
        ids = request.written_ids()
        rejected = {id for id in ids if self._chance.random() < 0.1}
        reply = self.proxy.reject_items(request, rejected.__contains__)
        if reply is not DROP and reply.status == 200:
            items = json.loads(reply.body)["items"]
            self.acknowledged |= {
                id for id, item in zip(ids, items, strict=True) if "error" not in item["index"]
            }
            self.faults["item refused"] += len(rejected)
        return reply

    def _count(self, fault, reply):
        self.faults[fault] += 1
        return reply


@pytest.mark.parametrize(
    ("name", "articles", "size"),
    [
        *((name, made_up_articles, 1000) for name in OWN_SERVERS[:1]),
        *(pytest.param(name, real_articles, 20_000, marks=pytest.mark.endurance) for name in OWN_SERVERS),
    ],
)
def test_every_article_arrives_once_through_a_storm(name, articles, size, url_of, connect, tmp_path):
    url_of(name)  # skips where there is no such server
    articles = articles(size)
    corpus = write_rows(tmp_path / "corpus.jsonl", articles)
    with Node(name, jvm_options=QUICK_START) as node, Proxy(node.url) as proxy:
        node.start()
        proxy.fault = storm = Storm(proxy, node, size)
        storm.indexer = start(Location(proxy.url), "index", corpus)
        storm.indexer.wait()
        for worker in storm.orphans:
            with contextlib.suppress(psutil.NoSuchProcess):
                worker.kill()
        finish(storm.indexer, -signal.SIGKILL)
        finished, first_run = set(storm.acknowledged), len(proxy.seen("_bulk"))

        (summary,) = rows_of(start(Location(proxy.url), "index", corpus, "--format", "jsonl"))

        sent_again = {id for request in proxy.seen("_bulk")[first_run:] for id in request.written_ids()}
        print(f"{name}: {dict(storm.faults)}; {len(finished)} stored before the kill; then {summary}")
        assert len(storm.faults) == 5
        assert not finished & sent_again
        assert summary == {
            "indexed": len(sent_again),
            "replaced": 0,
            "unchanged": size - len(sent_again),
            "rejected": 0,
        }
        assert stored_texts(connect(Location(node.url))) == texts_of(articles)
        assert rows_of(start(Location(proxy.url), "status", "--format", "jsonl"))[0]["documents"] == size


def test_with_a_shard_missing_query_exits_4(cluster_location, tmp_path):
    articles = made_up_articles(1)
    finish(start(cluster_location, "index", write_rows(tmp_path / "corpus.jsonl", articles)))
    lose_a_shard(cluster_location)
    query = start(cluster_location, "query", "--text", articles[0]["text"], "--retries", "1")
    output, errors = finish(query, exit_code=4)
    assert (output, "missing shard" in errors) == ("", True)


def index_from_two_sides_while_a_node_dies(nodes, articles, folder):
    location = Location(",".join(node.url for node in nodes), "three")
    halves = [write_rows(folder / f"half-{half}.jsonl", articles[half::2]) for half in (0, 1)]
    indexers = [start(location, "index", half, "--shards", 3, "--replicas", 1) for half in halves]

    def written():
        stats = call("GET", f"{nodes[0].url}/_stats/indexing")["_all"]["primaries"]
        return stats.get("indexing", {}).get("index_total", 0)

    wait_for(lambda: written() > len(articles) / 3)
    leader = call("GET", f"{nodes[0].url}/_cat/master?format=json")[0]["node"]
    assert [indexer.poll() for indexer in indexers] == [None, None]
    next(node for node in nodes if node.settings["node.name"] == leader).kill()
    for indexer in indexers:
        finish(indexer)
    return location


@pytest.mark.endurance
@pytest.mark.parametrize("name", OWN_SERVERS)
def test_three_nodes_lose_their_leader_and_nothing_else(name, url_of, connect, tmp_path):
    data_file("news.jsonl.xz")
    corpus, queries = planted.plant(tmp_path, seed=7)
    articles = list(map(json.loads, corpus.read_bytes().splitlines()))

    def figures_on(location):
        answers = rows_of(start(location, "query", queries, "--format", "jsonl"))
        figures = planted.score(tmp_path, write_rows(tmp_path / "answers.jsonl", answers))
        return {figure: figures[figure] for figure in planted.FIGURES}

    url_of(name)  # skips where there is no such server
    with running_cluster(name, 3) as nodes:
        three_shards = index_from_two_sides_while_a_node_dies(nodes, articles, tmp_path)
        assert stored_texts(connect(three_shards)) == texts_of(articles)
        one_shard = Location(three_shards.store, "one")
        finish(start(one_shard, "index", *tmp_path.glob("half-*"), "--shards", 1, "--replicas", 0))
        on_three, on_one = figures_on(three_shards), figures_on(one_shard)
    print(f"{name}: {on_three} on three shards; {on_one} on one")
    assert on_one["found"] > 0.99
    assert on_three == pytest.approx(on_one, abs=0.005)
