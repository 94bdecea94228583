"""A page is read whole, and as a browser shows it."""

import pytest

import indexer
from tests.readers.formats.written import codes, quotations
from tests.readers.samples import FERRY, LIBRARY, MARKET, cause, document

HEADLINE = "<h1>Làng ven sông trước ngày có cầu mới</h1>"
PARAGRAPHS = [
    f"Ngày {n}: {' '.join(text.split()[:: 1 - 2 * (n % 2)])}."
    for n, text in enumerate([FERRY, LIBRARY, MARKET] * 2)
]
OTHER_PROSE = [
    "Nồi nước dùng được ninh suốt đêm trên bếp than, rồi lọc qua hai lần vải trước khi hàng phở mở cửa đón "
    "những người khách đi làm sớm nhất phố. ",
    "Đàn cò trắng thường bay về rặng tràm lúc chạng vạng, đậu kín các ngọn cây và chỉ chịu im tiếng khi mặt "
    "trăng đã lên khỏi cánh đồng nước nổi. ",
]


@pytest.fixture
def read(saved):
    def page(body, css=""):
        return document(saved("a.html", f"<html><head><style>{css}</style></head><body>{body}</body></html>"))

    return page


def tagged(tag, paragraphs):
    return "".join(f"<{tag}>{text}</{tag}>" for text in paragraphs)


@pytest.mark.parametrize(
    ("attributes", "css"),
    [
        ("hidden", ""),
        ('style="DISPLAY: none !important"', ""),
        ('style="visibility:hidden"', ""),
        ('style="opacity:0"', ""),
        ('style="font-size:0"', ""),
        ('style="color:rgb(255, 255, 254)"', ""),
        ('style="color:transparent"', ""),
        ('style="color:#000;background:black"', ""),
        ('style="position:absolute;left:-9999px"', ""),
        ('style="height:0;overflow:hidden"', ""),
        ('class="a b"', "/* x */ article .a.b, i {color: white} .a {color: red}"),
        ('id="a"', "@media screen {#a {font: 1px/1 serif}}"),
    ],
)
def test_unseen_text_is_left_out(read, attributes, css):
    salted = FERRY.replace(" ", f"<span {attributes}>x</span> ")
    for body in f"<p>{salted}</p>", f"<p>{FERRY}</p><p {attributes}>{MARKET}</p>":
        found = read(f"<article>{HEADLINE}{body}<p>{LIBRARY}</p></article>", css)
        assert (found.text, codes(found)) == (f"{FERRY}\n{LIBRARY}", ["hidden_text"])


@pytest.mark.parametrize(
    "css",
    [
        ".a {color: #fff} article {background: #003}",
        ".a {color: #fff; background: url(a.png)}",
        "@media print {.a {display: none}}",
        ".a {display: none} .a:first-of-type {display: block}",
        ".a:hover, .a::after, nav .a {display: none}",
        "article {font-size: 0} p {font-size: 1rem}",
        "body {opacity: 0}",
    ],
)
def test_what_can_be_seen_is_text(read, css):
    found = read(f'<article>{HEADLINE}<p class="a">{FERRY}</p><p>{LIBRARY}</p></article>', css)
    assert (found.text, codes(found)) == (f"{FERRY}\n{LIBRARY}", [])


def test_a_page_that_a_script_uncovers_is_read(read):
    found = read(
        f'<p>Đang tải</p><div class="a">{HEADLINE}{tagged("p", PARAGRAPHS)}</div>', ".a {display: none}"
    )
    assert found.text.endswith("\n".join(PARAGRAPHS))


@pytest.mark.parametrize(
    "body",
    [
        "".join(
            f'<section><div class="text">{tagged("p", PARAGRAPHS[n : n + 2])}</div></section>'
            for n in (0, 2, 4)
        ),
        f"<article>{tagged('p', PARAGRAPHS[:2])}{tagged('div', PARAGRAPHS[2:4])}"
        f"{tagged('p', PARAGRAPHS[4:])}</article>",
        f'<div class="entry-content">{tagged("p", PARAGRAPHS[:3])}</div>'
        f"<div>{tagged('p', PARAGRAPHS[3:])}</div>",
    ],
    ids=["sections", "bare divs", "two containers"],
)
def test_an_article_in_several_parts_is_read_whole(read, body):
    teaser = f'<div class="related"><p>{"Tin khác của báo, không thuộc về bài này. " * 4}</p></div>'
    found = read(f"<div>{HEADLINE}{body}{teaser}</div>")
    assert (found.text, codes(found)) == ("\n".join(PARAGRAPHS), [])


