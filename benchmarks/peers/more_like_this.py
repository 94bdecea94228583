"""The server's own `more_like_this`, on plain words or on folded 3-shingles with queries in pieces.

python -m benchmarks.peers.more_like_this plain|shingles CORPUS QUERIES URL
"""

import json
import sys
from collections import defaultdict
from itertools import islice

import urllib3

from benchmarks.peers.exchange import index_is_done, print_answer, records

PIECE = 500
FILTERS = {"plain": ["lowercase", "asciifolding"], "shingles": ["lowercase", "asciifolding", "three"]}
TUNING = {
    "plain": {"max_query_terms": 100, "minimum_should_match": "80%"},
    "shingles": {"max_query_terms": PIECE, "minimum_should_match": 15},
}


def analysis(kind):
    """`asciifolding` alone leaves the accents of decomposed text, which then matches nothing."""
    three = {"type": "shingle", "min_shingle_size": 3, "max_shingle_size": 3, "output_unigrams": False}
    return {
        "char_filter": {"marks": {"type": "pattern_replace", "pattern": r"[\p{M}\p{Cf}]", "replacement": ""}},
        "filter": {"three": three},
        "analyzer": {"default": {"char_filter": ["marks"], "tokenizer": "standard", "filter": FILTERS[kind]}},
    }


def in_batches(items, size):
    items = iter(items)
    return iter(lambda: list(islice(items, size)), [])


def main(kind, corpus, queries, url):
    http, index = urllib3.PoolManager(timeout=600), f"{url}/peer-{kind}"

    def send(method, path, lines=()):
        body = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
        response = http.request(method, index + path, body=body, headers={"content-type": "application/json"})
        assert response.status == 200 and not response.json().get("errors"), response.data[:500]
        return response.json()

    def search(text):
        like = {"fields": ["text"], "like": text, "min_term_freq": 1, "min_doc_freq": 1}
        query = {"more_like_this": like | TUNING[kind]}
        return {"query": query, "size": 10, "_source": False, "track_total_hits": False}

    def pieces(text):
        words = text.split()
        return [text] if kind == "plain" else [" ".join(piece) for piece in in_batches(words, PIECE)]

    settings = {
        "number_of_replicas": 0,
        "refresh_interval": "30s",
        "analysis": analysis(kind),
    }
    mappings = {"properties": {"text": {"type": "text", "index_options": "freqs"}}}
    send("PUT", "", [{"settings": settings, "mappings": mappings}])
    for batch in in_batches(records(corpus), 500):
        send(
            "POST",
            "/_bulk",
            [line for r in batch for line in ({"index": {"_id": r["id"]}}, {"text": r["text"]})],
        )
    send("POST", "/_refresh")
    index_is_done()

    for batch in in_batches(records(queries), 50):
        asked = [(record["id"], piece) for record in batch for piece in pieces(record["text"])]
        responses = send("POST", "/_msearch", [line for _, piece in asked for line in ({}, search(piece))])
        scores = {record["id"]: defaultdict(float) for record in batch}
        for (id, _), response in zip(asked, responses["responses"], strict=True):
            for hit in response["hits"]["hits"]:
                scores[id][hit["_id"]] = max(scores[id][hit["_id"]], hit["_score"])
        for id, own in scores.items():
            print_answer(id, own)
    send("DELETE", "")


if __name__ == "__main__":
    main(*sys.argv[1:])
