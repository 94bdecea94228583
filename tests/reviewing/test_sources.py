import json
import random
from pathlib import Path

import numpy as np
import pytest

import indexer
from indexer import review
from indexer.analysis.analyser import syllables_of
from indexer.reviewing import sources
from indexer.reviewing.candidates import SharedShingles
from tests.articles import article, edited, excerpt
from tests.reviewing.classes import by_name, class_of, codes, own
from tests.shared_data import data_rows

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_every_pair_that_compare_calls_a_copy_is_a_candidate():
    chance, base = random.Random(0), article("base", 600)
    texts = [base, excerpt(base, 100, 116), edited(base, 0, 0.4), article("unrelated", 600)]
    for seed in range(12):
        start = chance.randrange(500)
        passage = edited(excerpt(base, start, start + chance.randrange(30, 60)), seed, chance.random() / 5)
        texts.append(f"{article(seed, 300)} {passage}")
    folded = [syllables.folded for syllables in syllables_of(texts)]
    shared = SharedShingles(folded, 30)

    copies = {n for n in range(1, len(texts)) if indexer.compare(base, texts[n]).verdict != "related"}
    candidates = [shared.sharing(n, np.ones(len(own), bool)) for n, own in enumerate(folded)]
    assert len(copies) > 8 and copies <= set(candidates[0])
    assert all(0 in candidates[n] for n in copies)
    assert candidates[3] == []


def test_a_rewording_of_a_classmate_is_found_unless_that_is_turned_off(tmp_path):
    [essay] = indexer.read(next(EXAMPLES.glob("class/*_106_*")))
    [book] = indexer.read(EXAMPLES / "class-library")
    paragraphs = essay.text.splitlines()[-2], book.text.splitlines()[-1], ""
    class_of(tmp_path, *(f"{own(n, 150)}\n{paragraph}" for n, paragraph in enumerate(paragraphs)))

    first, second, third = by_name(review(tmp_path))
    assert first.reworded > 0.25 and (first.top_source, first.group, third.group) == (second.id, 1, None)
    assert [row.group for row in review(tmp_path, reworded=False).submissions] == [None] * 3


def test_past_the_limit_a_classmate_is_listed_only_for_another_part_of_the_essay(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_CLASSMATES", 2)
    common, rare = article("common", 300), article("rare", 60)
    class_of(tmp_path, f"{common}\n{rare}", *(f"{common}\n{own(n, 60)}" for n in range(4)), rare + own(9, 90))

    rows = by_name(review(tmp_path, reworded=False))
    assert (rows[0].copied, codes(rows[0])) == (1, ["truncated"])
    assert list(rows[0].peers) == [rows[n].id for n in (1, 2, 5)]
    assert {row.group for row in rows} == {1}


def test_a_class_that_is_in_the_library_does_not_copy_itself(tmp_path, index, monkeypatch):
    monkeypatch.chdir(tmp_path)
    class_of(tmp_path / "class", own(0, 300), own(1, 300), with_cover=False)
    index.add([Path("class"), {"id": "last year", "text": own(1, 300)}])
    stored = index.status().documents

    rows = by_name(review(tmp_path / "class", against=index))
    assert [(row.from_library, row.top_source) for row in rows] == [(0, None), (1, "last year")]
    assert index.status().documents == stored


def test_a_footer_of_the_library_still_counts_between_classmates(tmp_path, embedded):
    footer = article("footer", 45)
    embedded.add([{"id": f"d{n}", "text": f"{own(f'd{n}', 600)}\n{footer}"} for n in range(12)])
    for folder, texts in {"one": [footer, ""], "both": [footer, footer]}.items():
        class_of(tmp_path / folder, *(f"{own(n, 555)}\n{text}" for n, text in enumerate(texts)))

    alone, shared = (by_name(review(tmp_path / name, against=embedded))[0] for name in ("one", "both"))
    front = ["cover", "boilerplate", "pledge"]
    assert (alone.copied, [one.why for one in alone.answer.discounts]) == (0, [*front, "boilerplate"])
    assert [one.why for one in shared.answer.discounts] == front
    assert shared.from_peers == pytest.approx(0.075, abs=0.001)


def test_a_journal_issue_may_be_a_file_of_records(tmp_path):
    texts = {"a": own(0, 150, 150), "b": own(0, 150) + own(1, 450), "c": own(2, 300)}
    lines = (json.dumps({"id": id, "title": f"Bài {id}", "text": text}) for id, text in texts.items())
    (tmp_path / "issue.jsonl").write_text("\n".join(lines))
    rows = review(tmp_path / "issue.jsonl").submissions
    assert [(row.id, row.name, row.top_source) for row in rows] == [
        ("a", "Bài a", "b"),
        ("b", "Bài b", "a"),
        ("c", "Bài c", None),
    ]
    assert [row.copied for row in rows] == pytest.approx([0.5, 0.25, 0], abs=0.01)


def test_copies_inside_a_folder_that_was_taken_for_one_students_get_a_warning(tmp_path):
    for path, seed in {"a/1.txt": 0, "a/2.txt": 0, "b/1.txt": 1, "b/2.txt": 2}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(own(seed, 90), "utf-8")
    assert [(row.name, codes(row)) for row in review(tmp_path).submissions] == [
        ("a", ["files_overlap"]),
        ("b", []),
    ]


@pytest.mark.parametrize(("shared", "length", "group"), [(45, 1200, None), (45, 600, 1), (20, 200, None)])
def test_one_sentence_of_an_essay_is_listed_but_makes_no_group(tmp_path, shared, length, group):
    class_of(tmp_path, *(f"{own(n, length)}\n{article('shared', shared)}" for n in range(2)))
    rows = review(tmp_path, reworded=False).submissions
    assert [(row.copied > 0, row.group) for row in rows] == [(True, group)] * 2


def test_a_faint_likeness_counts_only_where_it_is_a_large_part_of_an_essay(tmp_path):
    heavy = [row for row in data_rows("reworded.jsonl") if row["level"] == "heavy"][:8]
    news = {row["id"]: row["text"] for row in data_rows("news.jsonl.xz")}

    def found(own_length):
        essays = [f"{own(n, own_length)}\n{row['text']}" for n, row in enumerate(heavy)]
        class_of(tmp_path, *essays, *(news[row["source"]] for row in heavy))
        return sum(row.reworded > 0 for row in by_name(review(tmp_path))[: len(heavy)])

    assert found(300) > found(1200)
