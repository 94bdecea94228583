"""The page, in Chromium, over the embedded store and over a search server."""

import json
import zipfile
from importlib.resources import files

import openpyxl
import pytest
from playwright.sync_api import expect

from indexer import Evidence, StoreError
from tests.articles import article
from tests.report.conftest import browser as browser, printed
from tests.servers import chosen_servers
from tests.servers.proxy import Proxy, Reply
from tests.service.conftest import library_in
from tests.service.serving import held, serving, zipped

A, B, SHARED = map(article, ("a", "b", "shared"))
ADDRESS = "https://example.org/b"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module", params=["embedded", *chosen_servers()[:1]])
def library(request, tmp_path_factory, url_of):
    store = tmp_path_factory.mktemp("library") if request.param == "embedded" else url_of(request.param)
    with library_in(store, [{"id": "a", "text": A}, {"id": "b", "text": B, "url": ADDRESS}]) as index:
        yield index


@pytest.fixture
def visit(browser):
    """Opens a service's page. It must raise no error, and ask for nothing from anywhere else."""
    faults = []

    def visit(client, locale="en-GB", width=1280):
        context = browser.new_context(locale=locale, viewport={"width": width, "height": 800})
        page, home = context.new_page(), str(client.base_url)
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


def choose(page, field, name, content):
    page.set_input_files(field, {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def saved(page, button):
    with page.expect_download() as saving:
        page.get_by_role("button", name=button).click()
    return saving.value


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
    expect(page.locator("#report h1")).to_have_text("Báo cáo trùng lặp")
    page.get_by_role("button", name="English").click()
    expect(page.locator("#report h1")).to_have_text("Duplication report")
    expect(page.locator("#report mark", has_text=A[:30]).first).to_be_visible()


def test_a_dismissal_is_kept_through_every_step_and_is_printed_and_saved(visit, client, tmp_path):
    page = visit(client)
    drop(page, {"both.txt": "\n".join([A, B, *(article(f"own {n}") for n in range(8))]), "one.txt": A})
    outcomes, listed = page.locator(".outcome"), page.locator("#report .dismissals li")
    expect(outcomes).to_have_text(["20% copied", "100% copied"])
    page.get_by_label("Dismiss: a").check()
    page.locator("[data-note]:visible").fill("a set text")
    expect(outcomes).to_have_text(["10% copied", "100% copied"])

    page.get_by_role("button", name="Read the report").last.click()
    expect(listed).to_have_count(0)
    page.go_back()
    page.reload()
    page.get_by_role("button", name="Tiếng Việt").click()
    expect(outcomes).to_have_text(["10% trùng lặp", "100% trùng lặp"])
    expect(listed).to_have_text(["a — a set text"])
    page.context.route(ADDRESS, lambda route: route.fulfill(body="the source"))
    with page.expect_popup() as opened:
        page.get_by_role("link", name=ADDRESS).click()
    expect(opened.value.locator("body")).to_have_text("the source")

    page.get_by_text("Toàn văn").click()
    text = printed(page)
    assert "a — a set text" in text and article("own 7")[-40:] in text and "Dán văn bản" not in text
    saved(page, "Lưu báo cáo").save_as(file := tmp_path / "saved.html")
    elsewhere = page.context.browser.new_page()
    elsewhere.goto(file.as_uri())
    elsewhere.get_by_label("Bỏ qua: b").check()
    expect(elsewhere.locator(".dismissals li")).to_contain_text(["a set text"])
    expect(elsewhere.locator(".revised strong")).to_have_text("0%")


def test_a_class_goes_from_its_zip_to_its_folder_with_the_roster_and_the_decisions(visit, client):
    essays = {"Vũ An": f"{SHARED}\n{A}", "Lê Yến": SHARED, "Bùi Đạt": article("own")}
    handed_in = {f"{name}_{n}_assignsubmission_file_/bai.txt": essays[name] for n, name in enumerate(essays)}
    roster = "MSSV;Họ và tên\n" + "".join(f"2200{n};{name}\n" for n, name in enumerate([*essays, "Hà Ánh"]))
    page = visit(client, "vi-VN", width=360)
    choose(page, "[name=submissions]", "lớp 1.zip", zipped(handed_in))
    choose(page, "[name=roster]", "ds.csv", roster.encode("utf-8-sig"))
    page.get_by_role("button", name="Rà soát").click()
    expect(page.locator(".outcome")).to_have_text("2 trên 4 bài có đoạn trùng")
    page.get_by_role("button", name="Họ tên").click()
    expect(page.locator("#class .name")).to_have_text(["Vũ An", "Hà Ánh", "Bùi Đạt", "Lê Yến"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    row = page.locator("#class tbody tr", has_text="22000")
    row.locator(".name").click()
    page.get_by_label("Bỏ qua: Lê Yến").check()
    page.locator("[data-note]:visible").fill("bài mẫu")
    page.go_back()
    expect(row.locator("[data-use=copied]")).to_have_text("50%")
    row.get_by_role("link", name="Mở").click()
    expect(page.locator(".copied strong")).to_have_text("50%")
    expect(page.locator("#report")).not_to_contain_text("Yến")
    page.get_by_role("button", name="English").click()
    expect(page.locator(".dismissals li")).to_have_text(["Classmate 1 — bài mẫu"])

    with zipfile.ZipFile(saved(page, "Download all results").path()) as folder:
        assert (
            len(folder.namelist()) == 11
            and "bài mẫu" in folder.read("students/001-vu-an-22000.html").decode()
        )
        assert ("Vũ An", 0.5) in [
            one[:2] for one in openpyxl.load_workbook(folder.open("class.xlsx")).active.values
        ]
        decisions = folder.read("decisions.json")
    page = visit(client)
    choose(page, "[name=submissions]", "renamed.zip", zipped(handed_in))
    choose(page, "[name=decisions]", "decisions.json", decisions)
    page.get_by_role("button", name="Review", exact=True).click()
    expect(page.locator("#class .dismissals li")).to_contain_text(["bài mẫu"])


def test_a_zips_broken_file_is_named_in_vietnamese_and_its_links_work(visit, client):
    page = visit(client, "vi-VN")
    choose(page, "#files", "bài.zip", zipped({"a.txt": A, "b.txt": B, "cut.pdf": "%PDF-1.4 cut"}))
    drop(page, {"picture.pdf": "%PDF-1.4 cut"})
    cause = "ệp bị hỏng hoặc thiếu phần cuối"
    expect(page.locator(".notes li")).to_contain_text([f"cut.pdf: t{cause}", f"T{cause}"])
    page.locator("#overview a").last.click()
    expect(page.locator("#t2 h2")).to_be_in_viewport()
    assert cause in saved(page, "Lưu báo cáo").path().read_text("utf-8")
    page.get_by_role("button", name="English").click()
    expect(page.locator(".notes li")).to_contain_text(["corrupt", "corrupt"])


def test_a_row_says_what_its_report_says(visit, library):
    words = A.replace(".", "").split()
    reworded = ". ".join(" ".join(words[at : at + 20][::-1]) for at in range(0, len(words), 20))
    with serving(library, evidence=Evidence(reworded=True, skip_quotes=True)) as client:
        page = visit(client)
        drop(page, {"reworded.txt": reworded, "quoted.txt": f"“{A[:600]}”"})
        expect(page.locator(".outcome").last).to_have_text("No part of this text was counted")
    share = page.locator(".reworded-share strong").text_content()
    expect(page.locator(".outcome").first).to_have_text(f"{share} reworded")


def test_an_empty_index_is_no_clean_result(visit, embedded):
    embedded.add([{"id": "a", "text": A}])
    embedded.delete(["a"])
    with serving(embedded) as client:
        page = visit(client)
        drop(page, {"a.txt": A})
        expect(page.locator(".notes")).to_contain_text("nothing to check against")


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
    expect(page.locator("#report")).to_contain_text("own.txt")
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


def test_the_right_token_is_not_blamed_while_the_index_is_down_and_the_fault_clears(
    visit, library, monkeypatch
):
    def fail(*_, **__):
        raise StoreError("It is down.")

    with serving(library, token="s3cret") as client:
        page = visit(client)
        drop(page, {"a.txt": A})
        expect(page.locator("#sign-in")).to_be_visible()
        with monkeypatch.context() as outage:
            for method in ("status", "query_many"):
                outage.setattr(library, method, fail)
            page.fill("#token", "s3cret")
            page.press("#token", "Enter")
            for place in ("#library", ".notes"):
                expect(page.locator(place)).to_contain_text("The library is not answering")
            expect(page.locator("#sign-in")).to_be_hidden()
        expect(page.locator(".outcome")).to_have_text("100% copied")
        expect(page.locator("#library")).to_have_text("Documents in the library: 2.")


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
