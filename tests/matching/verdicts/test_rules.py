"""Each row of the table decides a pair that no other row would decide the same way."""

import re
from pathlib import Path

import pytest

from indexer import Document, ReadWarning
from indexer.analysis.analyser import analyse
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts import rules
from indexer.report.labels import Labels
from tests.articles import article, edited, excerpt

STORY, OTHER, FOOTER = article("story", 300), article("other", 300), article("footer", 1200)
UNREAD = (ReadWarning("unread_parts", "two pages are pictures"),)


def with_facts(wording, *facts):
    """The story, with a sentence for each fact."""
    return " ".join([STORY, *(f"{article(n, 15)} {wording.format(fact)}" for n, fact in enumerate(facts))])


def market_report(day):
    prices = " ".join(f"{article(n, 15)} Giá là {day * 100 + n} đồng." for n in range(6))
    return f"{prices} {article(f'comment {day}', 120)}"


PAIRS = {
    "other_title": (
        Document(STORY, title="Trực tiếp trận đấu của Thanh Hóa chiều nay"),
        Document(STORY, title="Trực tiếp trận đấu của Hải Phòng chiều nay"),
    ),
    "other_meaning": (with_facts("Giá sẽ {} từ mai.", "tăng"), with_facts("Giá sẽ {} từ mai.", "giảm")),
    "other_numbers": (with_facts("Có {} hộ dân.", 11, 12), with_facts("Có {} hộ dân.", 21, 22)),
    "other_dates": (f"Hội thảo mở ngày 3/8. {STORY}", f"{STORY} Mời đến dự vào 1/11/2024."),
    "other_names": (with_facts("Tin từ {} cho hay.", "Cà Mau"), with_facts("Tin từ {} cho hay.", "Lào Cai")),
    "refilled_frame": (market_report(1), market_report(2)),
    "unread_parts": (
        Document(STORY, warnings=UNREAD, file_hash="a"),
        Document(STORY, warnings=UNREAD, file_hash="b"),
    ),
    "same_text": (STORY, STORY.upper()),
    "no_passage": (STORY, OTHER),
    "same_boilerplate": (f"{article(1, 105)} {FOOTER}", f"{FOOTER} {article(2, 80)}"),
    "own_text": (STORY, f"{STORY} {article('more', 60)}"),
    "edited_sentence": (excerpt(STORY, 0, 25), edited(excerpt(STORY, 0, 25))),
    "light_edits": (STORY, edited(STORY)),
    "contained": (STORY, excerpt(STORY, 30, 120)),
    "shared_passages": (STORY, f"{OTHER} {excerpt(STORY, 30, 120)}"),
}
# These two rows differ only in what they tell the reader.
SAME_VERDICT_WITHOUT = {"contained"}


def prepared(source):
    document = source if isinstance(source, Document) else Document(source)
    [analysis] = analyse([document])
    footer = [found.span() for found in re.finditer(re.escape(FOOTER), document.text)]
    return Matcher().prepare(analysis, analysis.body.syllables.within(footer))


def judged(a, b):
    judgement = Matcher().judge(prepared(a), prepared(b))
    return judgement.reason, judgement.verdict


@pytest.mark.parametrize("reason", PAIRS)
def test_a_row_decides_its_pair_in_either_order(reason):
    [rule] = [rule for rule in rules.RULES if rule.reason == reason]
    a, b = PAIRS[reason]
    assert judged(a, b) == judged(b, a) == (reason, rule.verdict)
    assert (
        Matcher().pair(prepared(a), prepared(b)).features()
        == Matcher().pair(prepared(b), prepared(a)).features()
    )


@pytest.mark.parametrize("rule", rules.RULES[:-1], ids=lambda rule: rule.reason)
def test_without_a_row_its_pair_gets_another_verdict(rule, monkeypatch):
    monkeypatch.setattr(rules, "RULES", [other for other in rules.RULES if other != rule])
    _, verdict = judged(*PAIRS[rule.reason])
    assert (verdict == rule.verdict) == (rule.reason in SAME_VERDICT_WITHOUT)


def test_the_manual_has_the_same_table():
    page = (Path(__file__).parents[3] / "docs" / "method.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| .* \| `(\w+)` \|$", page, re.MULTILINE)
    assert rows == [(rule.reason, rule.verdict) for rule in rules.RULES]


@pytest.mark.parametrize("language", ["vi", "en"])
def test_every_reason_has_its_own_plain_words(language):
    assert len({Labels(language)(f"reason_{rule.reason}") for rule in rules.RULES}) == len(rules.RULES)
