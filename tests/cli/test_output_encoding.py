import os
import subprocess
import sys


def test_redirected_output_is_utf8_under_any_code_page(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"id": "Nguyễn", "text": "Bến phà cũ"}\n{"lỗi": 1}\n', encoding="utf-8"
    )
    command = [sys.executable, "-m", "indexer", "analyze", "a.jsonl", "--format", "table"]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1258"}, capture_output=True
    )
    assert "bến" in done.stdout.decode().lower()
    assert "'lỗi'" in done.stderr.decode()
