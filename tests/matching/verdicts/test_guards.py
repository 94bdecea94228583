"""Each guard keeps a pair that the score would let go, and every verdict says why."""

import re
from itertools import permutations
from pathlib import Path

import pytest

from indexer import Document, ReadWarning, compare
from indexer.analysis.analyser import analyse
from indexer.matching.held import boilerplate_of
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts import guards
from indexer.matching.verdicts.score import DROPPABLE, fitted_model
from indexer.report.labels import Labels
from indexer.results import SAFE_TO_DROP, Edit
from tests.articles import article, edited, excerpt
from tests.matching.texts import ENGLISH, verdicts

STORY, LONG, OTHER = article("story", 300), article("long", 3000), article("other", 300)
RECORD, FOOTER = article("record", 150), article("footer", 1200)
UNREAD = (ReadWarning("unread_parts", "two pages are pictures"),)


def after(text, wording, *fillings):
    return tuple(f"{text}\n{wording.format(one)}" for one in fillings)


def inside(wording, *fillings):
    return tuple(f"{STORY} {wording.format(one)} {OTHER}" for one in fillings)


def in_record(wording, *fillings):
    return tuple(f"{article('before', 60)} {wording.format(one)} {article('after', 90)}" for one in fillings)


def market_report(day):
    prices = " ".join(f"{article(n, 15)} Giá là {day * 100 + n} đồng." for n in range(6))
    return f"{prices} {article(f'comment {day}', 80)}"


PAIRS = {
    "other_meaning": after(LONG, "Giá sẽ {} từ mai. Xin hết.", "tăng", "giảm"),
    "own_text": (LONG, f"{LONG} {article('more', 100)}"),
    "other_numbers": after(LONG, "Có {} hộ dân. Xin hết.", 11, 21),
    "other_names": after(STORY, "Tin từ {} cho hay.", "Cà Mau", "Lào Cai"),
    "other_signs": after(STORY, "Khách chấm quán này {}", "★★★★★", "★☆☆☆☆"),
    "edited_sentence": (excerpt(STORY, 0, 25), edited(excerpt(STORY, 0, 25))),
    "other_title": tuple(
        Document(STORY, title=f"Trực tiếp trận đấu của {team} chiều nay")
        for team in ("Thanh Hóa", "Hải Phòng")
    ),
    "own_task": after(LONG, "Cầu {} bao nhiêu?", "dài", "rộng"),
    "unread_parts": tuple(Document(STORY, warnings=UNREAD, file_hash=one) for one in "ab"),
    "same_text": (STORY, STORY.upper()),
    "light_edits": (STORY, edited(STORY)),
    "refilled_frame": (market_report(1), market_report(2)),
    "same_boilerplate": (
        f"{article(1, 95)} {OTHER[:150]} {FOOTER}",
        f"{FOOTER} {OTHER[:150]} {article(2, 80)}",
    ),
    "contained": (STORY, excerpt(STORY, 30, 120)),
    "shared_passages": (STORY, f"{OTHER} {excerpt(STORY, 30, 120)}"),
    "no_passage": (STORY, OTHER),
}
GUARDED = {
    guards.reversed_clause: "other_meaning",
    guards.own_paragraph: "own_text",
    guards.replaced_fact: "other_numbers",
    guards.own_task: "own_task",
    guards.unread_part: "unread_parts",
}


def prepared(source):
    document = source if isinstance(source, Document) else Document(source)
    [analysis] = analyse([document])
    footer = [found.span() for found in re.finditer(re.escape(FOOTER), document.text)]
    return Matcher().prepare(analysis, analysis.body.syllables.within(footer))


def judged(a, b):
    judgement = Matcher().judge(prepared(a), prepared(b))
    return judgement.reason, judgement.verdict, judgement.confidence


@pytest.mark.parametrize("reason", PAIRS)
def test_a_pair_has_one_reason_and_confidence_in_either_order(reason):
    a, b = PAIRS[reason]
    found, verdict, confidence = judged(a, b)
    assert (reason, verdict, confidence) == (found, *judged(b, a)[1:]) and judged(b, a)[0] == reason
    assert (verdict in SAFE_TO_DROP) == (confidence >= DROPPABLE) == (reason in ("same_text", "light_edits"))


@pytest.mark.parametrize("guard", guards.GUARDS, ids=lambda guard: guard.__name__)
def test_a_guard_keeps_what_would_go_without_it(guard, monkeypatch):
    pair = PAIRS[GUARDED[guard]]
    assert judged(*pair)[2] == 0
    monkeypatch.setattr(guards, "GUARDS", [other for other in guards.GUARDS if other != guard])
    assert judged(*pair)[1] in SAFE_TO_DROP