def test_much_prose_outside_the_article_is_accounted_for(read):
    above = "".join(f"<section><div>{text}</div></section>" for text in PARAGRAPHS[2:])
    found = read(f"{above}<article>{HEADLINE}{tagged('p', PARAGRAPHS[:2])}</article>")
    assert codes(found) == ["unread_parts"]


def test_verse_in_two_parts_is_read_whole(read):
    lines = [f"Con đò số {n} đã sang sông rồi" for n in range(40)]
    parts = (f'<section><div class="text">{tagged("p", lines[n : n + 20])}</div></section>' for n in (0, 20))
    assert read(f"<div>{HEADLINE}{''.join(parts)}</div>").text.split("\n") == lines


@pytest.mark.parametrize("tag", ["font", "div"])
def test_unclosed_tags_lose_no_line(read, saved, tag):
    lines = [f"Dòng số {n} của bài." for n in range(600)]
    assert read("".join(f"<{tag}>{line}<br>" for line in lines)).text.split("\n") == lines
    assert "unclosed" in cause(saved("b.html", f"<{tag}>dòng" * 3000))


def test_a_formula_behind_its_picture_and_a_fragment_for_a_dark_site_are_read(saved):
    formula = 'Tính <span style="display:none"><math><mn>12</mn></math></span><img>'
    for fragment in formula, '<p style="color:#fff">Tính 12</p>':
        found = document(saved("a.html", fragment))
        assert (found.text, codes(found)) == ("Tính 12", [])


def test_a_block_quote_is_a_quotation(read):
    found = read(f"<article>{HEADLINE}<p>{FERRY}</p><blockquote><p>{LIBRARY}</p></blockquote></article>")
    assert quotations(found) == [LIBRARY]


@pytest.mark.parametrize("rest", ["</body></html><html><body><p>{}</p>", "<details>{}</details>"])
def test_prose_after_the_end_of_a_page_or_under_a_fold_is_read(saved, rest):
    page = f"<html><body><p>{FERRY}</p><p>{MARKET}</p>{rest.format(LIBRARY)}</body></html>"
    assert document(saved("a.html", page)).text.splitlines() == [FERRY, MARKET, LIBRARY]


def test_a_short_hidden_paragraph_in_the_article_is_of_note(saved):
    page = f"<html><body><article><p>{FERRY}</p><p hidden>chữ độn</p><p>{MARKET}</p></article></body></html>"
    found = document(saved("a.html", page))
    assert (found.text, codes(found)) == (f"{FERRY}\n{MARKET}", ["hidden_text"])


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [
        ("Xem văn bản.", "width=800 height=1100", ["unread_parts"]),
        ("Xem văn bản.", 'style="width:21cm;height:29cm"', ["unread_parts"]),
        ("Xem ảnh.", "width=1100 height=800", []),
        (FERRY + MARKET, "width=800 height=1100", []),
    ],
)
def test_a_page_that_only_introduces_a_scan_is_partly_unread(saved, name, text, size, expected):
    assert codes(document(saved(name, f'<p>{text}</p><img src="a.jpg" {size}>'))) == expected


def test_markup_that_a_site_exported_as_a_doc(saved):
    assert document(saved("a.doc", f"<meta charset=utf-8><div><p>{FERRY}</p></div>")).text == FERRY


def is_droppable(one, other):
    return indexer.compare(one, other).verdict in ("exact", "near")


@pytest.mark.parametrize(
    ("layout", "css"),
    [
        ("<article>{head}{start}<aside><p>{own}</p></aside>{end}</article>", ""),
        ("<article>{head}{start}{end}<aside>{own}</aside></article>", ""),
        ('<div>{head}{start}<div class="sidebar"><p>{own}</p></div>{end}</div>', ""),
        ('<article>{head}{start}<p class="more">{own}</p>{end}</article>', ".more {display: none}"),
        ("<aside><p>{own}</p><p>{own}</p><p>{own}</p></aside><div>{start}</div>", ""),
        ("<footer><p>{own}</p><p>{own}</p><p>{own}</p></footer><p>Đang tải</p>", ""),
    ],
)
def test_pages_that_differ_in_prose_that_was_left_out_are_not_copies(read, layout, css):
    parts = {"head": HEADLINE, "start": tagged("p", PARAGRAPHS[:2]), "end": tagged("p", PARAGRAPHS[2:4])}
    one, other = (read(layout.format(own=own, **parts), css) for own in OTHER_PROSE)
    assert not is_droppable(one, other)
    assert is_droppable(one, read(f"<nav>Trang chủ</nav>{layout.format(own=OTHER_PROSE[0], **parts)}", css))


