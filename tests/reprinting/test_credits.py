import json
import unicodedata
from urllib.parse import quote
from zipfile import ZipFile

import pytest

from indexer import Document, reprints
from indexer.reprinting.articles import site_of
from indexer.reprinting.credits import credit_of
from tests.articles import article
from tests.reprinting.crawls import STORY, found_in, page

ADDRESS = "https://tuoitre.vn/gia-vang-tang-20240503.htm"


def credit(text, address=ADDRESS):
    """`…` stands for the story."""
    copy, end = text.replace("…", STORY), len(text.rpartition("…")[0].replace("…", STORY)) + len(STORY)
    return credit_of(Document(copy), Document(STORY, metadata={"url": address}), site_of(address), end)


@pytest.mark.parametrize(
    "line",
    [
        *(
            "Theo Tuổi Trẻ",
            "(Theo Tuổi trẻ Online)",
            "Theo báo Tuổi Trẻ",
            "THEO TUỔI TRẺ",
            "Theo: tuoitre.vn",
            "Theo TTO",
        ),
        *(
            "Nguồn: Tuổi Trẻ",
            "Nguồn: Báo điện tử Tuổi Trẻ",
            "Nguồn tin: tuoitre.vn",
            "Dẫn nguồn Tuoi Tre",
            "Theo www.tuoitre.vn",
        ),
        *(
            "Theo Minh Anh (Tuổi Trẻ)",
            "Theo Minh Anh/Tuổi Trẻ",
            "Minh Anh (theo Tuổi Trẻ)",
            "Minh Anh(TheoTuổi Trẻ)",
        ),
        *(
            "PV (t/h theo VnExpress, Tuổi Trẻ)",
            "Bài và ảnh: Minh Anh/Tuổi Trẻ",
            "Tuổi Trẻ",
            "Theo TTXVN, Tuổi Trẻ",
        ),
        *(
            "Bài viết được đăng lại từ báo Tuổi Trẻ",
            "Source: Tuoi Tre",
            "Theo Minh Anh - Tuổi Trẻ",
            "Theo tuổi trẻ",
        ),
    ],
)
@pytest.mark.parametrize("form", ["…\n{}", "… {}", "…\n{}\nXem thêm các tin khác trong mục này."])
def test_a_closing_line_names_the_outlet(line, form):
    found = credit(form.format(line))
    assert found.how == "named"
    assert found.line in line or line in found.line


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("TTO - …", "named"),
        ("(Tuổi Trẻ) - …", "named"),
        ("Theo Tuổi Trẻ, …", "named"),
        ("Báo Tuổi Trẻ đưa tin, …", "named"),
        ("… Theo thông tin từ báo Tuổi Trẻ ngày 3-5, giá còn tăng nữa. …", "named"),
        ("…\n" + unicodedata.normalize("NFD", "Nguồn: Tuổi Trẻ"), "named"),
        (f"…\nNguồn: {ADDRESS}", "linked"),
        (f"…\nTheo Tuổi Trẻ\nLink bài gốc: {ADDRESS[8:]}", "linked"),
        ("…\nTheo TTXVN", "agency"),
        ("…/.\n(TTXVN/Vietnam+)", "agency"),
        ("…\nMinh Anh (Theo Reuters, AFP)", "agency"),
        ("…\nNguồn: Thông tấn xã Việt Nam", "agency"),
        ("…", "none"),
        ("…\nTrần Thị Oanh - Vũ Ngọc Anh", "none"),
        ("…\nTheo Dân Trí", "none"),
        ("…\nNguồn: https://dantri.com.vn/tuoitre-va-gia-vang.htm", "none"),
        ("…\nTheo Tuổi Trẻ Thủ Đô", "none"),
        ("…\nGiá vàng hôm nay. Ảnh: Tuổi Trẻ", "none"),
        ("…\nGiá vàng hôm nay (Ảnh: Minh Anh/TTXVN)\nNguồn ảnh: Tuổi Trẻ", "none"),
        ("…\nGiá vàng hôm nay. (Nguồn: Tuổi Trẻ)\n…", "none"),
        ("… Theo Reuters, giá còn tăng nữa. …", "none"),
        ("… Tuổi trẻ là vốn quý của đất nước, và họ noi theo tuổi trẻ ngày trước.", "none"),
        ("… Ngày hội có thanh niên, tuổi trẻ, phụ nữ.", "none"),
    ],
)
def test_a_name_is_a_credit_only_where_credits_stand(text, how):
    assert credit(text).how == how


@pytest.mark.parametrize("text", ["ĐÀ NẴNG - …", "…\nTừ khóa: mưa lũ, Đà Nẵng"])
def test_a_place_is_not_its_paper(text):
    assert credit(text, "https://baodanang.vn/tin.htm").how == "none"


