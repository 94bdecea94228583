"""`sync --watch` beside three editors, killed twice: is it right at the end, and what does a round cost?

python -m benchmarks.sync [time] [kill] [--articles 8000]

It uses the first of the tests' servers.
"""

import argparse
import json
import random
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

import urllib3

from indexer import Index
from indexer.api.requests import document_from
from indexer.stores.elasticsearch.records import lease_id
from indexer.stores.location import Location
from tests.articles import edited
from tests.servers import chosen_servers, running
from tests.servers.admin import wait_for
from tests.shared_data import data_rows
from tests.stores.command import rows_of, start
from tests.sync.newsroom import Newsroom, now, stories_in

ROUNDS, KILLS, EDITORS, CHANGES = 50, (15, 35), 3, 20
OPTIONS = ("--updated-field", "updated_at", "--prune", "--write-field", "story_id", "--format", "jsonl")


class Editor:
    """Changes documents of its own, and knows what they should hold."""

    def __init__(self, name, documents, unused_texts):
        self.name, self.documents, self._unused = name, documents, unused_texts
        self._chance, self._made = random.Random(name), 0

    def changes(self, count):
        """Bulk lines: new articles, reprints, whole saves, partial updates and deletions, in turn."""
        lines = []
        for id in self._chance.sample(list(self.documents), count):
            self._made += 1
            kind, new_id, body = self._made % 6, f"{self.name}-{self._made}", self.documents[id]["body"]
            if kind < 2:
                del self.documents[id]
                lines.append({"delete": {"_id": id}})
            elif kind == 2:
                changed = {"body": edited(body, self._made, 0.01), "updated_at": now()}
                self.documents[id] |= changed
                lines += [{"update": {"_id": id, "retry_on_conflict": 5}}, {"doc": changed}]
            else:
                target, text = {
                    3: (id, self._unused.pop()),
                    4: (new_id, self._unused.pop()),
                    5: (new_id, body),
                }[kind]
                self.documents[target] = {"body": text, "outlet": self.name, "updated_at": now()}
                lines += [{"index": {"_id": target}}, self.documents[target]]
        return lines


@contextmanager
def filled_newsroom(url, size):
    texts = [row["text"] for row in data_rows("news.jsonl.xz", 2 * size + 3000)]
    random.Random(0).shuffle(texts)
    unused = texts[size:]
    documents = [(f"a{n}", {"body": texts[n], "outlet": "wire", "updated_at": now()}) for n in range(size)]
    newsroom = Newsroom(url, f"articles-{uuid.uuid4().hex[:8]}").create(number_of_shards=2)
    location = Location(url, f"trunglap-{newsroom.name}")
    try:
        for first in range(0, size, 1000):
            newsroom.put(dict(documents[first : first + 1000]))
        yield (
            newsroom,
            location,
            [Editor(f"e{n}", dict(documents[n::EDITORS]), unused) for n in range(EDITORS)],
        )
    finally:
        newsroom.drop()
        start(location, "drop", "--yes").communicate()


@contextmanager
def watching(newsroom, location, pause):
    with start(location, "sync", "--from-index", newsroom.name, *OPTIONS, "--watch", pause) as process:
        try:
            yield process
        finally:
            process.kill()


def is_in_a_round(location):
    lease = lease_id("sync").replace("#", "%23")
    return urllib3.request("GET", f"{location.store}/{location.index}/_doc/{lease}").status == 200


def time_rounds(newsroom, location, editor):
    """Every article was saved within the overlap, which is the dearest case for a round."""
    with watching(newsroom, location, 1) as process:
        first, rounds = json.loads(process.stdout.readline()), []
        newsroom.refresh()
        while len(rounds) < 7:
            newsroom.bulk(editor.changes(CHANGES))
            seen = 0
            while seen < CHANGES:  # a round that was under way may have taken some of them
                done = json.loads(process.stdout.readline())
                seen += (changes := done["added"] + done["updated"] + done["deleted"])
            if changes == CHANGES:
                rounds.append(done["seconds"])
        process.terminate()
        process.wait()
    print(f"first run: {first['added']:,} articles in {first['seconds']:.1f} s")
    print(f"{CHANGES} changes: {rounds} s; the median is 1/{first['seconds'] / median(rounds):.0f} of that")


def edit_and_kill(newsroom, location, editors):
    def edit(editor):
        newsroom.bulk(editor.changes(CHANGES // EDITORS + 1), refresh=False)

    with ThreadPoolExecutor(EDITORS) as pool:
        for first, last in zip((0, *KILLS), (*KILLS, ROUNDS), strict=True):
            with watching(newsroom, location, 0.1) as process:
                process.stdout.readline()
                for _ in range(first, last):
                    list(pool.map(edit, editors))
                    time.sleep(0.5)
                if last in KILLS:
                    wait_for(lambda: is_in_a_round(location))
                    time.sleep(random.uniform(0, 0.3))
                else:
                    process.terminate()
                    process.wait()
    newsroom.refresh()
    rows_of(start(location, "sync", "--from-index", newsroom.name, *OPTIONS))


def check(newsroom, location, editors):
    expected = {id: fields for editor in editors for id, fields in editor.documents.items()}
    theirs = newsroom.documents()
    written = {id: fields.pop("story_id", None) for id, fields in theirs.items()}
    with Index(location.store, location.index) as index:
        ours, stories, groups = {one.id: one for one in index.export()}, stories_in(index), index.groups()
    texts = {id: document_from(fields, id).text for id, fields in theirs.items()}
    pairs = [(group.keep, copy.id) for group in groups for copy in group.duplicates]
    outcomes = {
        "trunglap holds exactly the source's documents": {id: one.text for id, one in ours.items()} == texts,
        "no field of the user's but the story id has changed": theirs == expected,
        "the written ids are trunglap's": written == stories,
        "collapse shows each story once": newsroom.collapsed() == sorted(set(stories.values())),
    }
    for claim, holds in outcomes.items():
        print(f"{claim}: {holds}")
    together = sum(stories[keep] == stories[copy] for keep, copy in pairs)
    print(f"{len(ours):,} documents in {len(set(stories.values())):,} stories")
    print(f"of the {len(pairs)} copies that `groups` finds, {together} share their original's story")
    return all(outcomes.values())


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["time", "kill"])
    parser.add_argument("--articles", type=int, default=8000)
    options = parser.parse_args()
    with running(chosen_servers()[0]) as url, filled_newsroom(url, options.articles) as made:
        newsroom, location, editors = made
        if "time" in options.parts:
            time_rounds(newsroom, location, editors[0])
        if "kill" in options.parts:
            edit_and_kill(newsroom, location, editors)
            sys.exit(not check(newsroom, location, editors))


if __name__ == "__main__":
    main()
