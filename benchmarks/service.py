"""`serve` on real news: what HTTP adds to a query, eight clients for minutes, and generated requests.

python -m benchmarks.service [latency] [load] [schema] [--store URL] [--seconds 300] [--articles 8000]

`schema` needs schemathesis.
"""

import argparse
import http.client
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import median

import psutil

from indexer import Index
from tests.articles import edited
from tests.service.serving import serve_command
from tests.shared_data import data_rows

QUERIES, CLIENTS, NAME = 300, 8, "service-benchmark"


class Caller:
    """One connection that is kept open, as a CMS would."""

    def __init__(self, url):
        self._connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=120)

    def call(self, method, path, body=None):
        encoded = body and json.dumps(body).encode()
        self._connection.request(method, path, encoded, {"content-type": "application/json"})
        reply = self._connection.getresponse()
        return reply.status, json.loads(reply.read())


def drafts(stored, unseen):
    """Half are edited copies of stored articles, and half are new."""
    for number in count():
        text = unseen[number % len(unseen)]["text"] if number % 2 else stored[number % len(stored)]["text"]
        yield {"text": edited(text, number, 0.02)}


def latency(index, url, queries):
    """Each query goes both ways in turn, after a pass that warms both."""
    caller, direct, served = Caller(url), [], []
    for _ in range(2):
        direct.clear()
        served.clear()
        for query in queries:
            began = time.perf_counter()
            answer = index.query(query)
            between = time.perf_counter()
            _, reply = caller.call("POST", "/query", {"document": query})
            served.append(time.perf_counter() - between)
            direct.append(between - began)
            assert [match["id"] for match in reply["matches"]] == [match.id for match in answer.matches]
    print(f"median Index.query {1000 * median(direct):.2f} ms, POST /query {1000 * median(served):.2f} ms")
    print(f"ratio {median(served) / median(direct):.2f}")


def load(process, url, stored, unseen, seconds):
    """Nine requests in ten are queries. The tenth admits a draft, which is then deleted."""
    end, sizes = time.monotonic() + seconds, []

    def work(client):
        caller, statuses = Caller(url), Counter()
        for number, draft in enumerate(drafts(stored[client::CLIENTS], unseen[client::CLIENTS])):
            if time.monotonic() > end:
                break
            path, id = "/admit" if number % 10 == 9 else "/query", f"draft-{client}-{number}"
            status, answer = caller.call("POST", path, {"document": draft | {"id": id}})
            statuses[status] += 1
            if answer.get("admitted"):
                statuses[caller.call("DELETE", f"/documents/{id}")[0]] += 1
        return statuses

    with ThreadPoolExecutor(CLIENTS) as pool:
        counts = pool.map(work, range(CLIENTS))
        for _ in range(10):
            time.sleep(seconds / 10)
            memory = psutil.Process(process.pid).memory_info()
            sizes.append(round((memory.rss - memory.shared) / 1e6))
        print(f"{CLIENTS} clients for {seconds} s: statuses {dict(sum(counts, Counter()))}")
        print(f"private memory at each tenth of the time: {sizes} MB")
        print(f"winners in each of 20 races: {Counter(race(pool, url, n) for n in range(20))}")


def race(pool, url, number):
    text, start = edited(" ".join(["bài"] * 200), number, share=1), threading.Barrier(CLIENTS)

    def admit(client):
        start.wait()
        return Caller(url).call(
            "POST", "/admit", {"document": {"id": f"race-{number}-{client}", "text": text}}
        )

    return sum(answer["admitted"] for _, answer in pool.map(admit, range(CLIENTS)))


def schema(url, folder):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{url}/openapi.json",
        "--checks",
        checks,
    ]
    subprocess.run([*command, "--max-examples", "100"], cwd=folder, check=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["latency", "load", "schema"])
    parser.add_argument("--store")
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--articles", type=int, default=8000)
    options = parser.parse_args()
    rows = data_rows("news.jsonl.xz", 4 * options.articles, 2)
    stored, unseen = rows[::2], rows[1::2]
    with tempfile.TemporaryDirectory() as folder, Index(store := options.store or folder, NAME) as index:
        index.add(stored)
        try:
            with serve_command(folder, "--store", store, "--index", NAME) as (process, url):
                threading.Thread(target=sys.stderr.writelines, args=(process.stderr,), daemon=True).start()
                if "latency" in options.parts:
                    queries = drafts(stored[::13], unseen[::13])
                    latency(index, url, [next(queries) for _ in range(QUERIES)])
                if "load" in options.parts:
                    load(process, url, stored, unseen, options.seconds)
                if "schema" in options.parts:
                    schema(url, folder)
        finally:
            index.drop()


if __name__ == "__main__":
    main()
