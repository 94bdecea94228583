from dataclasses import replace

import pypdfium2
import pytest
from playwright.sync_api import expect

from indexer.document import Document
from indexer.report.labels import Labels
from indexer.report.page import render
from indexer.results import Difference, Discount
from tests.report.answers import ORIGINAL, REUSED, answer_of, filler, matched, paragraphs, placed
from tests.report.conftest import printed


@pytest.fixture(scope="module")
def patchwork():
    """Ten paragraphs: Alpha has 0, 1 and 2; Beta has 2, and 3 reworded. Half of 0 is quoted."""
    query, spans = paragraphs(10)
    alpha = placed(replace(query, id="Alpha"), *((span, span) for span in spans[:3]))
    beta = placed(
        replace(query, id="Beta"), (spans[2], spans[2]), (spans[3], spans[3], None, None, "reworded")
    )
    half = len(" ".join(query.text.split()[:50]))
    return answer_of(query, beta, alpha, discounts=(Discount((0, half), "quotation"),))


def test_the_sides_of_a_passage_are_level_and_nothing_else_is_loaded(open_report):
    page = open_report(answer_of(REUSED, matched(REUSED, ORIGINAL)), language="vi")
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.reload()

    ours, theirs = (page.locator(side).bounding_box() for side in (".ours", ".theirs"))
    assert ours["y"] == theirs["y"] and ours["x"] + ours["width"] <= theirs["x"] + 1
    assert (requests, complaints) == ([page.url], [])


def test_a_click_in_the_whole_text_goes_to_the_passage_and_the_keyboard_goes_back(open_report, patchwork):
    page = open_report(patchwork)
    mark, passage = page.locator(".whole .text mark.reworded"), page.locator("#t1-s2-2")
    expect(passage).not_to_be_in_viewport()

    mark.click()
    expect(passage).to_be_in_viewport()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(mark).to_be_focused()


def test_dismissing_works_the_share_out_again_and_another_source_keeps_what_it_holds(open_report, patchwork):
    page = open_report(patchwork)
    revised, alpha = page.locator(".revised"), page.get_by_label("Dismiss: Alpha")
    expect(revised).to_be_hidden()

    page.locator("#t1-s1-2 .dismiss input").check()
    expect(revised).to_have_text("15% after dismissing (10% reworded)")
    alpha.check()
    expect(revised).to_have_text("10% after dismissing (10% reworded)")
    expect(page.locator(".whole .text mark.c2:not(.reworded)")).to_have_text(filler(100, 2))
    page.locator("#t1-s2-2 .dismiss input").check()
    expect(revised).to_have_text("10% after dismissing (0% reworded)")
    alpha.uncheck()
    expect(revised).to_have_text("15% after dismissing (0% reworded)")


def test_the_printed_page_has_both_figures_and_what_was_dismissed(open_report, patchwork):
    page = open_report(patchwork)
    page.get_by_label("Dismiss: Beta").check()
    page.locator("[data-note='2']").fill("a set text")
    page.locator("#t1-s1-3 .dismiss input").check()

    text = printed(page)
    assert "25% of this text" in text and "15% after dismissing" in text
    assert "Dismissed by the reader Alpha, passage 3 Beta — a set text" in text


def test_a_dismissal_and_its_note_outlast_a_reload_another_language_and_a_saved_copy(
    open_report, patchwork, tmp_path
):
    page = open_report(patchwork)
    page.get_by_label("Dismiss: Alpha").check()
    page.locator("[data-note='1']").fill("a set text")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save a copy").click()
    saving.value.save_as(saved := tmp_path / "saved.html")
    (tmp_path / "report.html").write_text("".join(render([patchwork], "vi")), "utf-8")
    page.reload()
    elsewhere = page.context.browser.new_page()
    elsewhere.goto(saved.as_uri())

    for one in page, elsewhere:
        expect(one.locator(".revised strong")).to_have_text("10%")
        expect(one.locator(".dismissals li")).to_have_text(["Alpha — a set text"])
        one.locator(".sources input[value='1']").uncheck()
        one.reload()
        expect(one.locator(".revised")).to_be_hidden()


def test_what_is_folded_is_printed_too(open_report, patchwork):
    page = open_report(patchwork)
    page.get_by_text("The whole text").click()
    assert filler(100, 9)[:40] in printed(page)
    expect(page.locator(".whole .text")).to_be_hidden()


@pytest.mark.parametrize("language", ["vi", "en"])
def test_the_script_rounds_as_the_page_does(open_report, language):
    shares = [0, 0.0002, 0.004, 0.0096, 0.414, 0.999, 1]
    page = open_report(answer_of(REUSED), language=language)
    assert page.evaluate("shares => shares.map(percent)", shares) == list(
        map(Labels(language).percent, shares)
    )


def test_sources_still_link_without_scripts(open_report, patchwork):
    page = open_report(patchwork, java_script_enabled=False)
    page.get_by_role("link", name="Beta").click()
    expect(page.locator("#t1-s2 summary")).to_be_in_viewport()


def test_markup_in_a_document_is_only_text(open_report):
    text = (
        """</div></title>"'><script>window.ran = 1</script><img src=x onerror="window.ran = 1">{{ 7 * 7 }}"""
    )
    document, whole = Document(text, text, text, {"url": text, "date": text}), (0, len(text))
    differences = {"proper": Difference((text,), (text,), (whole,), (whole,))}
    answer = answer_of(document, placed(document, (whole, whole), differences=differences))
    page = open_report(answer, answer)
    page.locator(".sources .dismiss input").first.check()

    assert page.evaluate("window.ran") is None
    assert page.locator(".dismissals li").first.text_content() == text
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    for place in (
        "article h2",
        ".name",
        ".whole .text",
        ".ours mark",
        ".theirs mark",
        ".facts .fact",
        "#overview a",
    ):
        assert page.locator(place).first.text_content() == text


def test_the_policy_stops_any_script_but_the_reports_own(open_report):
    ran = open_report(answer_of(REUSED)).evaluate("""() => {
        document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
        return window.ran === true;
    }""")
    assert not ran


def test_paragraphs_face_each_other_in_print_though_one_side_is_longer(open_report):
    lines = [f"line-{number:02} {filler(60, number)}" for number in range(30)]
    query = Document("\n".join(lines), "query")
    source = Document("\n".join(f"{line} {filler(20, 99)}" for line in lines), "source")
    match = placed(source, ((0, len(query.text)), (0, len(source.text))))
    pdf = pypdfium2.PdfDocument(open_report(answer_of(query, match)).pdf(format="A4"))

    for number in range(30):
        places = []
        for page_number, page in enumerate(pdf):
            text = page.get_textpage()
            search = text.search(f"line-{number:02}")
            places += [(page_number, round(text.get_charbox(at)[1])) for at, _ in iter(search.get_next, None)]
        _in_whole_text, ours, theirs = places
        assert ours == theirs


def test_nothing_is_wider_than_a_phone(open_report):
    source = Document("x" * 500, "y" * 500, metadata={"url": f"https://example.com/{'z' * 500}"})
    answer = answer_of(source, placed(source, ((0, 500), (0, 500))))
    page = open_report(answer, answer, language="vi", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_on_a_phone_each_side_of_a_passage_stands_under_its_own_label(open_report):
    page = open_report(answer_of(REUSED, matched(REUSED, ORIGINAL)), viewport={"width": 360, "height": 700})
    blocks = ("header p:first-child", ".ours", "header p:last-child", ".theirs")
    tops = [page.locator(f".passage {block}").first.bounding_box()["y"] for block in blocks]
    assert tops == sorted(set(tops))
