"""The page, in Chromium."""

import json
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.articles import article
from tests.report.conftest import browser as browser
from tests.servers.proxy import Proxy, Reply
from tests.service.serving import held, serving

A = article("a")
expect.set_options(timeout=60_000)


@pytest.fixture
def visit(browser):
    """Opens a service's page. It must raise no error, and ask for nothing from anywhere else."""
    faults = []

    def visit(client, locale="en-GB", width=1280):
        page, home = (
            browser.new_page(locale=locale, viewport={"width": width, "height": 800}),
            str(client.base_url),
        )
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith((home, "blob:")) or faults.append(asked.url))
        page.goto(home)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert faults == []


def drop(page, contents):
    made = """(contents) => {
        const transfer = new DataTransfer();
        for (const [name, text] of Object.entries(contents)) transfer.items.add(new File([text], name));
        return transfer;
    }"""
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(made, contents)})


def test_both_languages_have_every_label():
    labels = json.loads(files("indexer.service.page").joinpath("labels.json").read_text("utf-8"))
    assert labels["vi"].keys() == labels["en"].keys()


def test_a_pasted_text_shows_its_progress_and_then_its_report_in_either_language(
    visit, client, library, monkeypatch
):
    page = visit(client, "vi-VN")
    expect(page.locator("#library")).to_have_text("Đối chiếu với 2 tài liệu trong kho.")
    page.fill("#text", A)
    with held(library, monkeypatch, "query_many"):
        page.get_by_role("button", name="Kiểm tra").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.get_by_role("status")).to_have_text("Đã xong 0 trên 1")
    expect(page.locator(".outcome")).to_have_text("100% trùng lặp")
    report = page.frame_locator("#report")
    expect(report.locator("html")).to_have_attribute("lang", "vi")
    page.get_by_role("button", name="English").click()
    expect(report.locator("html")).to_have_attribute("lang", "en")
    expect(report.locator("mark", has_text=A[:30]).first).to_be_visible()
    with page.expect_download() as saving:
        page.get_by_text("Save the report").click()
    assert A[:30] in saving.value.path().read_text("utf-8")


def test_dropped_files_each_get_an_outcome_and_a_failure_is_never_shown_as_clean(visit, library):
    hostile = "<img src=x onerror=fail()>" + "x" * 80 + ".txt"
    with serving(library, max_body=0.01) as client:
        page = visit(client, width=360)
        drop(page, {"cut.pdf": "%PDF-1.4 cut", "long.txt": A * 20, hostile: A, "own.txt": article("own")})
        outcomes = ["Not checked", "Not checked", "100% copied", "No copied passage found"]
        expect(page.locator(".outcome")).to_have_text(outcomes)
    expect(page.locator(".notes").nth(1)).to_contain_text("over 0.01 MB")
    expect(page.locator("#report-name")).to_contain_text(hostile)
    page.get_by_role("button", name="Read the report").last.click()
    expect(page.frame_locator("#report").locator("body")).to_contain_text("own.txt")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    drop(page, {"late.txt": A})  # the service has stopped
    expect(page.get_by_role("button", name="Try again")).to_be_visible()


def test_the_page_asks_for_the_token_and_goes_on_with_what_was_waiting(visit, library, tmp_path):
    (file := tmp_path / "bài.txt").write_text(A, "utf-8")
    with serving(library, token="s3cret") as client:
        page = visit(client)
        page.set_input_files("#files", file)
        page.fill("#token", "sai mã")
        page.press("#token", "Enter")
        expect(page.get_by_role("alert")).to_have_text("That token is wrong.")
        page.fill("#token", "s3cret")
        page.press("#token", "Enter")
        expect(page.locator(".outcome")).to_have_text("100% copied")
        expect(page.locator("#sign-in")).to_be_hidden()


def test_a_page_from_another_port_cannot_admit_by_a_script_or_a_form(browser, embedded):
    embedded.add([{"id": "a", "text": A}])
    with serving(embedded) as client, Proxy("") as site:
        target, body = client.base_url.join("/admit"), json.dumps({"document": {"text": "tin giả ="}})
        name, value = body.split("=")
        form = f"<form method=post enctype=text/plain action={target}><input name='{name}' value='{value}'>"
        site.fault = lambda _: Reply(200, form.encode(), "text/html")
        page = browser.new_page()
        page.goto(site.url)
        for mode in ("cors", "no-cors"):
            options = {
                "method": "POST",
                "mode": mode,
                "body": body,
                "headers": {"content-type": "application/json"},
            }
            page.evaluate("([url, options]) => fetch(url, options).catch(() => null)", [str(target), options])
        with page.expect_response(str(target)) as posted:
            page.press("input", "Enter")
        assert (posted.value.status, embedded.status().documents) == (403, 1)
