"""Keeps an index of today's format, from each store, with its answers. Run it once for each new format.

python -m tests.formats.record
"""

import gzip
import json
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

from indexer import Document, Heading, Index, Search, read
from indexer.stores.location import Location
from indexer.stores.protocol import FORMAT
from tests.servers import chosen_servers, running
from tests.servers.admin import call, indices_of

NAME = "trunglap-test-released"
EXAMPLES = Path(__file__).parents[2] / "examples"
RUSSIAN = "Городская библиотека открыла новый читальный зал, где по вечерам проходят встречи с писателями."
ENGLISH = "The ferries were running again by noon, after engineers had replaced the broken landing ramps."
ODD_DOCUMENTS = [
    Document(RUSSIAN, "#ru", "Читальный зал", {"tags": ["город", 2024], "nested": {"read": True}}),
    Document(ENGLISH, "đường-dẫn-dài/" * 40, language="en"),
    Document(
        "Mở đầu\nĐề tài khảo sát 12,5% hộ trồng lúa ở Đồng Tháp.\nKết luận\nNăng suất tăng đều qua ba vụ.",
        "luan-van.pdf",
        headings=(Heading(0, 6, 1), Heading(55, 63, 2)),
        pages=(0, 55),
    ),
    Document("Một ghi chú không có mã nên được lưu theo nội dung của chính nó."),
]


def observed(index, queries):
    """All that a user can see of an index, as JSON values. BM25 ties may order related documents anyhow."""
    searches = (Search(top=0), Search(mode="clusters", probe=1))
    seen = {
        "documents": {document.id: asdict(document) for document in index.export()},
        "clustering": asdict(index.status().clustering),
        "answers": [one.to_dict() for search in searches for one in index.query_many(queries, search=search)],
    }
    return json.loads(json.dumps(seen), parse_float=lambda digits: round(float(digits), 8))


def fill(index):
    index.add([EXAMPLES / "corpus.jsonl", *ODD_DOCUMENTS, {"id": "deleted", "text": RUSSIAN}])
    index.delete("deleted")
    index.cluster(3)


def cluster_dump(url):
    ((name, about),) = indices_of(Location(url, NAME)).items()
    hits = call("GET", f"{url}/{name}/_search?size=1000")["hits"]["hits"]
    definition = {key: about[key] for key in ("aliases", "mappings")}
    return {"index": name, "definition": definition, "entries": {hit["_id"]: hit["_source"] for hit in hits}}


def save(path, value):
    path.write_bytes(gzip.compress(json.dumps(value, ensure_ascii=False).encode(), mtime=0))


def main():
    folder = Path(__file__).with_name(str(FORMAT))
    folder.mkdir()  # a released format's files are never written again
    queries = [document.text for document in (*read(EXAMPLES / "queries.jsonl"), *ODD_DOCUMENTS)]
    with tempfile.TemporaryDirectory() as store:
        with Index(store, NAME) as index:
            fill(index)
            save(folder / "expected.json.gz", {"queries": queries, "observed": observed(index, queries)})
        shutil.make_archive(folder / "embedded", "xztar", store, NAME)
    with running(chosen_servers()[0]) as url, Index(url, NAME) as index:
        fill(index)
        save(folder / "cluster.json.gz", cluster_dump(url))
        index.drop()


if __name__ == "__main__":
    main()