def test_the_originals_own_words_are_no_credit():
    text = f"{article('before', 200)} Theo Chính phủ, giá còn tăng nữa. {STORY}"
    [row] = found_in(page("a", 0, text, url="https://baochinhphu.vn/tin.htm"), page("b", 1, text))
    assert row.credit == "none"


@pytest.mark.parametrize(
    ("site", "name"),
    [
        *(("nld.com.vn", "Người Lao Động"), ("nld.com.vn", "NLĐO"), ("plo.vn", "Pháp luật TP.HCM")),
        *(("baotintuc.vn", "Báo Tin tức"), ("vietnamplus.vn", "Vietnam+"), ("vov.vn", "VOV.VN")),
        *(("cadn.com.vn", "Công An Đà Nẵng"), ("giaoducthoidai.vn", "Giáo dục & Thời đại")),
        *(("baolaocai.vn", "Báo Lào Cai"), ("vnexpress.net", "VnExpress.net"), ("znews.vn", "Zing")),
        *(("baovephapluat.vn", "Báo Bảo vệ Pháp luật"), ("kinhtedothi.vn", "Kinh tế và Đô thị")),
    ],
)
def test_an_outlet_is_known_by_its_names(site, name):
    assert credit(f"…\nTheo {name}", f"https://{site}/tin.htm") == ("named", f"Theo {name}")


@pytest.mark.parametrize(
    ("fields", "how"),
    [
        ({"source_url": ADDRESS}, "linked"),
        ({"text": f'<p>{STORY}</p><p>Nguồn: <a href="{ADDRESS}">Link</a></p>'}, "linked"),
        ({"nguồn": "Tuổi Trẻ"}, "named"),
        ({"text": f"{STORY}\nTheo Nhật báo Sao Mai"}, "named"),
        ({"related": f"{ADDRESS}l"}, "none"),
    ],
)
def test_a_records_fields_and_markup_count_too(fields, how):
    [row] = found_in(page("a", 0, url=ADDRESS, publisher="Nhật báo Sao Mai"), page("b", 1, **fields))
    assert row.credit == how


def test_saved_pages_give_their_address_their_time_and_their_links(tmp_path):
    for name, address, hour, end in (
        ("a", ADDRESS, "08", ""),
        ("b", "https://baob.vn/tin", "09", f'<p>Nguồn: <a href="{ADDRESS}">[Link nguồn]</a></p>'),
    ):
        head = (
            f'<meta charset="utf-8"><link rel="canonical" href="{address}">'
            f'<meta property="article:published_time" content="2024-05-03T{hour}:00+07:00">'
        )
        html = f"<html><head>{head}</head><body><article><p>{STORY}</p>{end}</article></body></html>"
        (tmp_path / f"{name}.html").write_text(html, "utf-8")
    [row] = reprints(tmp_path, workers=1)
    assert (row.copy_outlet, row.credit) == ("baob.vn", "linked")
    assert row.to_dict()["copy_date"] == "2024-05-03T09:00:00+07:00"


@pytest.mark.parametrize(
    ("href", "how"),
    [
        (ADDRESS, "linked"),
        (f"/go?to={quote(ADDRESS, safe='')}", "linked"),
        ("https://baoc.vn/tin/khac.html", "none"),
    ],
)
@pytest.mark.parametrize("packed", ["crawl.warc", "crawl.zip"])
def test_a_link_is_seen_in_a_page_that_is_no_file_of_its_own(tmp_path, packed, href, how):
    html = (
        '<html><head><meta charset="utf-8"><link rel="canonical" href="https://baob.vn/tin">'
        '<meta property="article:published_time" content="2024-05-04T09:00+07:00"></head>'
        f'<body><article><p>{STORY}</p><p><a href="{href}">Xem</a></p></article></body></html>'
    ).encode()
    head = (
        "WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: https://baob.vn/tin\r\n"
        f"WARC-Date: 2024-05-05T00:00:00Z\r\nContent-Type: text/html\r\nContent-Length: {len(html)}\r\n\r\n"
    )
    (tmp_path / "crawl.warc").write_bytes(head.encode() + html + b"\r\n\r\n")
    with ZipFile(tmp_path / "crawl.zip", "w") as archive:
        archive.writestr("b.html", html)
    (tmp_path / "a.jsonl").write_text(json.dumps(page("a", 0, url=ADDRESS)))
    [row] = reprints([tmp_path / "a.jsonl", tmp_path / packed], workers=1)
    assert (row.copy_outlet, row.credit) == ("baob.vn", how)
