import io
import json
import shutil
import subprocess
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from indexer.errors import InputError, Unreadable
from indexer.readers.encodings import decoding
from indexer.readers.encodings.charsets import from_tcvn3, from_viscii, from_vni
from indexer.readers.encodings.garbled import mend
from indexer.readers.encodings.syllables import is_syllable
from tests.readers.samples import FERRY, LIBRARY, MARKET, RUSSIAN, as_windows_1258, cause, document, encoder
from tests.shared_data import data_file, data_rows

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
ENCODERS = {
    "tcvn3": encoder(from_tcvn3),
    "vni": encoder(from_vni),
    "viscii": encoder(from_viscii),
    "windows-1258": as_windows_1258,
    **{
        name: lambda text, name=name: text.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
}
WORDS = sorted(set(f"{FERRY} {LIBRARY} {MARKET}".split()))
SMALL_LETTERS = "àảãáạăằẳẵắặâầẩẫấậđèẻẽéẹêềểễếệìỉĩíịòỏõóọôồổỗốộơờởỡớợùủũúụưừửữứựỳỷỹýỵ"
FOREIGN = [
    "L'élève naïf a goûté à la crème brûlée, où était déjà passé son frère aîné « très fâché ».",
    "El niño pequeño soñó que mañana subiría a la montaña con su tía, aquí y allá.",
    "Die Bären mögen süße Äpfel, während die Vögel über die Dächer flögen.",
    "Så må vi gå på båt, då hör vi när små sjöfåglar äter.",
    "Não há pão, só maçãs; a lingüiça está lá, e você põe à mão.",
]


def sentences(words):
    return st.integers().map(lambda seed: " ".join(Random(seed).choices(words, k=25)))


@pytest.mark.parametrize(
    ("name", "convert", "letters"),
    [
        ("TCVN", from_tcvn3, SMALL_LETTERS + "ĂÂÊÔƠƯĐ"),
        ("VISCII", from_viscii, SMALL_LETTERS + SMALL_LETTERS.upper()),
    ],
    ids=["tcvn3", "viscii"],
)
def test_the_tables_agree_with_iconv(name, convert, letters):
    if not shutil.which("iconv") or name not in subprocess.check_output(["iconv", "-l"], text=True):
        pytest.skip(f"no iconv with {name}")
    content = subprocess.check_output(["iconv", "-f", "UTF-8", "-t", name], input=" ".join(letters).encode())
    assert convert(content.decode("latin-1")) == " ".join(letters)


def test_vni_spellings_and_capitals():
    assert from_vni("Ñöôøng Nguyeãn Hueä, VIEÄT NAM, kyõ sö, ñòa chæ, Ñaø Naüng") == (
        "Đường Nguyễn Huệ, VIỆT NAM, kỹ sư, địa chỉ, Đà Nẵng"
    )
    assert from_vni(ENCODERS["vni"](SMALL_LETTERS).decode("latin-1")) == SMALL_LETTERS
    assert from_tcvn3("§éC LËP, §éc lËp") == "ĐỘC LẬP, Độc lập"


def test_syllables():
    assert all(map(is_syllable, ["nghiêng", "Khuỷu", "quýt", "GIẶC", "hoà", "uể", "gì", "rượu"]))
    assert not any(map(is_syllable, ["viềt", "càfé", "hòá", "nhËm", "ăi", "für"]))


@pytest.mark.parametrize("name", ENCODERS)
@seeded
@given(text=sentences(WORDS))
def test_vietnamese_is_recognised(name, text):
    content = ENCODERS[name](text)
    assert decoding.text_of(io.BytesIO(content), "", None) == text
    assert decoding.text_of(io.BytesIO(content), "", name) == text


@pytest.mark.parametrize("name", ["windows-1251", "koi8-r", "cp866", "utf-16-le"])
@seeded
@given(text=sentences(RUSSIAN.split()))
def test_russian_is_recognised(name, text):
    assert decoding.text_of(io.BytesIO(text.encode(name)), "", None) == text


@pytest.mark.parametrize("name", ["windows-1251", "koi8-r", "cp866"])
def test_russian_in_capitals_is_read_or_asks_for_the_encoding(saved, caplog, name):
    assert document(saved("a.txt", RUSSIAN.encode(name))).text == RUSSIAN
    assert document(saved("b.txt", RUSSIAN.upper().encode(name)), encoding=name).text == RUSSIAN.upper()
    assert not caplog.messages
    assert document("b.txt").text == RUSSIAN.upper() or "give --encoding" in caplog.text


@seeded
@given(st.binary())
def test_any_bytes_give_well_formed_text_or_a_refusal(content):
    try:
        text = decoding.text_of(io.BytesIO(content), "", None)
    except Unreadable as error:
        assert ";" in str(error)
    else:
        assert b"\r" not in mend(text).encode()


@pytest.mark.parametrize("name", ["tcvn3", "vni"])
@seeded
@given(
    text=sentences(WORDS),
    around=st.sampled_from(["{}", f"{FERRY}\n{{}}\n{FOREIGN[0]}", "Phần một: {} (hết)"]),
)
def test_an_old_font_inside_unicode_is_mended(name, text, around):
    assert mend(around.format(ENCODERS[name](text).decode("latin-1"))) == around.format(text)


@seeded
@given(
    sentences([*WORDS, "µm", "Intel®", "«Sông»", "Müller", "Söder", "ñi", "ñược"])
    | sentences(" ".join([*FOREIGN, RUSSIAN]).split())
)
def test_genuine_text_is_never_altered(text):
    assert mend(text) == text


@pytest.mark.parametrize("text", FOREIGN)
def test_western_text_is_read_with_a_warning_that_it_is_a_guess(saved, caplog, text):
    assert mend(text) == text
    assert document(saved("a.txt", text.encode("cp1252"))).text == text
    assert "--encoding" in caplog.text


@pytest.mark.parametrize("text", [FERRY, RUSSIAN])
def test_utf8_that_was_read_as_windows_1252_is_mended(text):
    assert (
        mend("".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())) == text
    )


