"""Seeded properties of the JSON and table readers. fuzz.py looks longer."""

import csv
import io
import json
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from indexer.readers import ReadOptions, read_upload
from tests.readers.records.invariants import SEEDS, check

SEEDED = settings(derandomize=True, deadline=None, max_examples=150, database=None)
AWKWARD = st.text('ab1 ệ"\\,;|\t\n[]{}:', max_size=12)
PIECES = [bytes([byte]) for byte in b'"\\,;\t\r\n[]{}:\0\xff'] + [b"1e999", b"null", b"\\ud800", b"text", b""]


def read(name, content):
    return [(one.id, one.text) for one in read_upload(name, content.encode(), ReadOptions(encoding="utf-8"))]


@pytest.mark.parametrize("kind", SEEDS)
def test_damaged_records_give_documents_that_read_back_or_rejections(kind):
    random = Random(12)
    for _ in range(600):
        content = bytearray(random.choice(SEEDS[kind]))
        for _ in range(random.randint(0, 4)):
            at = random.randrange(len(content))
            content[at : at + random.randint(0, 3)] = random.choice(PIECES)
        check(kind, random.randbytes(1) + content)


@SEEDED
@given(st.lists(AWKWARD, min_size=1, max_size=5), st.sampled_from([None, 0, 2]), st.booleans())
def test_json_gives_back_the_texts_that_were_written(texts, indent, as_array):
    records = [{"id": str(number), "text": text, "more": [{text: text}]} for number, text in enumerate(texts)]
    parts = [json.dumps(part, indent=indent) for part in ([records] if as_array else records)]
    assert read("a.json", "\n".join(parts)) == [(record["id"], record["text"]) for record in records]


@SEEDED
@given(st.lists(AWKWARD, min_size=1, max_size=5), st.sampled_from(",;|"), st.sampled_from(["\n", "\r\n"]))
def test_a_table_gives_back_the_cells_that_were_written(texts, separator, ending):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    content = io.StringIO()
    csv.writer(content, delimiter=separator, lineterminator=ending).writerows([("id", "text"), *rows])
    assert read("a.csv", content.getvalue()) == rows
