"""What compare finds with `reworded`, and what it must leave alone."""

import random
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest

from benchmarks.plagdet import overlap, score
from indexer import Document, Evidence, compare
from indexer.analysis.analyser import analyse
from indexer.analysis.tokenising.normalise import fold
from indexer.matching.matcher import Matcher
from indexer.matching.reworded import chains
from indexer.matching.reworded.defensible import in_order
from indexer.matching.reworded.evidence import SharedTerms
from indexer.matching.reworded.rewording import Rewording
from indexer.matching.reworded.sentences import Sentences
from indexer.matching.reworded.splitting import split
from indexer.matching.reworded.subject import closeness_of_subject
from tests.articles import article, edited, topic_syllables
from tests.matching.reworded.rewordings import (
    HALF_COPIED,
    HEAVY,
    LIGHT,
    OWN_ANSWER,
    REWRITTEN,
    REWRITTEN_HEAVILY,
    SOURCE,
    TEXTBOOK,
    TOOLS,
    set_in,
)
from tests.matching.texts import CHINESE, ENGLISH, RUSSIAN, UNRELATED
from tests.shared_data import data_rows

ORIGINAL = set_in(SOURCE, 1)
SENTENCES = [f"{sentence.rstrip('.')}." for sentence in SOURCE.split(". ")]


def found(query, match=ORIGINAL, **evidence):
    return compare(query, match, evidence=Evidence(reworded=True, **evidence))


def texts_of(query, match=ORIGINAL, **evidence):
    """The query's side of each reworded passage."""
    passages = found(query, match, **evidence).passages
    return [query[slice(*one.query)] for one in passages if one.kind == "reworded"]


def scrambled(text, seed=0):
    """Each sentence with its words in another order."""
    chance, sentences = random.Random(seed), [sentence.split() for sentence in text.rstrip(".").split(". ")]
    return " ".join(f"{' '.join(chance.sample(words, len(words))).capitalize()}." for words in sentences)


def test_a_rewording_makes_a_related_pair_partial_only_when_asked():
    query = set_in(LIGHT, 0)
    plain, match = compare(query, ORIGINAL), found(query)
    assert (plain.verdict, match.verdict, match.reason) == ("related", "partial", "reworded")
    [passage] = match.passages
    assert (query[slice(*passage.query)], ORIGINAL[slice(*passage.match)]) == (LIGHT[:-1], SOURCE[:-1])
    assert match.to_dict()["passages"][0]["kind"] == "reworded" and not match.verbatim_passages
    assert match.coverage.query == pytest.approx(len(LIGHT.split()) / len(query.split()), abs=0.02)
    assert match.coverage.match == pytest.approx(len(SOURCE.split()) / len(ORIGINAL.split()), abs=0.02)


def test_a_heavy_rewording_is_found_with_its_sentences_in_another_order():
    [text] = texts_of(set_in(HEAVY, 0))
    assert text in HEAVY and len(text) > 0.7 * len(HEAVY)


def test_a_rewording_typed_without_accents_is_found():
    assert texts_of(fold(set_in(LIGHT, 0).lower()).replace("\n", "\n\n"))


def test_a_whole_text_reworded_is_never_near():
    assert found(LIGHT, SOURCE).verdict == found(scrambled(SOURCE), SOURCE).verdict == "partial"


@pytest.mark.parametrize("copy", [SOURCE, edited(SOURCE), set_in(SOURCE, 0), set_in(SOURCE[40:-50], 0)])
def test_a_verbatim_copy_keeps_its_verdict_and_its_exact_ends(copy):
    assert found(copy, SOURCE) == compare(copy, SOURCE)


def test_verbatim_parts_are_nested_in_the_reworded_passage_and_do_not_change():
    query = set_in(HALF_COPIED, 0)
    plain, match = compare(query, ORIGINAL), found(query)
    [passage] = match.passages
    assert passage.kind == "reworded" and match.reason == plain.reason
    assert passage.verbatim == tuple(match.verbatim_passages) == plain.passages != ()


def test_answers_to_one_question_are_flagged_only_if_rewritten_from_the_source():
    for answer in (REWRITTEN, REWRITTEN_HEAVILY):
        assert len("".join(texts_of(answer, TEXTBOOK))) > 0.8 * len(answer)
    assert found(OWN_ANSWER, TEXTBOOK).verdict == found(TEXTBOOK, OWN_ANSWER).verdict == "related"


