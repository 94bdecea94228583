"""What must hold of any bytes that are read as records. The fuzzer and the property tests share it."""

import json
from contextlib import suppress

from indexer.document import Document, fault_in
from indexer.readers import ReadOptions, from_records, read_upload, to_record

_NAMES = {"json": ("a.jsonl", "a.json", "a"), "table": ("a.csv", "a.tsv", "a.txt")}
_OPTIONS = (
    ReadOptions(),
    ReadOptions(text_field=["text", "a.b"], id_field="id"),
    ReadOptions(text_field="a.0", title_field="text", text_format="text"),
    ReadOptions(encoding="utf-16"),
    ReadOptions(encoding="tcvn3"),
)
_STRUCTURE = {"headings": [[0, 1, 2]], "pages": [0], "warnings": [["a", "b"]], "quotations": [[0, 1]]}
SEEDS = {
    "json": [
        '{"id": 1.0, "text": "phà", "a": {"b": ["x"]}}\n{"Nội dung": ["a"], "_id": {"$oid": "7"}}\n'.encode(),
        b'[\n {"text": "a\\ud83d\\"", "a": [1e9, null, true]},\n {"content": "<p>a<br>b</p>", "title": 5}\n]',
        b'{"total": 2, "data": [{"text": "a"}, {"text": "", "html": "<b>b</b>"}]}',
        json.dumps({"text": "ab", "_trunglap": {"language": "vi", **_STRUCTURE}}).encode(),
    ],
    "table": [
        'Mã,Nội dung,Năm\r\n="007","Bến ""phà""\ncũ",2020\r\n12.0,b,\r\n'.encode(),
        b'id\ttext\ta.b\n1\t"a\tx\n2\tb\tx\n3\tc"\tx\n',
        b'sep=;\nA list;;\n\nid; text; a\n1; "a; b"; c\n',
        'text\n"ViÖt Nam"\nb'.encode("utf-16"),
    ],
}


def check(kind, content):
    """The first byte picks the file's name and the options."""
    choice, content = sum(content[:1]), content[1:]
    name, options = _NAMES[kind][choice % 3], _OPTIONS[choice % 5]
    outcomes = list(read_upload(name, content, options))
    for outcome in outcomes:
        assert outcome.origin.startswith(name)
        if not isinstance(outcome, Document):
            assert outcome.cause.encode(errors="backslashreplace")
            continue
        assert fault_in(outcome) is None
        exported = json.loads(json.dumps(to_record(outcome)))
        [again] = from_records([("", None, exported)], ReadOptions())
        assert (again, again.warnings) == (outcome, outcome.warnings)
    if name.endswith(".json") and options == ReadOptions():
        with suppress(ValueError, RecursionError):
            parsed = json.loads(content.decode())
            assert not isinstance(parsed, list) or len(outcomes) == len(parsed), "a record went missing"
