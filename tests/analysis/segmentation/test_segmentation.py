"""Words against underthesea's own, and the cache of its model's tables."""

import numpy as np
import pytest

from benchmarks.analysis import segmentation
from indexer import analyze
from indexer.analysis.segmentation import model_cache, model_tables, segment
from tests.matching.texts import EXAMPLES, UNRELATED
from tests.shared_data import data_rows


def words(text):
    return [word.text for word in analyze(text)]


def test_the_examples_get_the_words_that_underthesea_gives():
    ours, theirs, _ = segmentation(list(EXAMPLES.values()))
    assert min(ours, theirs) >= 0.995


def test_real_news_gets_the_words_that_underthesea_gives():
    ours, theirs, _ = segmentation([row["text"] for row in data_rows("news.jsonl.xz", 3000, 50)])
    assert min(ours, theirs) >= 0.995


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("các học sinh", ["các", "học sinh"]),
        ("các học\nsinh", ["các", "học\nsinh"]),
        ("các học\n\nsinh", ["các", "học", "sinh"]),
        ("các học\r\n \r\nsinh", ["các", "học", "sinh"]),
        ("các học, sinh", ["các", "học", "sinh"]),
        ("Байкал — озеро", ["Байкал", "озеро"]),
        ("\u200bmưa\u200b \u200b rơi\ufeff", ["mưa", "rơi"]),
        ("CÁC HỌC SINH NGHIÊN CỨU", ["CÁC", "HỌC SINH", "NGHIÊN CỨU"]),
        ("Ngoaị ngữ", ["Ngoaị ngữ"]),
        ("007 19 .", ["007", "19"]),
        ("x" * 33_000, ["x" * 33_000]),
        (" ?! ", []),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_where_words_end(text, expected):
    assert words(text) == expected


def test_an_unknown_model_is_announced_and_called_directly(monkeypatch, caplog):
    expected = [words(text) for text in UNRELATED[:3]]
    monkeypatch.setattr(model_cache, "_KNOWN_CHECKSUM", "0" * 64)
    monkeypatch.setattr(segment, "load_tables", model_cache.load_tables.__wrapped__)
    assert [words(text) for text in UNRELATED[:3]] == expected
    assert "word_tokenize" in caplog.text


class TestTableCache:
    @pytest.fixture(autouse=True)
    def small_tables(self, monkeypatch, tmp_path):
        def build(_):
            self.builds += 1
            return {"weights": np.arange(500)}

        self.builds = 0
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        monkeypatch.setattr(model_tables, "build_tables", build)

    def loads(self):
        return model_cache.load_tables.__wrapped__()["weights"].tolist() == list(range(500))

    def test_is_built_once(self, tmp_path):
        assert self.loads() and self.loads()
        assert self.builds == 1
        assert [path.suffix for path in (tmp_path / "trunglap").iterdir()] == [".npz"]

    @pytest.mark.parametrize(
        "damage",
        [lambda _: b"", lambda _: b"junk", lambda b: b[:900], lambda b: b[:900] + b"\xff" * 8 + b[908:]],
        ids=["empty", "junk", "cut", "overwritten"],
    )
    def test_is_mended_when_corrupt(self, tmp_path, damage):
        self.loads()
        [path] = (tmp_path / "trunglap").iterdir()
        path.write_bytes(damage(path.read_bytes()))
        assert self.loads() and self.loads()
        assert self.builds == 2

    def test_is_done_without_when_unwritable(self, tmp_path):
        (tmp_path / "trunglap").write_text("a file where the folder should be")
        assert self.loads()


def test_tables_built_afresh_segment_as_the_cached_ones_do(monkeypatch, tmp_path):
    expected = words(" ".join(UNRELATED))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(segment, "load_tables", model_cache.load_tables.__wrapped__)
    assert words(" ".join(UNRELATED)) == expected
