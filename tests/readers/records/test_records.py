import datetime
import json

import pytest
from hypothesis import given, settings, strategies as st

from indexer.document import Document, Heading, Rejected
from indexer.errors import InputError
from indexer.readers import ReadOptions, from_records, limits, to_record
from tests.readers.samples import FERRY, LIBRARY, document, documents, headings, outcomes

RECORDS = [{"id": "007", "text": FERRY, "tags": ["a]", {"b": '"},'}]}, {"id": "8", "text": LIBRARY}]


def converted(fields, **options):
    (outcome,) = from_records([("here", None, fields)], ReadOptions(**options))
    return outcome


@pytest.mark.parametrize(
    "names",
    [
        ("id", "title", "text"),
        ("ID", "Name", "Content"),
        ("Mã", "TIÊU ĐỀ", "Nội dung"),
        ("ma_so", "tên", "tomTat"),
    ],
)
def test_fields_are_found_by_their_usual_names(names):
    fields = dict(zip(names, (12.0, "Phà", FERRY), strict=True)) | {"url": "u", "pages": 3}
    assert converted(fields) == Document(FERRY, "12", "Phà", {"url": "u", "pages": 3})


def test_a_full_text_wins_over_a_summary():
    assert converted({"tóm tắt": "a", "nội dung": "b"}) == Document("b", metadata={"tóm tắt": "a"})


def test_an_unclear_title_is_left_as_metadata():
    assert converted({"text": "a", "name": "b", "subject": "c"}).metadata == {"name": "b", "subject": "c"}


def test_dotted_paths_leave_the_other_fields_as_metadata():
    fields = {"a": {"b": FERRY, "c": 1}, "key": {"n": 5}, "x.y": "Phà", "text": "other"}
    found = converted(fields, text_field="a.b", id_field="key.n", title_field="x.y")
    assert found == Document(FERRY, "5", "Phà", {"a": {"c": 1}, "text": "other"})
    assert fields["a"]["b"] == FERRY


@pytest.mark.parametrize(
    ("fields", "options", "message"),
    [
        ({"a": "x", "b": "y"}, {}, "'a', 'b'.*--text-field"),
        ({"body": "x", "content": "y"}, {}, "'body' or 'content'.*--text-field"),
        ({"text": "x"}, {"text_field": "txt"}, "no field 'txt' among 'text'"),
    ],
)
def test_unclear_fields_are_listed(fields, options, message):
    with pytest.raises(InputError, match=message):
        converted(fields, **options)


def test_a_mistyped_id_field_is_pointed_out(caplog):
    assert converted({"text": "x", "key": 1}, id_field="kye").id is None
    assert "no field 'kye'" in caplog.text


def test_unclear_fields_in_a_folder_cost_only_that_file(saved):
    saved("in/a.json", '{"version": 1}')
    saved("in/b.txt", FERRY)
    assert [type(outcome) for outcome in outcomes("in")] == [Rejected, Document]


def test_the_fallback_id_serves_only_a_record_without_one():
    records = [("a", "x", {"text": "a"}), ("b", "y", {"text": "b", "id": 0})]
    assert [found.id for found in from_records(records, ReadOptions())] == ["x", "0"]


def test_values_are_made_storable():
    found = converted(
        {"text": "a\ud83d", "k\udc00": [float("nan"), datetime.date(2024, 5, 3)], 7: {1: 1e999}}
    )
    assert found == Document("a\ufffd", metadata={"k\ufffd": [None, "2024-05-03"], "7": {"1": None}})


def test_text_is_kept_exactly_and_an_empty_one_is_passed_on():
    assert [converted({"text": text}).text for text in (" a\r\nhoa\u0300 ", "", None)] == [
        " a\r\nhoa\u0300 ",
        "",
        "",
    ]


def test_an_html_field_is_read_where_there_is_no_text():
    found = converted({"text": "", "html": f"<h2>Phà</h2><p>{FERRY}<script>x()</script></p>"})
    assert (found.text, headings(found), found.metadata) == (f"Phà\n{FERRY}", [("Phà", 2)], {})


