from tests.cli.streams import saved


def test_text_field_can_be_repeated(run):
    rows = [
        {"hỏi": question, "đáp": "Chưa có thông tin."} for question in ("Phà chạy khi nào?", "Chợ họp ở đâu?")
    ]
    command = "dedupe", saved("a.jsonl", rows), "--dry-run"
    assert "kept 1" in run(*command, "--text-field", "đáp").stdout
    assert "kept 2" in run(*command, "--text-field", "hỏi", "--text-field", "đáp").stdout


def test_text_format_turns_html_off(run):
    rows = [{"body": "Bến phà cũ"}, {"body": '<p style="text-align: left"><b>Bến phà cũ</b></p>'}]
    command = "dedupe", saved("a.jsonl", rows), "--dry-run"
    assert "kept 1" in run(*command).stdout
    assert "kept 2" in run(*command, "--text-format", "text").stdout