def test_every_reason_is_in_the_manual_and_has_its_own_plain_words():
    reasons = {*PAIRS, *(name.partition(".")[0] for name in fitted_model().weights)}
    page = (Path(__file__).parents[3] / "docs" / "method.md").read_text(encoding="utf-8")
    assert [reason for reason in reasons if f"`{reason}`" not in page] == []
    for language in ("vi", "en"):
        assert len({Labels(language)(f"reason_{reason}") for reason in reasons}) == len(reasons)


QUESTION = "của tổ quản lý bến đò ngang do hợp tác xã thành lập để chở học sinh được nêu ra như thế nào?"
KEPT = {
    "answers": after(STORY, "Câu hỏi: Cầu bắc qua đâu?\nTrả lời: {}", "con kênh", "dòng suối"),
    "a later sentence of an answer": after(STORY, "Vì sao?\nVì trời mưa. Đường thì {}.", "trơn", "ngập"),
    "orders": tuple(f"Hãy {one} đoạn văn sau.\n{STORY}" for one in ("tóm tắt", "dịch")),
    "a task and none": (f"{STORY}\nCâu hỏi: Con mèo thường ăn món gì?", STORY),
    "options": after(STORY, "Chỗ trống: A. {} B. giặt C. phơi D. quét", "đun", "bơi"),
    "names for answers": after(f"{STORY}\nAi đã xây cầu?", "{}", "Lê Văn Tám", "Trần Thị Bích"),
    "labels in capitals": after(STORY, "Label: {}", "Sport", "Politics"),
    "orders with no mark": tuple(f"{one} the text.\n{STORY}" for one in ("Shorten", "Paraphrase")),
    "one notice on two days": tuple(
        f"{STORY} Mời đến dự {one} hội trường lớn. {OTHER}"
        for one in ("ngày 12/7 tại", "vào thứ sáu 18/11, địa điểm là")
    ),
    "labels": after(f"{ENGLISH} {STORY}", "Label: {}", "sport", "politics"),
    "tasks with no mark": after(STORY, "{}", "Make a title for this.", "Now in French, if you will."),
    "questions on an edited passage": (f"{STORY}\nCầu dài bao nhiêu?", f"{edited(STORY)}\nAi đã xây cầu?"),
    "subjects": (f"Nhiệm vụ {QUESTION}", f"Kinh phí {QUESTION}"),
    "ranges": after(
        "San lấp ao chung của thôn thì bị phạt", "nếu rộng {} m2", "từ 200 đến dưới 500", "dưới 200"
    ),
    "amounts in words": after(STORY, "Tòa tuyên phạt bị cáo {} năm tù giam.", "mười lăm", "mười"),
    "operators": after("Tính giá trị của biểu thức:", "12 {} 4", "*", "/"),
    "a dash for a slash": after("Tính giá trị của biểu thức:", "12 {} 4", "-", "/"),
    "brackets": ("Tính (3 + 4) * 5", "Tính 3 + (4 * 5)"),
    "a root": ("Giá trị của √16 là bao nhiêu?", "Giá trị của 16 là bao nhiêu?"),
    "code": ("if x == y and ok: return left && right", "if x != y and ok: return left || right"),
    "functions with one long comment": tuple(
        f'def {name}(x, c):\n    """{ENGLISH} {ENGLISH.upper()}"""\n    return pu._{name}(c[0] * x, n=2)'
        for name in ("value", "grid")
    ),
    "a short text and one with more": (
        ENGLISH,
        f"{ENGLISH.replace('ladder', 'drill')} {article('more', 50)}",
    ),
    "words that only accents tell apart": after(excerpt(STORY, 0, 30), "Họ {} hàng.", "bán", "bạn"),
    "emoji": after("Giao hàng thế này thì", "{}", "😍😍😍", "😡😡😡"),
    "typed faces": after(STORY, "Giao hàng thế này thì {} Hết.", ":))", ":("),
    "rows of numbers": (
        f"{STORY} Lần đầu ra 2 10 3 thôi. {OTHER}",
        f"{STORY} Ban sáng ra 10 7 2 thôi. {OTHER}",
    ),
    "a label of one word": after(STORY, "{}", "Positive", "Negative"),
    "roles": tuple(f"You are a {one}. {STORY}" for one in ("pirate", "doctor")),
    "orders with a word in common": tuple(
        f"{one}\n{STORY}" for one in ("Sửa lỗi chính tả trong bài này", "Rút gọn bài này giúp tôi")
    ),
    "a duty and a choice": inside("Chủ đò {} báo cho xã biết trước.", "phải", "có thể"),
    "a ban and a duty": inside("Chủ đò {} báo cho xã biết trước.", "không được", "phải"),
    "both and either": inside("Bring the form {} the receipt along.", "and", "or"),
    "a unit with no number": inside("The work will take a {} at the least.", "year", "month"),
    "an amended article": tuple(
        f"Điều 12. Hồ sơ\n{one}" for one in inside("Chủ đò nộp {} giấy phép cho xã.", "bản sao", "bản chính")
    ),
    "a clause added to a law": tuple(
        f"{STORY}\nĐiều 1. Phạm vi\n{OTHER}\nĐiều 2. Nộp phí{one}\nĐiều 3. Hiệu lực\n{FOOTER}"
        for one in ("", " trừ học sinh")
    ),
    "another subject throughout": tuple(
        " ".join(f"{article(n, 50)} Cho {one} vào nồi." for n in range(4)) for one in ("cá", "tôm")
    ),
    "a string and a name": ('x = "Context"', "x = Context"),
    "a string and a number": ('{"size": "1"}', '{"size": 1}'),
    "half a word": after(excerpt(STORY, 0, 30), "Họ đến {} hôm nay.", "làm việc", "làm"),
    "a hedge on another number": inside("Xã có {} hộ dân làm nghề.", "gần 50", "41"),
    "a hedge on another year": inside("Cầu được xây {} bằng gỗ lim.", "khoảng 2010", "2015"),
    "another word in a record": in_record("Ướp cá với {} cho thấm.", "nước mắm", "xì dầu"),
    "a record with a slip and another word": in_record(
        "Stir {} the pan.", "thoroughly oil in", "thorougly fat in"
    ),
    "two parties that are spelt alike": in_record(
        "The employer hires the employee, and the {} pays for it.", "employer", "employee"
    ),
    "a record with another sentence": in_record("{}", article("one step", 15), article("another step", 15)),
    "options that are names": after(
        "Thành phố nào sau đây nằm ở miền Trung của nước ta?",
        "A. Vinh.\nB. Hà Nội.\nC. Cần Thơ.\nD. {}.",
        "Sơn La",
        "Cà Mau",
    ),
    "a record with a sentence more": in_record("{}", "", "Người bị dị ứng nên tránh món này."),
    "a record with a bare line after it": after(RECORD, "{}", "", "In French please"),
    "steps in another order": tuple(
        "\n".join(f"{n}. {article(step, 15)}" for n, step in enumerate(steps, 1))
        for steps in ("abcd", "acbd")
    ),
    "lines of code in another order": tuple(
        "\n".join(["total = sum(values[:width])", *lines])
        for lines in permutations(("total += values[i] * weight", "result[i] = total / width"))
    ),
    "one name of code among prose": inside("Hãng đặt tên nó là use_{}_table trong máy.", "ring", "heap"),
    "a number behind a sign that both have": tuple(
        f"{story} Bản quyền của sách (c) {year} thuộc về nhà in của tỉnh. {OTHER}"
        for story, year in ((STORY, "1989 cũ"), (edited(STORY), "2007 và đã gia hạn"))
    ),
    "a name behind a small word": tuple(
        f"{story} It may not use the name of {holder} in any of its adverts. {OTHER}"
        for story, holder in ((STORY, "Daniel Varga"), (edited(STORY), "the Northwind Trust"))
    ),
    "currencies": after(STORY, "Vé có giá {} một người.", "$50", "50 €"),
}


