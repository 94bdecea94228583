import pypdfium2
import pytest
from playwright.sync_api import expect

from indexer.document import Document
from indexer.results import Difference
from tests.report.answers import ORIGINAL, REUSED, answer_of, filler, matched, placed

OURS, THEIRS = "#t1-s1-query", "#t1-s1-match"


@pytest.fixture(scope="module")
def reversed_paragraphs():
    """Too long for a pane, with the query's first passage at the source's end."""
    paragraphs = [filler(120, seed) for seed in range(12)]
    query = Document("\n".join(paragraphs), "query")
    return answer_of(query, matched(query, Document("\n".join(reversed(paragraphs)), "source")))


def lit(page, pane):
    return "".join(page.locator(f"{pane} mark.current").all_text_contents())


def test_the_texts_stand_side_by_side_and_nothing_else_is_loaded(open_report):
    page = open_report(answer_of(REUSED, matched(REUSED, ORIGINAL)), language="vi")
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.reload()

    ours, theirs = (page.locator(pane).bounding_box() for pane in (OURS, THEIRS))
    assert ours["y"] == theirs["y"] and ours["x"] + ours["width"] <= theirs["x"]
    assert (requests, complaints) == ([page.url], [])
    expect(page.locator(".to-overview")).to_be_hidden()


def test_a_click_lights_the_passage_on_both_sides_and_scrolls_to_it(open_report, reversed_paragraphs):
    page = open_report(reversed_paragraphs)
    expect(page.locator(f"{THEIRS}-1")).not_to_be_in_viewport()

    page.locator(f"{OURS} mark").first.click()

    expect(page.locator(f"{THEIRS}-1")).to_be_in_viewport()
    assert lit(page, OURS) == lit(page, THEIRS) == filler(120, 0)


def test_the_keyboard_goes_to_the_other_side_and_back(open_report, reversed_paragraphs):
    page = open_report(reversed_paragraphs)
    page.locator(OURS).focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)

    expect(page.locator(f"{THEIRS}-2")).to_be_focused()
    expect(page.locator(f"{THEIRS}-2")).to_be_in_viewport()
    assert lit(page, THEIRS) == filler(120, 1)

    page.keyboard.press("Enter")
    expect(page.locator(f"{OURS}-2")).to_be_focused()


def test_clicks_on_an_overlap_take_its_passages_in_turn(open_report):
    query, source = Document("một hai, rồi hai ba", "query"), Document("một hai ba", "source")
    page = open_report(answer_of(query, placed(source, ((0, 7), (0, 7)), ((13, 19), (4, 10)))))

    for passage in ("một hai", "hai ba", "một hai"):
        page.locator(f"{THEIRS} mark", has_text="hai").click()
        assert lit(page, OURS) == lit(page, THEIRS) == passage


def test_badges_still_link_without_scripts(open_report, reversed_paragraphs):
    page = open_report(reversed_paragraphs, java_script_enabled=False)
    page.locator(f"{OURS}-1").click()
    assert page.url.endswith(f"{THEIRS}-1")


def test_markup_in_a_document_is_only_text(open_report):
    text = (
        """</div></title>"'><script>window.ran = 1</script><img src=x onerror="window.ran = 1">{{ 7 * 7 }}"""
    )
    document, whole = Document(text, text, text, {"url": text, "date": text}), (0, len(text))
    differences = {"proper": Difference((text,), (text,), (whole,), (whole,))}
    answer = answer_of(document, placed(document, (whole, whole), differences=differences))
    page = open_report(answer, answer)

    assert page.evaluate("window.ran") is None
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    for place in ("h2", ".name", f"{OURS} mark", f"{THEIRS} mark", ".facts .fact", "#overview a"):
        assert page.locator(place).first.text_content() == text


def test_the_policy_stops_any_script_but_the_reports_own(open_report):
    ran = open_report(answer_of(REUSED)).evaluate("""() => {
        document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
        return window.ran === true;
    }""")
    assert not ran


def test_print_holds_what_the_panes_scroll_to(open_report):
    text = "\n".join(f"line-{number:03} {filler(12, number)}" for number in range(150))
    query, whole = Document(text, "query"), (0, len(text))
    pdf = pypdfium2.PdfDocument(open_report(answer_of(query, placed(query, (whole, whole)))).pdf(format="A4"))
    printed = "".join(page.get_textpage().get_text_range() for page in pdf)

    assert len(pdf) > 1
    assert [printed.count(f"line-{number:03}") for number in range(150)] == [2] * 150


def test_nothing_is_wider_than_a_phone(open_report):
    source = Document("x" * 500, "y" * 500, metadata={"url": f"https://example.com/{'z' * 500}"})
    answer = answer_of(source, placed(source, ((0, 500), (0, 500))))
    page = open_report(answer, answer, language="vi", viewport={"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