def test_the_bar_is_higher_amid_text_on_the_sources_subject():
    subject = [article(n, 200, topic=1) for n in range(4)]
    source = f"{subject[0]} {SOURCE} {subject[1]} {article('long', 3000)}"
    assert texts_of(set_in(HEAVY, 0), source)
    assert not texts_of(f"{subject[2]} {HEAVY} {subject[3]}", source)
    assert texts_of(f"{subject[2]} {LIGHT} {subject[3]}", source)


def cautiously(query, match):
    matcher = Matcher(evidence=Evidence(reworded=True), cautious=True)
    return matcher.judge(*map(matcher.prepare, analyse([Document(query), Document(match)]))).reworded


def test_a_faint_rewording_is_put_to_a_student_only_as_a_large_part_of_their_text():
    long = article("own", 900)
    assert cautiously(f"{set_in(LIGHT, 0)} {long}", ORIGINAL)
    assert texts_of(f"{set_in(HEAVY, 0)} {long}") and not cautiously(f"{set_in(HEAVY, 0)} {long}", ORIGINAL)
    assert cautiously(f"{HEAVY} {article('own', 150)}", ORIGINAL)


def test_two_descriptions_of_one_tool_are_not_put_to_a_student():
    ours, theirs = (f"{' '.join(side)}\n{article(n, 150)}" for n, side in enumerate(zip(*TOOLS, strict=True)))
    assert texts_of(ours, theirs) and not cautiously(ours, theirs) and not cautiously(theirs, ours)


def test_independent_reports_of_a_wedding_a_match_or_an_accident_are_not_put_to_a_student():
    reports = {row["id"].partition("/")[2]: row["text"] for row in data_rows("same-event.jsonl.xz", 1530)}
    for ours, theirs in ("373", "371"), ("430", "432"), ("1524", "1526"):
        assert texts_of(reports[ours], reports[theirs]) and not cautiously(reports[ours], reports[theirs])


def test_passages_hold_no_unrelated_paragraphs_and_are_the_same_in_either_order():
    own = article("between", 180, topic=1)
    a, b = f"{TOOLS[0][0]}\n{TOOLS[1][0]}", f"{TOOLS[0][1]}\n{own}\n{TOOLS[1][1]}\n{article(2, 150)}"
    a += f"\n{article(3, 150)}"
    spans = [(one.query, one.match) for one in found(a, b).passages]
    assert spans == [(one.match, one.query) for one in found(b, a).passages]
    assert spans and all(end - start < 300 for both in spans for start, end in both)


def test_the_longest_common_subsequence_is_that_of_the_plain_table():
    chance = random.Random(0)
    for _ in range(50):
        a, b = (chance.choices(range(5), k=chance.randrange(70)) for _ in range(2))
        row = [0] * (len(b) + 1)
        for item in a:
            above = row.copy()
            for n, other in enumerate(b):
                row[n + 1] = max(row[n], above[n + 1], above[n] + (item == other))
        assert in_order(a, b) == row[-1]


def strength_of(query, match):
    """Of the chain with the most evidence."""
    ours, theirs = (Sentences(one, False) for one in analyse([Document(text=query), Document(text=match)]))
    shared = SharedTerms(ours, theirs, np.ones(len(ours), bool), np.ones(len(theirs), bool))
    return Rewording(shared, max(chains.chains(shared, 0), key=chains.evidence_of)).strength


def test_a_longer_text_has_more_chances_and_so_needs_more():
    query = set_in(LIGHT, 0)
    longer = query + " Zzz." * 3000
    assert strength_of(longer, ORIGINAL) < 0.9 * strength_of(query, ORIGINAL)


def test_a_long_passage_needs_more_than_a_paragraph():
    def strength(syllables):
        source = article("source", syllables)
        return strength_of(set_in(scrambled(source), 0), set_in(source, 1))

    assert strength(360) < strength(90)


def test_on_one_subject_shared_names_are_no_evidence():
    names = [f"{name.title()} " + "và " * (n % 2) for n, name in enumerate(article("names", 45).split())]
    source = "".join(names)
    assert strength_of(source, source) < 1 < strength_of(source.lower(), source)


def test_the_same_names_in_other_sentences_are_no_rewording():
    def with_names(topic):
        words = topic_syllables(topic)
        return " ".join(f"{' '.join(words[5 * n : 5 * n + 5])}, {name}," for n, name in enumerate(names))

    names = ["Kwasniewski", "Vacsava", "Toulouse", "Djalil", "Higson", "Bombay", "Yonex", "Madrid"]
    assert not texts_of(set_in(with_names(1), 0), set_in(with_names(2), 1))


