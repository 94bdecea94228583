from indexer.analysis.segmentation import model_cache
from indexer.analysis.version import analyser_version, is_compatible


def test_only_rare_spellings_may_differ():
    assert is_compatible(analyser_version())
    assert is_compatible("1")
    assert not is_compatible("0")
    assert not is_compatible("2.1")


def test_another_model_is_another_analyser(monkeypatch):
    known = analyser_version()
    monkeypatch.setattr(model_cache, "_KNOWN_CHECKSUM", "0" * 64)
    assert not is_compatible(known)
    assert is_compatible(analyser_version())