@pytest.mark.parametrize(
    ("line", "word"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1, 2]", "not a JSON object"),
        (b'{"title": "x"}', "no text field"),
        (b'{"text": 5}', "number"),
        (b'{"text": {"vi": "x"}}', "text.vi"),
        (b'{"text": "x", "id": [1]}', "list"),
        (b'{"text": "\xff\xfe"}', "UTF-8"),
        (b'{"text": "x", "_trunglap": {"headings": [[0, 9, 1]]}}', "does not fit"),
        (b'{"text": "x", "a": ' + b"[" * 200 + b"]" * 200 + b"}", "nested"),
        (b'{"a": ' + b"[" * 500_000, "nested"),
        (b'{"text": "' + b"a" * 700_000 + b'"}', "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_broken_line_is_named_and_the_rest_goes_on(saved, monkeypatch, line, word, place):
    monkeypatch.setattr(limits, "TEXT_BYTES", 600_000)
    lines = [json.dumps(record).encode() for record in RECORDS]
    lines.insert(place, line)
    found = outcomes(saved("a.jsonl", b"\n".join(lines)))
    rejected = found.pop(place)
    assert rejected.origin == f"a.jsonl:{place + 1}"
    assert word in rejected.cause
    assert [good.id for good in found] == ["007", "8"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2, ensure_ascii=False),
        json.dumps({"total": 2, "data": RECORDS}, indent=2),
        "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    ],
    ids=["array", "indented", "wrapped", "lines", "one after another"],
)
def test_every_layout_of_json_gives_the_same(saved, name, encoding, content):
    found = documents(saved(name, content.encode(encoding)))
    assert found == [converted(record) for record in RECORDS]
    assert len({each.origin for each in found}) == 2


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 50])
def test_an_array_is_read_the_same_wherever_its_chunks_end(saved, monkeypatch, chunk):
    monkeypatch.setattr(limits, "MB", chunk)
    found = documents(saved("a.json", "[\n" + ",\n".join(map(json.dumps, RECORDS * 2)) + "\n]"))
    assert found == [converted(record) for record in RECORDS * 2]
    assert [each.origin for each in found] == [f"a.json:{line}" for line in (2, 3, 4, 5)]


def test_a_broken_record_in_an_array_costs_only_itself(saved):
    found = outcomes(saved("a.json", '[\n{"text": "a"},\n{"text": oops},\n{"text": "b"},\n{"text": "c'))
    assert [type(outcome) for outcome in found] == [Document, Rejected, Document, Rejected]
    assert found[1].origin == "a.json:3"
    assert "line 5" in found[3].cause


def test_a_plain_document_is_exported_plainly(saved):
    record = {"id": "a", "title": "Phà", "text": FERRY, "language": "x", "pages": 3}
    assert to_record(document(saved("a.jsonl", json.dumps(record)))) == record


KEYS = (
    st.sampled_from(["id", "text", "title", "_trunglap", "Text", "name", "mã", "html", "pages"]) | st.text()
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.builds(
        Document,
        text=st.text(min_size=2) | st.just("<html>x"),
        id=st.none() | st.text(),
        title=st.text(),
        metadata=st.dictionaries(KEYS, st.none() | st.integers() | st.text() | st.lists(st.booleans())),
        language=st.sampled_from([None, "vi"]),
        headings=st.sampled_from([(), (Heading(0, 1, 2),)]),
        pages=st.sampled_from([(), (0, 2)]),
    )
)
def test_an_exported_document_reads_back_equal(original):
    assert converted(json.loads(json.dumps(to_record(original)))) == original


ASKED = "Hãy tả bến phà."


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": [{"role": "user", "content": ASKED}, {"role": "assistant", "content": FERRY}]},
        {"conversations": [{"from": "human", "value": ASKED}, {"from": "gpt", "value": FERRY}]},
        {"messages": [{"role": "user", "content": [{"type": "text", "text": t} for t in (ASKED, FERRY)]}]},
        {"content": [{"role": "user", "parts": [{"text": ASKED}]}, {"role": "model", "parts": [FERRY]}]},
    ],
)
def test_a_chat_is_what_was_said(saved, fields):
    found = document(saved("a.json", json.dumps(fields, indent=1)))
    assert (found.text, found.warnings) == (f"{ASKED}\n{FERRY}", ())


def test_chats_that_differ_in_a_call_or_a_picture_are_told_apart():
    def chat(**turn):
        return converted({"messages": [{"role": "user", "content": ASKED}, {"role": "assistant", **turn}]})

    called = chat(content=None, tool_calls=[{"id": "7", "function": {"name": "tim", "arguments": "Huế"}}])
    assert "Huế" in called.text and "7" not in called.text
    one, again, other = (chat(content=[{"type": "image_url", "image_url": name}]) for name in "aab")
    assert one.text == ASKED and one.file_hash == again.file_hash != other.file_hash


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f'[vc_row css=".a{{top: 2px}}"][vc_column_text]{FERRY}[/vc_column_text][/vc_row]', FERRY),
        (f'[et_pb_row][et_pb_blurb title="Phà"]<p>{FERRY}</p>[/et_pb_blurb][/et_pb_row]', f"Phà\n{FERRY}"),
        ('Gõ [caption id="1"] rồi [/caption] để chú thích ảnh.', None),
        ("[INST] Tính a[i] + b[j] [/INST]", None),
    ],
)
def test_shortcodes_that_lay_a_post_out_are_no_text(content, text):
    assert converted({"content": content}).text == (text or content)