def test_a_second_passage_from_a_proved_source_needs_less(monkeypatch):
    parts = [article(n, 75) for n in range(5)]
    query = f"{scrambled(parts[0])} {article('own', 150)} {scrambled(parts[4])}"
    for strengths, count in (((0.9, 0.7), 0), ((1.1, 0.7), 2), ((1.1, 0.5), 1)):
        monkeypatch.setattr(Rewording, "strength", property(lambda one, of=strengths: of[bool(one._rows[0])]))
        assert len(texts_of(query, " ".join(parts))) == count


def test_a_weak_end_is_cut_from_a_strong_chain():
    text = Sentences(analyse([Document(text=article(1, 60))])[0], False)
    chain = [chains.Link(n, n, n, evidence) for n, evidence in enumerate((3, 50, 60, 20))]
    assert split(chain, text, text) == [chain[1:]]


def test_a_stray_link_does_not_stretch_the_source():
    text = Sentences(analyse([Document(text=article(1, 300))])[0], False)
    chain = [chains.Link(0, 0, 0, 50), chains.Link(1, 19, 19, 1), chains.Link(2, 1, 1, 50)]
    assert split(chain, text, text) == [chain[::2]]


def test_the_subject_is_judged_beside_the_passage_and_beside_its_source():
    def closeness(before, after):
        query, match = analyse([Document(text=f"{before} {SOURCE} {after}"), Document(text=source)])
        start = len(before.split())
        words = slice(start, start + len(SOURCE.split()))
        return closeness_of_subject(Sentences(query, False), words, Sentences(match, False), np.array([0]))

    near, far = article("near", 300, topic=1), article("far", 600, topic=2)
    source, other = f"{near} {far}", set_in("", 0)
    assert closeness(other, other) == 0
    assert closeness(other, f"{article('own', 150, topic=1)} {other}") == 1
    assert closeness(other, " ".join(topic_syllables(2) * 5)) == 0
    assert closeness("", "") == 1 and 0.4 < closeness("", ENGLISH) < 0.8
    source = article("alone", 15)
    assert closeness(other, other) == 1


def test_a_short_sentence_told_over_and_over_is_no_passage():
    sentence = article("short", 15)
    query = " ".join(scrambled(sentence, seed) for seed in range(3))
    assert not texts_of(set_in(query, 0), set_in(sentence, 1))


def test_verbatim_fragments_with_words_between_them_are_one_passage():
    sentences = article("source", 120).split(". ")
    first, second = ". ".join(sentences[:4]), ". ".join(sentences[4:])
    query, source = (
        set_in(f"{second} Nói gọn lại thế này nhé bạn ơi {first}.", 0),
        set_in(f"{first}. {second}", 1),
    )
    [passage] = found(query, source).passages
    assert len(passage.verbatim) == 2


def test_names_and_numbers_that_the_source_lacks_count_against_a_passage():
    def with_words(words):
        return set_in(HEAVY.replace("Hưng Yên", f"Hưng Yên, {words}"), 0)

    names = "Sơn La, Bắc Kạn, Phú Thọ, Lào Cai, Quảng Ngãi, Kon Tum"
    assert strength_of(with_words(names), ORIGINAL) < 1 < strength_of(with_words(names.lower()), ORIGINAL)


def test_a_passage_is_as_long_as_asked_and_a_stock_sentence_is_none():
    assert not texts_of(set_in(LIGHT, 0), min_passage=120)
    assert not found(set_in(SENTENCES[2], 0)).passages


@pytest.mark.parametrize("ignored", [LIGHT, SOURCE])
def test_text_ignored_on_either_side_is_no_rewording(ignored):
    assert found(set_in(LIGHT, 0), ignore=[ignored]).verdict == "related"


def test_a_passage_goes_round_a_skipped_quotation():
    parts = LIGHT.split(". ")
    query = set_in(f"{'. '.join(parts[:2])}. “{parts[2]}.” {'. '.join(parts[3:])}", 0)
    assert len(texts_of(query)) == 1
    assert texts_of(query, skip_quotes=True) == [". ".join(parts[:2]), ". ".join(parts[3:])[:-1]]


def test_a_passage_may_begin_in_the_middle_of_a_sentence():
    lead = "Nghe đồn rằng chiếc xe buýt cũ kỹ kia vừa ghé bến lúc nửa đêm hôm qua, "
    [text] = texts_of(set_in(lead + LIGHT[13:], 0))
    assert "xe buýt" not in text and text.endswith(LIGHT[40:-1])