@pytest.mark.parametrize("what", KEPT)
def test_texts_that_say_something_else_are_kept(what):
    assert verdicts(*KEPT[what]).isdisjoint(SAFE_TO_DROP)


def numbered(wording):
    return " ".join(wording.format(one, n) for n, one in enumerate(STORY.split(". "), 1))


def with_contents(step):
    headings = "Mở đầu", "Bối cảnh", "Mạch cân", "Nguồn điện", "Phần mềm", "Thử nghiệm", "Bàn luận"
    return "\n".join(["MỤC LỤC", *(f"{one} {1 + step * n}" for n, one in enumerate(headings)), "", STORY])


ITEM = "Câu {}: Loài cây nào thường được trồng ven biển để chắn cát? A. {}. B. {}. C. Chè. D. Lúa nếp."
DROPPED = {
    "an item's number": (ITEM.format(4, "Phi lao", "Cà phê"), ITEM.format(17, "Phi lao", "Cà phê")),
    "the order of options": (ITEM.format(4, "Phi lao", "Cà phê"), ITEM.format(4, "Cà phê", "Phi lao")),
    "line numbers": (STORY, numbered("{1} {0}.\n")),
    "note marks": (STORY, numbered("{0}.{1}")),
    "the pages in the contents": (with_contents(2), with_contents(3)),
    "a site's prompt and teaser": (STORY, f"{article('prompt', 19)} {STORY} {article('teaser', 30)}"),
    "one slip of an encoding": tuple(
        f"{excerpt(STORY, 0, 30)} {one}" for one in ("không gian mô", "khơng gian mơ")
    ),
    "a source in front": (f"Theo báo tỉnh, {STORY}", f"Đài huyện cho hay: {STORY}"),
    "a lost accent beside a quote": tuple(
        f"{STORY} Tin ngày (5/12)\n'{one} chí' đây. {OTHER}" for one in "ÝY"
    ),
    "a rounded number": inside("Xã có {} hộ dân làm nghề.", "gần 41%", "40,6%"),
    "a byline": after(STORY, "{}", "Minh Anh", "TTXVN"),
    "another word in a story": inside("Chủ đò nộp {} giấy phép cho xã.", "bản sao", "bản chụp"),
    "a slip in a record": in_record("Stir it {} in the pan.", "thoroughly", "thorougly"),
    "a small word in a record": in_record("Sửa {} chỗ hỏng.", "các", "những"),
    "a record with its source": after(RECORD, "{}", "", "Theo báo của tỉnh"),
    "a record with a caption": in_record("{}", "", "Bến đò lúc sáng sớm. Ảnh: Minh Anh."),
    "a record with a headline": (RECORD, f"{article('headline', 9)} {RECORD}"),
    "questions in another order": tuple(
        "\n".join(f"{n}. {article(one, 15)[:-1]}?" for n, one in enumerate(order, 1))
        for order in ("abcd", "acbd")
    ),
    "a question that a story reports": inside("Phóng viên {} hỏi: “Cầu đã xong chưa?”", "liền", "bèn"),
    "a word before a year": inside("Lạm phát {} 2003 ở đây còn thấp.", "năm", "một"),
    "a negation for half a phrase": tuple(
        f"{story} Ông chủ đò ngang ấy cho {one} việc giảm giá vé là cần thiết. {OTHER}"
        for story, one in ((STORY, "biết"), (edited(STORY), "chưa"))
    ),
    "an emoji more": (STORY, f"{STORY} 👍"),
}


