"""The five types of word."""

import pytest

from benchmarks.analysis import typing
from indexer import analyze
from tests.shared_data import data_rows


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Nông dân thu hoạch lúa", "thu hoạch", "common"),
        ("Nông dân thu hoạch lúa", "Nông dân", "common"),
        ("Trời mưa. Đường rất trơn", "Đường", "common"),
        ("NÔNG DÂN THU HOẠCH LÚA", "LÚA", "common"),
        ("Họ chuyển đến Cần Thơ từ lâu", "Cần Thơ", "proper"),
        ("Họ sống ở tỉnh Cao Bằng", "Cao Bằng", "proper"),
        ("Паром идёт в Мурманск", "Мурманск", "proper"),
        ("Giải nhất thuộc về Trần Thị Mai", "Trần Thị Mai", "entity"),
        ("Tôi gặp bà Hạnh ở chợ", "Hạnh", "entity"),
        ("Anh ấy làm ở công ty Vinatex", "Vinatex", "entity"),
        ("Sản lượng tăng 7,2% so với trước", "7,2%", "number"),
        ("Hạn nộp là 15/8/2024.", "15/8/2024", "number"),
        ("Hồ sơ gửi về UBND xã", "UBND", "abbreviation"),
        ("HỒ SƠ GỬI VỀ UBND XÃ", "UBND", "abbreviation"),
        ("Họ bay vào TP.HCM hôm qua", "TP.HCM", "abbreviation"),
    ],
)
def test_type_of(text, word, expected):
    assert {found.text: found.type for found in analyze(text)}[word] == expected


def test_floors_on_the_treebank():
    names, numbers = typing([row for row in data_rows("treebank.jsonl.xz") if row["split"] == "test"])
    assert names >= 0.90
    assert numbers >= 0.98
