"""The page of `--report`."""

import lxml.html
import pytest

import indexer
from indexer import InputError
from indexer.report import cleaning
from tests.articles import article, as_records, edited, excerpt
from tests.stores.command import write_rows

A, B, ITEM = article("a", 200), article("b", 100), article("item", 40)
MARKUP = "<script>alert(1)</script>"


def rows_of(page, id):
    return [
        [" ".join(cell.text_content().split()) for cell in row]
        for row in page.xpath(f"//*[@id='{id}']//tbody/tr")
    ]


@pytest.fixture
def page_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def page_of(*shards, **options):
        names = [write_rows(tmp_path / f"{n}.jsonl", rows).name for n, rows in enumerate(shards)]
        indexer.dedupe(names, report="report.html", **{"report_language": "en", "keep": "first"} | options)
        return lxml.html.parse("report.html").getroot()

    return page_of


def test_it_says_what_went_by_reason_and_by_shard_with_the_least_confident_first(page_of, embedded):
    embedded.add(as_records(item=ITEM))
    first = as_records(
        a=A, b=B, same=A, **{f"with{n}": f"{article(n, 20)}\nĐọc thêm ở đây" for n in range(2)}
    )
    second = as_records(
        **{MARKUP: edited(A)}, part=excerpt(A, 30, 90), leak=f"{article(9, 100)} {ITEM}", twin=B, dots="…"
    )
    page = page_of(first, second, against=embedded, drop_on=["partial"], drop_contained=True, cut_repeated=2)
    assert page.findtext(".//h2") == "Kept 5 of 10 documents"
    assert "Syllables read: 1,048. Shards: 2. Records that could not be read: 0." in page.text_content()
    assert [row[:3] for row in rows_of(page, "reasons")] == [
        ["Exact copy", "2", "300"],
        ["Edited copy", "1", "200"],
        ["Lies inside a kept text", "1", "60"],
        ["Leaks a test item", "1", "140"],
        ["Repeated lines, cut from kept documents", "0", "8"],
    ]
    assert [row[1:5] for row in rows_of(page, "shards")] == [
        ["5", "1", "208", "38%"],
        ["5", "4", "500", "100%"],
    ]
    assert [row[:2] for row in rows_of(page, "sizes")] == [["2", "2"], ["3–4", "1"]]
    assert rows_of(page, "lines") == [["2", "Đọc thêm ở đây"]]
    confidence = [int(one.findtext("b").strip("%")) for one in page.find_class("confidence")]
    assert len(page.find_class("likeness")) == 5 and confidence == sorted(confidence)
    assert confidence[0] < 100 and page.xpath("//*[@class='edits']//td")
    assert [one.text_content() for one in page.find_class("theirs")].count(ITEM) == 1
    assert MARKUP in page.text_content() and not page.xpath("//script")


def test_it_counts_the_groups_that_disagree_in_a_field_and_the_leaks_of_each_item(page_of):
    labelled = [
        (A, "good"),
        (A, "bad"),
        (A, "ugly"),
        (B, "good"),
        (B, "good"),
        (ITEM, ""),
        (f"{ITEM} Vâng.", ""),
    ]
    rows = [
        {"id": n, "text": text, "label": label, "at": {"row": n}} for n, (text, label) in enumerate(labelled)
    ]
    page = page_of(rows, test_set=as_records(leaked=ITEM, safe=article("safe", 40)))
    assert [row[:2] for row in rows_of(page, "fields")] == [["label", "1"], ["at.row", "2"]]
    assert "good" in rows_of(page, "fields")[0][2] and "bad" in rows_of(page, "fields")[0][2]
    assert rows_of(page, "leaks") == [["2", "leaked"]]
    assert "1 of 2 items leaked" in page.text_content()


def test_of_many_shards_those_that_lost_most_are_listed(page_of, monkeypatch):
    monkeypatch.setattr(cleaning, "_SHARDS", 1)
    page = page_of(as_records(a=A), as_records(copy=A), [])
    assert [row[0].split()[0] for row in rows_of(page, "shards")] == ["1.jsonl"]
    assert "The 1 of 3 shards" in page.text_content()


def test_an_empty_corpus_has_a_page_and_an_unknown_language_none(page_of):
    assert page_of([], report_language="vi").findtext(".//h2") == "Giữ lại 0 trong 0 văn bản"
    with pytest.raises(InputError, match="no report in 'fr'"):
        page_of([], report_language="fr")