@pytest.mark.parametrize("name", ["tcvn3", "vni", "viscii", "windows-1258"])
def test_json_lines_in_an_old_encoding(saved, name):
    line = json.dumps({"nội dung": FERRY}, ensure_ascii=False)
    assert document(saved("a.jsonl", ENCODERS[name](line))).text == FERRY


def test_an_n_with_a_tilde_alone_is_not_vni():
    text = "Họ hỏi:\nAi ñã ñi ñâu, ñàn gà ñang có ñây?"
    assert mend(text) == text


def test_lost_letters_get_a_warning(saved, caplog):
    document(saved("a.txt", "Ai? Sao? Khi nào? Xem trang.php?id=1, a?b=2, c?d=3."))
    assert not caplog.messages
    document(saved("b.txt", FERRY.encode("ascii", "replace")))
    assert "letters were lost" in caplog.text


def test_a_damaged_byte_gets_a_warning(saved, caplog):
    assert document(saved("a.txt", FERRY.encode() + b"\xe1")).text == FERRY + "\ufffd"
    assert "not valid UTF-8" in caplog.text


def test_a_wrong_encoding_option(saved):
    assert "not valid UTF-8" in cause(saved("a.txt", RUSSIAN.encode("koi8-r")), encoding="utf8")
    for name in "klingon", "hex":
        with pytest.raises(InputError, match="tcvn3"):
            document("a.txt", encoding=name)


def test_line_endings_in_a_text_file_become_newlines(saved):
    assert document(saved("a.txt", "\ufeffa\r\nb\rc\n")).text == "a\nb\nc\n"


@pytest.mark.parametrize(
    "twins", [("demo1-tcvn", "demo1-utf8"), ("demo1-utf16le", "demo1-utf8"), ("viscii", "windows-1258")]
)
def test_real_files_equal_their_twins(twins, caplog):
    one, other = (document(data_file(f"files/{name}.txt")).text for name in twins)
    assert one == other
    assert not caplog.messages


def test_real_news_is_left_alone():
    assert all(mend(row["text"]) == row["text"] for row in data_rows("news.jsonl.xz", 5000))