@pytest.mark.parametrize(
    "layout",
    [
        "<article>{head}{start}{end}</article><aside>{own}</aside>",
        '<div class="sidebar">{own}</div><div>{head}{start}{end}</div><footer>{own}</footer>',
        '<article>{head}{start}<aside class="newsletter">{own}</aside>{end}</article>',
        '<article>{head}{start}<aside><a href="/a">Một bài khác của báo</a>{own}</aside>{end}</article>',
    ],
)
def test_a_sites_own_prose_does_not_keep_a_reprint(read, layout):
    parts = {"head": HEADLINE, "start": tagged("p", PARAGRAPHS[:1]), "end": tagged("p", PARAGRAPHS[1:2])}
    one, other = (read(layout.format(own=own * 4, **parts)) for own in OTHER_PROSE)
    assert is_droppable(one, other)


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("<math><mi>y</mi><mo>=</mo><msup><mi>x</mi><mn>2</mn></msup></math>", "y = x^2"),
        (
            "<math><semantics><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn></msqrt>"
            "</mfrac><annotation>tex</annotation></semantics></math><img class=math alt=again>",
            "(a + 1)/(√2)",
        ),
        ('<script type="math/tex">x < 2</script>', "x < 2"),
        ('<img class="latex" alt="x^3" src="a.png">', "x^3"),
    ],
)
def test_a_formula_is_text(read, formula, text):
    found = read(f"<article>{HEADLINE}<p>{FERRY} Cho {formula} nhé.</p><p>{MARKET}</p></article>")
    assert found.text == f"{FERRY} Cho {text} nhé.\n{MARKET}"


@pytest.mark.parametrize(
    ("selector", "is_hidden"), [(".a > p", False), (".a>div>p", True), ("article > div p", True)]
)
def test_a_child_selector_reaches_only_children(read, selector, is_hidden):
    body = f'<article><p>{FERRY}</p><div class="a"><div><p>{LIBRARY}</p></div></div><p>{MARKET}</p></article>'
    assert (LIBRARY not in read(body, f"{selector} {{display: none}}").text) == is_hidden


@pytest.mark.parametrize(
    "block",
    [
        '<div class="display"><math><mn>12</mn></math></div>',
        '<figure class="highlight"><pre>x = 12</pre></figure>',
        "<div>Đáp số 12</div>",
    ],
)
def test_a_short_block_among_the_paragraphs_is_read(read, block):
    assert "12" in read(f"<article>{HEADLINE}<p>{FERRY}</p>{block}<p>{MARKET}</p></article>").text


@pytest.mark.parametrize("holder", ["article", "main", "div"])
@pytest.mark.parametrize(
    "ending",
    [
        "<h2>Đáp án {}</h2>",
        "<div class='answer'>Đáp án {}</div>",
        "<details open><summary>Đáp án</summary>{}</details>",
        f"<h2>Đáp án {{}}</h2><p>{OTHER_PROSE[0]}</p>",
        f"<aside><p>{OTHER_PROSE[0]} Đáp án {{}}.</p></aside>",
    ],
)
def test_pages_that_differ_after_their_last_paragraph_are_no_exact_copies(read, holder, ending):
    body = f"<{holder}>{HEADLINE}{tagged('p', PARAGRAPHS)}{ending}</{holder}>"
    one, other = (read(body.format(answer)) for answer in (42, 57))
    assert "42" in one.text or codes(one) == ["unread_parts"]
    assert indexer.compare(one, other).verdict != "exact"


def test_the_heading_of_closing_links_is_not_read(read):
    links = "<h3>Tin khác</h3><ul><li><a href='/a'>Chợ nổi vắng khách sau mùa nước lớn năm nay</a></li></ul>"
    assert read(f"<div>{HEADLINE}{tagged('p', PARAGRAPHS)}{links}</div>").text.endswith(PARAGRAPHS[-1])