def test_paragraphs_from_two_places_are_two_passages_and_a_summary_is_one():
    parts = [article(n, 75) for n in range(8)]
    source, host = " ".join(parts), article("host", 300)
    assert len(texts_of(f"{host} {scrambled(parts[6])} {scrambled(parts[1])}", source)) == 2
    summary = " ".join(scrambled(part.split(". ")[0]) for part in parts)
    [passage] = found(f"{host} {summary}", source).passages
    assert passage.match[1] - passage.match[0] > 0.8 * len(source)


def test_a_rewording_longer_than_one_table_is_one_passage(monkeypatch):
    monkeypatch.setattr(chains, "_BLOCK", 16)
    source = article("book", 900)
    query = scrambled(source)
    assert texts_of(query, source) == [query[:-1]]


def test_work_grows_with_the_length_and_not_its_square(monkeypatch):
    def cells(table, lengths):
        sizes.append(table.size)
        return []

    monkeypatch.setattr(chains, "best_chains", cells)
    work = []
    for syllables in (7500, 30_000):
        sizes, source = [], article("book", syllables)
        found(scrambled(source), source)
        work.append(sum(sizes))
    assert 0 < work[1] < 6 * work[0]


def test_russian_is_found_by_its_stems():
    reworded = (
        "После долгого ремонта на северном мысу опять горит огонь старого маяка. Лестница заменена, стены "
        "укреплены рабочими, из столицы привезена новая линза. По словам смотрителя, этот день давно ждали "
        "рыбаки: осенние туманы неделями закрывают берега. Туристам башня откроется летом, как обещано."
    )
    assert compare(reworded, RUSSIAN).verdict == "related" and found(reworded, RUSSIAN).reason == "reworded"


@pytest.mark.parametrize("text", ["a", "1 2 3", "xin chào " * 500, "A. " * 300, CHINESE, ENGLISH, RUSSIAN])
def test_odd_texts_have_no_rewording(text):
    assert not texts_of(text) and not texts_of(ORIGINAL, text) and not texts_of(text, f"{text} b")


def test_unrelated_articles_have_none():
    assert not any(texts_of(a, b) for a in UNRELATED[:8] for b in UNRELATED[8:16])


def test_plagdet_on_a_sample_of_pan():
    texts = {row["id"]: row["text"] for row in data_rows("pan13-texts.jsonl.xz")}
    pairs = data_rows("pan13-pairs.jsonl.xz", step=20)
    passages = {
        (pair["query"], pair["match"]): found(texts[pair["query"]], texts[pair["match"]]).to_dict()[
            "passages"
        ]
        for pair in pairs
    }
    figures = score(pairs, passages)
    assert figures["all"]["plagdet"] > 0.885 and figures["unrelated"]["false_pairs"] == 0


def test_few_independent_reports_of_one_event_are_flagged():
    events = defaultdict(list)
    for row in data_rows("same-event.jsonl.xz"):
        events[row["id"].split("/")[0]].append(row["text"])
    reasons = Counter(found(*reports[:2]).reason for reports in list(events.values())[::2])
    assert reasons["reworded"] < 0.15 * (reasons["reworded"] + reasons["no_passage"])


@pytest.mark.parametrize("seed", range(3))
def test_on_jumbled_texts_passages_are_apart_and_keep_the_verbatim_ones(seed):
    chance = random.Random(seed)
    pieces = [
        *SENTENCES,
        *LIGHT.split(". "),
        *HEAVY.split(". "),
        "“",
        "”",
        "\n",
        "7.",
        "$5",
        CHINESE,
        ENGLISH,
    ]
    for _ in range(25):
        query, source = (f"a {' '.join(chance.choices(pieces, k=chance.randint(1, 14)))}" for _ in range(2))
        options = {"min_passage": chance.choice((5, 30)), "skip_quotes": chance.random() < 0.5}
        plain, match = compare(query, source, evidence=Evidence(**options)), found(query, source, **options)
        assert set(match.verbatim_passages) == set(plain.passages)
        assert match.verdict == plain.verdict or (plain.verdict, match.verdict) == ("related", "partial")
        for a, b in combinations([one for one in match.passages if one.kind == "reworded"], 2):
            assert not overlap(a.to_dict(), b.to_dict())
        assert all(one.match[0] < one.match[1] for one in match.passages)
