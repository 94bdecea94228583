"""Five signs, in any kind of text, that dropping one of two would lose something. No score overrules them."""

from collections import Counter
from collections.abc import Callable

from indexer.analysis.arrays import Mask, true_runs
from indexer.compiling import compiled
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.differences import POINTED, Differences
from indexer.matching.verdicts.edits import Edit, Kind
from indexer.matching.verdicts.facts import Facts
from indexer.matching.verdicts.identity import may_differ_unseen
from indexer.matching.verdicts.layout import is_statute
from indexer.matching.verdicts.runs import Reach, has_pairs
from indexer.matching.verdicts.sides import Side
from indexer.matching.verdicts.thresholds import CLAUSE, SENTENCE, SHORT

_PARAGRAPH = 99  # 100 syllables, of which one at an end may agree with the other text by chance
_PHRASE = 8  # syllables in a row: two texts on one subject share fewer by chance
_RETOLD = 0.25  # of the pairs of syllables in a lead or a title stand in the article that it tells of
_DENSER = 5  # times as thickly as the rest, a task must be edited
_TASK = 5  # syllables: fewer may only credit a source
_LABEL = 3  # syllables: a shorter title, such as `Bài 2`, says nothing
_AGAIN, _NEARLY_ALL = 3, 0.8  # times, and of all the edits: an outlet's own style is a smaller part
_RECORD, _FEW = 250, 2  # syllables, and edits
REPLACED: dict[Kind, str] = {
    "reversal": "other_meaning",
    "number": "other_numbers",
    "name": "other_names",
    "sign": "other_signs",
}


def replaced_fact(pair: Differences) -> str | None:
    """Another number, name or sign stands in the place of one. At times, any word is a fact."""
    for kind in ("number", "name", "sign"):
        if _has_changed(pair, kind):
            return REPLACED[kind]
    if sum(edit.fills_blank for edit in pair.weighty) >= max(POINTED * len(pair.weighty), 2):
        return REPLACED["number"]
    if _has_other_signs(pair):
        return REPLACED["sign"]
    if pair.weighty and _has_other_word(pair):
        return "edited_sentence"
    if len(pair.weighty) <= _FEW and (_is_other_record(pair) or _is_reordered(pair)):
        return own_task(pair) or "edited_sentence"
    return "other_title" if _has_other_title(pair) else None


def reversed_clause(pair: Differences) -> str | None:
    """A clause that is otherwise the same is negated, or has a word's opposite."""
    return REPLACED["reversal"] if _has_changed(pair, "reversal") else None


def own_task(pair: Differences) -> str | None:
    """Each has its own question, task or answer, however long the passage that they share."""
    (a, b), edits = pair.texts, pair.weighty
    if not edits:
        return None
    # Where the passage is edited too, a slip in a question is no more than a slip elsewhere.
    least = min(_DENSER * len(edits) / len(a), 0.5)
    in_each = all(
        text.layout.most_edited_task(place for edit in edits for place in edit.sides[side].places) >= least
        for side, text in enumerate(pair.texts)
    )
    in_nothing_else = all(
        a.layout.is_task(edit.ours.places) or b.layout.is_task(edit.theirs.places) for edit in edits
    )
    if in_each or in_nothing_else:
        return "own_task"
    return "own_text" if _may_be_tasks(edits, a, b) else None


def own_paragraph(pair: Differences) -> str | None:
    """One has a hundred syllables in a row that the other has nowhere."""
    for side, text in enumerate(() if pair.identical else pair.texts):
        unshared = ~(pair.firm[side] | text.ignored)
        firsts, ends = true_runs(unshared)
        if (ends - firsts).max(initial=0) < _PARAGRAPH / 2:
            continue
        _clear_phrases(pair.reach[side], unshared)
        for first, end in zip(*true_runs(unshared), strict=True):
            # Someone who counts by spaces takes a lone dash for a syllable.
            written = text.facts.text[text.signs.span_before(first)[0] : text.signs.span_before(end)[1]]
            if max(end - first, len(written.split()) - 1) >= _PARAGRAPH:
                return "own_text"
    return None


def unread_part(pair: Differences) -> str | None:
    """The reader left out what may be content, and that differs."""
    return "unread_parts" if may_differ_unseen(pair.a.analysis.document, pair.b.analysis.document) else None


GUARDS: tuple[Callable[[Differences], str | None], ...] = (
    reversed_clause,
    own_paragraph,
    replaced_fact,
    own_task,
    unread_part,
)


def guard_of(pair: Differences) -> str | None:
    """The reason that the first guard to hold gives."""
    return next(filter(None, (guard(pair) for guard in GUARDS)), None)


@compiled
def _clear_phrases(reach: Reach, unshared: Mask) -> None:
    """Unmarks the syllables that are in a phrase which the other text has anywhere."""
    told_until = 0
    for place in range(len(reach)):
        if reach[place] >= _PHRASE:
            told_until = place + _PHRASE
        if place < told_until:
            unshared[place] = False


