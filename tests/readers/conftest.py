import pytest


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Writes a file in a fresh working folder, and returns its relative path."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture(autouse=True)
def without_the_ocr_extra(monkeypatch):
    """Scans are read in tests/test_ocr.py."""
    monkeypatch.setattr("indexer.ocr.find_spec", lambda name: None)
