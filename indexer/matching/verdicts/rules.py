"""The table that gives every verdict. The first row that holds decides, and doubt keeps both texts."""

from collections.abc import Callable
from typing import NamedTuple

from indexer.matching.verdicts import thresholds as limit
from indexer.matching.verdicts.features import PairFeatures
from indexer.results import Verdict


class Rule(NamedTuple):
    reason: str
    condition: Callable[[PairFeatures], bool]
    verdict: Verdict


def _alike(pair: PairFeatures) -> bool:
    """Most of each text is the other's wording."""
    return pair.word_for_word >= limit.SAME_WORDING


def _telling(pair: PairFeatures, changes: int) -> bool:
    """Whether so many changes matter: any do in a notice, and elsewhere when little else was edited."""
    return changes > 0 and (pair.length < limit.NOTICE or changes >= limit.POINTED * pair.edits)


def _other_title(pair: PairFeatures) -> bool:
    is_notice = pair.length < limit.NOTICE
    # Over one long and identical body, a title's number is only a correction or a serial.
    numbers = pair.titles.other_number and (is_notice or not pair.identical)
    return _alike(pair) and (pair.titles.other_subject or numbers or (is_notice and pair.titles.unrelated))


def _other_meaning(pair: PairFeatures) -> bool:
    return _alike(pair) and _telling(pair, pair.reversals)


def _other_numbers(pair: PairFeatures) -> bool:
    numbers = pair.numbers
    is_correction = pair.length >= limit.NOTICE and numbers.changed + pair.numbers_added == 1
    return _alike(pair) and (
        numbers.share >= limit.OTHER_NUMBERS
        or (_telling(pair, numbers.changed + pair.numbers_added) and not is_correction)
    )


def _other_names(pair: PairFeatures) -> bool:
    return _alike(pair) and (pair.names.share >= limit.OTHER_NAMES or _telling(pair, pair.names.changed))


def _refilled(pair: PairFeatures) -> bool:
    return (
        pair.has_passages
        and pair.numbers.changed >= limit.MANY_NUMBERS
        and (
            _alike(pair) or (pair.word_for_word >= limit.SAME_FRAME and pair.numbers.share >= limit.REFILLED)
        )
    )


def _own_text(pair: PairFeatures) -> bool:
    own = pair.own_text
    is_news = own.in_title >= limit.HEADLINED or own.longest >= limit.PARAGRAPH
    return _alike(pair) and (
        own.share >= (limit.OWN_NEWS if is_news else limit.OWN_TEXT)
        or (own.length > 0 and pair.length < limit.NOTICE)
        or own.length >= limit.PAGE
        or own.on_each_side >= limit.PARAGRAPH
        or own.other_stories
    )


def _too_little(pair: PairFeatures) -> bool:
    return not pair.has_passages or (pair.is_chance and (pair.edits > 0 or not _alike(pair)))


RULES = (
    Rule("other_meaning", _other_meaning, "template"),
    Rule("other_numbers", _other_numbers, "template"),
    Rule("other_names", _other_names, "template"),
    Rule("refilled_frame", _refilled, "template"),
    Rule("own_text", _own_text, "partial"),
    Rule("other_title", _other_title, "template"),
    Rule("other_dates", lambda pair: _alike(pair) and pair.other_dates, "template"),
    Rule("unread_parts", lambda pair: _alike(pair) and pair.unread, "partial"),
    Rule("same_text", lambda pair: pair.identical and not pair.edits, "exact"),
    Rule("no_passage", _too_little, "related"),
    Rule(
        "same_boilerplate",
        lambda pair: _alike(pair) and pair.beyond_boilerplate < limit.SAME_WORDING,
        "partial",
    ),
    Rule(
        "edited_sentence",
        lambda pair: _alike(pair) and pair.length < limit.SENTENCE and pair.edits > 0,
        "partial",
    ),
    Rule("light_edits", lambda pair: _alike(pair) and pair.length_ratio >= limit.SAME_WORDING, "near"),
    Rule("contained", lambda pair: pair.is_contained, "partial"),
    Rule("shared_passages", lambda pair: True, "partial"),
)


def rule_for(pair: PairFeatures) -> Rule:
    return next(rule for rule in RULES if rule.condition(pair))