def _has_changed(pair: Differences, kind: Kind) -> bool:
    if all(change.kind != kind for change in pair.changes):
        return False
    # A fact that changes amid other edits is left to the score, but that has seen only Vietnamese.
    if pair.to_the_letter or any(text.analysis.language != "vi" for text in pair.texts):
        return True
    changes = ((edit, change) for edit in pair.weighty for change in edit.changes if change.kind == kind)
    return any(edit.is_plain(change) for edit, change in changes) or pair.is_refilled


def _has_other_word(pair: Differences) -> bool:
    if pair.to_the_letter or _has_other_subject(pair.weighty):
        return True
    if all(is_statute(text.analysis.document) for text in pair.texts):  # one added syllable may be a letter
        return any(edit.replaces_words or edit.others > 1 for edit in pair.weighty)
    replacing = [edit for edit in pair.weighty if edit.replaces_words]
    if min(pair.sizes) < SHORT:
        return bool(replacing)
    # In prose that is edited all over, a slip may fall beside a stray `+`.
    return sum(edit.in_formulas for edit in replacing) >= POINTED * len(pair.weighty)


def _is_reordered(pair: Differences) -> bool:
    return not pair.identical and pair.a.layout.orders_otherwise(pair.b.layout)


def _is_other_record(pair: Differences) -> bool:
    """A reprint differs here and there. Two records that differ in one place were written to differ there."""
    if min(pair.sizes) >= _RECORD:
        return False
    meant = [edit for edit in pair.weighty if not edit.is_respelling]
    return bool(meant) and all(_is_of_substance(edit, pair) for edit in meant)


def _is_of_substance(edit: Edit, pair: Differences) -> bool:
    """Whether it changes more than a reprint may: a lead, a caption, a credit or a teaser."""
    side, text = max(zip(edit.sides, pair.texts, strict=True), key=lambda one: len(one[0].places))
    if edit.replaces_words:  # what is longer may be a rewording, which the score weighs
        return edit.size <= CLAUSE and side.gap.start > 0 and not any(one.is_numbers for one in edit.sides)
    if side.gap.stop == len(text):
        return text.layout.is_bare_tail(side.gap)
    return side.others > 1 and side.gap.start > SENTENCE and not text.asides[list(side.places)].any()


def _has_other_subject(edits: list[Edit]) -> bool:
    """Whether nearly all that differs is one word, replaced again and again: a recipe for another fish."""
    replacing = [edit for edit in edits if edit.ours.others and edit.theirs.others]
    least = max(_AGAIN, _NEARLY_ALL * len(edits))
    return len(replacing) >= least and any(
        max(Counter(sense for edit in replacing for sense in set(edit.sides[side].senses)).values()) >= least
        for side in (0, 1)
    )


def _has_other_signs(pair: Differences) -> bool:
    """Whether only signs differ, and each has one that the other lacks: `$50` and `50 €`."""
    ours, theirs = ({edit.sides[side].signs for edit in pair.edits} - {""} for side in (0, 1))
    return pair.identical and bool(ours - theirs) and bool(theirs - ours)


def _has_other_title(pair: Differences) -> bool:
    """Titles are reworded freely, so a fact counts only where the rest of them is alike."""
    (a, b), edits = pair.texts, pair.title_edits
    if not (edits and a.title and b.title):
        return False
    if pair.is_notice and _is_untold(a.title, b) and _is_untold(b.title, a):
        return True
    same = len(a.title.syllables) - sum(len(edit.ours.places) for edit in edits)
    reworded = max(sum(edit.ours.others for edit in edits), sum(edit.theirs.others for edit in edits))
    kinds = {change.kind for edit in edits for change in edit.changes}
    if not (pair.is_notice or all(edit.changes and not edit.others for edit in edits)):
        kinds &= {"reversal"}
    elif pair.identical and not pair.is_notice:
        kinds -= {"number"}  # over one long body, it is only a correction or a serial
    return bool(kinds) and same >= max(_LABEL, 2 * reworded)


def _is_untold(title: Facts, other: ComparedText) -> bool:
    """Whether the other's title and body say nothing of this title."""
    told = has_pairs(other.runs, title.syllables.folded)
    return len(told) >= _LABEL and bool(told.mean() < _RETOLD)


def _may_be_tasks(edits: list[Edit], a: ComparedText, b: ComparedText) -> bool:
    """A task may have no mark: a few words where a record has its own, or a phrase that retells nothing."""
    if all(
        edit.size <= CLAUSE
        and a.layout.is_at_an_end(edit.gap.ours)
        and b.layout.is_at_an_end(edit.gap.theirs)
        for edit in edits
    ):
        return any(edit.replaces_words for edit in edits)
    return len(edits) == 1 and _is_news(edits[0].ours, a, b) and _is_news(edits[0].theirs, b, a)


def _is_news(side: Side, text: ComparedText, other: ComparedText) -> bool:
    hashes = text.strand.hashes[[place for place in side.places if not text.asides[place]]]
    return len(hashes) >= _TASK and bool(has_pairs(other.runs, hashes).mean() < _RETOLD)