@pytest.mark.parametrize("what", DROPPED)
def test_what_changes_no_fact_is_near(what):
    assert verdicts(*DROPPED[what]) == {"near"}


def test_a_record_with_its_own_question_says_so():
    assert compare(*after(RECORD, "Cầu {} bao nhiêu?", "dài", "rộng")).reason == "own_task"


def test_a_drop_shows_what_differs_from_the_querys_side():
    a, b = f"{STORY} Xe đi mất chừng một giờ.", f"Theo báo tỉnh thì {STORY} Xe đi mất khoảng một giờ."
    assert compare(a, b).edits == (Edit("", "Theo báo tỉnh thì"), Edit("chừng", "khoảng"))
    assert compare(b, a).edits == (Edit("Theo báo tỉnh thì", ""), Edit("khoảng", "chừng"))
    assert compare(a, a.upper()).edits == ()


def test_one_widely_held_notice_under_unrelated_titles_is_no_copy():
    matcher = Matcher()
    pages = [Document(STORY, title=article(("title", n), 9)) for n in (0, *range(10))]
    query, *others = map(matcher.prepare, analyse(pages))
    pairs = [matcher.pair(query, other) for other in others]
    boilerplate = boilerplate_of(query, pairs)
    assert [pair.discounting(boilerplate).verdict for pair in pairs] == ["exact", *["template"] * 9]


def test_outside_vietnamese_a_fact_that_changes_amid_other_edits_is_kept():
    def verdict(ours, theirs):
        packed = f"Chief points follow. {ENGLISH * 3} It was packed up in {ours} from sources. {ENGLISH * 3}"
        built = f"{ENGLISH * 3} It was built during {theirs} and signed. {ENGLISH * 3} That is all."
        return compare(packed, built).verdict

    assert (verdict("spring", "spring"), verdict(2003, 2011)) == ("near", "partial")


def test_one_slip_of_many_does_not_keep_a_copy_for_lying_beside_an_operator():
    ours, theirs = inside("Nhiệt độ ngoài {} + 5 độ là vừa.", "trời", "trồi xa")
    assert compare(ours, theirs).verdict not in SAFE_TO_DROP
    assert compare(ours, theirs.replace(STORY, edited(STORY, 8))).verdict == "near"
