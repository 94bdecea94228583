"""Markup in fields, several text fields, and the ids and warnings of such records."""

import json

import pytest

from indexer.document import Document, ReadWarning, content_hash, id_of
from indexer.errors import InputError
from indexer.readers import ReadOptions, from_records, text_paths, to_record
from tests.readers.samples import FERRY, LIBRARY, document, documents, headings, outcomes


def converted(fields, **options):
    [outcome] = from_records([("here", None, fields)], ReadOptions(**options))
    return outcome


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("field", ["content", "body", "text"])
@pytest.mark.parametrize(
    "html",
    [
        '<p dir="ltr"><span style="font-size: 13pt">Bến ph&agrave; cũ</span></p><p>sắp nghỉ</p>',
        "\n<!-- wp:paragraph -->\n<P>Bến phà cũ</P>\n<!-- /wp:paragraph -->sắp nghỉ",
        "<p>Bến phà cũ<p>sắp nghỉ",
        "<div class=tin>Bến phà cũ<o:p></o:p> sắp nghỉ",
        "<strong>Bến phà cũ sắp nghỉ</strong>",
        "<b>Bến phà</b> cũ <i>sắp</i> nghỉ",
        "Bến phà cũ<br>sắp nghỉ",
        "Bến phà cũ <br /> sắp nghỉ",
        'Bến <a href="/pha?a>b">phà</a> cũ\n\nsắp nghỉ',
        'Bến phà cũ<img src="a.jpg"><p>sắp nghỉ</p>',
    ],
)
def test_a_fragment_is_read_as_html(field, html):
    assert converted({field: html}).text.split() == ["Bến", "phà", "cũ", "sắp", "nghỉ"]
    assert converted({field: html}, text_format="text").text == html
    assert text_paths({field: html}, ReadOptions()) == []


@pytest.mark.parametrize(
    "text",
    [
        "Nếu a<b và c>d  thì a < d &amp; b > 0",
        "Nếu a<b and c>d, hoặc x<i or y>j",
        "Thẻ <p> mở một đoạn, và </p> đóng nó.",
        "<p> là thẻ mở một đoạn.",
        "<b> và </b> làm chữ đậm.",
        "Dùng <br> để xuống dòng, và <hr> để kẻ.",
        'Ví dụ: <div class="a">Chào</div> và <b>bạn</b>',
        "Viết <b>đậm</b> như thế.",
        "Viết `<b>đậm</b>` hoặc `<i>nghiêng</i>`.",
        'Một.\nHai.\nBa.<br>\nBốn.\n<a href="/x">Năm</a>.',
        '<noscript><a href="/x"><img src="a.gif"></a></noscript>\nMột.\nHai.\nBa.',
        'Một.\n<a href="/x"><img src="a.gif"></a> \n<a href="/y"><img src="b.gif"></a>',
        'Một.\nHai.\n<span class="a"><b>Ba</b> <i>bốn</i></span><br>',
        "List<String> a; Map<K> b; #include <vector>",
        "Gửi cho An <an@bao.example>, <tên> và <https://bao.example>",
        "<think>Hai cộng hai</think><answer>Bốn</answer>",
        "<s>[INST] Chào bạn [/INST] Chào",
    ],
)
def test_a_plain_string_keeps_its_offsets(text):
    assert converted({"content": text}).text == text
    assert text_paths({"content": text}, ReadOptions()) == ["content"]


def test_a_fragment_keeps_its_headline_and_is_checked_for_hidden_text():
    html = (
        f'<div class="comment"><h1>Bến phà cũ sắp ngừng chạy</h1><p>{FERRY}</p><p hidden>{LIBRARY}</p></div>'
    )
    found = converted({"title": "Tin", "body": html})
    assert found.text == f"Bến phà cũ sắp ngừng chạy\n{FERRY}"
    assert [warning.code for warning in found.warnings] == ["hidden_text"]


def test_a_fragment_is_read_whole_and_as_it_is_laid_out():
    html = "<p>10<sup>2</sup> m<sup>2</sup></p><center>Bến</center><center>phà</center><aside>cũ</aside>"
    assert converted({"body": html}).text == "10² m2\nBến\nphà\ncũ"


def test_the_format_can_be_forced():
    assert converted({"text": "ph&agrave;"}, text_format="html").text == "phà"
    assert converted({"html": "<p>a</p>"}, text_format="text").text == "<p>a</p>"


def test_several_fields_are_joined_each_in_its_own_format():
    fields = {"q": "a<b?", "hint": None, "a": {"n": 42, "why": f"<h2>Phà</h2><p>{FERRY}</p>"}, "tag": "x"}
    found = converted(fields, text_field=["q", "hint", "a.n", "a.why"])
    assert (found.text, headings(found), found.metadata) == (
        f"a<b?\n42\nPhà\n{FERRY}",
        [("Phà", 2)],
        {"tag": "x"},
    )


def test_one_of_several_fields_may_be_missing_but_not_mistyped(saved):
    name = saved("a.jsonl", lines({"q": "a"}, {"q": "b", "a": "c"}, {"x": "d"}))
    first, second, third = outcomes(name, text_field=["q", "a"])
    assert (first.text, second.text, "no field 'q'" in third.cause) == ("a", "b\nc", True)
    with pytest.raises(InputError, match="no field 'aa'"):
        outcomes(name, text_field=["q", "aa"])


@pytest.mark.parametrize("language", [None, "vi"])
def test_the_id_of_a_plain_record_that_has_none_never_changes(language):
    found = converted({"text": "B\u200bế\u200bn p\u200bh\u200bà"}, language=language)
    assert (found.id, id_of(found, content_hash(found))) == (None, "0e7b826d20516599f9803ad51bd567ab")


def test_records_that_differ_in_any_joined_field_get_different_ids():
    found = (converted({"q": q, "a": "Bến phà"}, text_field=["q", "a"]) for q in ("Đâu?", "Bến nào?"))
    assert len({id_of(each, content_hash(each)) for each in found}) == 2


def test_a_records_text_is_checked_for_tricks(caplog):
    found = converted({"text": FERRY.replace("n", "\u200bn")})
    assert [warning.code for warning in found.warnings] == ["invisible_characters"]
    assert len(caplog.messages) == 1
    assert not converted({"text": FERRY}).warnings


@pytest.mark.parametrize("options", [{}, {"text_field": "text"}])
def test_notes_survive_an_export(saved, options):
    unread = (ReadWarning("unread_parts", "a page is a picture"),)
    original = Document(LIBRARY, "a", warnings=unread, quotations=((0, 8),), file_hash="abc")
    found = document(saved("a.jsonl", lines(to_record(original))), **options)
    assert (found, found.warnings, found.quotations, found.file_hash) == (original, unread, ((0, 8),), "abc")


def test_a_stored_text_that_looks_like_html_is_exported_as_it_is(saved):
    original = Document("<p>Bến phà</p>", "a")
    assert documents(saved("a.jsonl", lines(to_record(original)))) == [original]
