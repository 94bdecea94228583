import json
import re
import tarfile
from dataclasses import replace

import pytest

import indexer
from indexer.document import Document, ReadWarning, content_hash, details_of, fault_in, from_details
from indexer.readers.encodings import garbled
from indexer.readers.encodings.syllables import composed
from indexer.readers.encodings.text_warnings import with_warnings
from tests.readers.formats.written import codes
from tests.readers.samples import FERRY, LIBRARY, RUSSIAN, document, documents
from tests.shared_data import data_file, data_rows

DISGUISES = [
    ("invisible_characters", FERRY.replace(" ", "\u3164")),
    ("invisible_characters", FERRY.replace(" ", "\u2800")),
    ("invisible_characters", FERRY.replace("h", "h\u200d")),
    ("invisible_characters", FERRY.replace(" ", " \u200b")),
    ("invisible_characters", FERRY.replace("h", "h\xad")),
    ("mixed_alphabets", FERRY.replace("c", "с")),
    ("mixed_alphabets", FERRY.replace("a", "а")),
]


@pytest.mark.parametrize(("code", "text"), DISGUISES, ids=range(len(DISGUISES)))
def test_a_disguised_copy_is_found_and_warned_of(saved, code, text):
    found = document(saved("a.jsonl", json.dumps({"text": text})))
    assert (found.text, codes(found)) == (text, [code])
    assert indexer.compare(found, Document(FERRY)).verdict == "exact"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("broken_syllables", " ".join(re.sub("([Ạ-ỹ])", r" \1 ", FERRY).split())),
        ("lost_letters", FERRY.encode("ascii", "replace").decode()),
        ("mixed_alphabets", RUSSIAN.replace("о", "o")),
        ("invisible_characters", f"\u202e{FERRY[::-1]}"),
    ],
    ids=range(4),
)
def test_damage_is_warned_of_once(caplog, code, text):
    assert codes(with_warnings(with_warnings(Document(text)))) == [code]
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(
    "text",
    [
        f"{FERRY} 👨\u200d👩\u200d👧 ❤\ufe0f" * 20,
        f"ý \u200b\u200bkiến {FERRY}\ufeff",
        "می\u200cخواهم " * 20,
        "Hy\xadphen\xadated docu\xadments are com\xadmon in print\xaded mat\xadter. Биб\xadлио\xadте\xadка",
        "sin\u2061x + 2\u2062a\u2062b, " * 9,
        "5 μm, ΔH, αβ, 10 kΩ, SMS-рассылка, Windows и Linux, IT-отдел, web-сайт, PR-акция",
        "Chữ ệ và chữ ộ là hai nguyên âm; anh ấy ở đó ạ.",
    ],
    ids=range(7),
)
def test_honest_text_gets_no_warning(text):
    assert not with_warnings(Document(text)).warnings


def test_real_files_pages_and_news_get_no_warning(tmp_path):
    with tarfile.open(data_file("pages.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    news = [with_warnings(Document(row["text"])) for row in data_rows("news.jsonl.xz", 3000)]
    found = documents(data_file("files"), *sorted(tmp_path.glob("pages/*/*.html")))
    assert len(found) > 80
    assert [(each.id, each.warnings) for each in found + news if each.warnings] == []


def test_quotations_and_warnings_come_back_from_an_index(tmp_path):
    noted = Document(FERRY.replace(" ", "\u3164"), "a", quotations=((0, 30),))
    with indexer.Index(store=tmp_path / "store") as index:
        index.add([noted])
        back = index.get("a")
    assert (back.quotations, codes(back)) == (noted.quotations, ["invisible_characters"])


def test_notes_are_stored_but_not_hashed():
    plain = Document(FERRY, "a", metadata={"b": 1, "a": 2}, pages=(0,))
    notes = {"warnings": (ReadWarning("unread_parts", "x"),), "quotations": ((0, 3),), "file_hash": "f"}
    noted = replace(plain, **notes)
    back = from_details("a", FERRY, "", details_of(noted))
    assert {name: getattr(back, name) for name in notes} == notes
    assert (
        content_hash(noted) == content_hash(plain) == "aa712ce69efc641cc4a19d6522b41b44"
    )  # as release 1.0.0 gave it


@pytest.mark.parametrize("notes", [{"warnings": ("x",)}, {"quotations": ((0, 9),)}, {"file_hash": None}])
def test_notes_that_do_not_fit_are_a_fault(notes):
    assert next(iter(notes)) in fault_in(Document("phà", **notes))


def test_one_sign_sends_only_the_text_near_it_to_be_judged(monkeypatch):
    lengths, judge = [], garbled._without_old_fonts
    monkeypatch.setattr(garbled, "_without_old_fonts", lambda text: lengths.append(len(text)) or judge(text))
    garbled.mend(f"{FERRY * 500} Intel® {LIBRARY * 500}")
    assert 0 < sum(lengths) < 5000


def test_a_pile_of_marks_is_cut_before_it_is_sorted():
    piled = "a" + "\u0301\u0323" * 1000
    assert len(composed(piled)) <= 31
    assert indexer.compare(Document(piled), Document(piled[:200])).verdict == "exact"
