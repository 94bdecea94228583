"""A library of long works, which a review reads in excerpts."""

from pathlib import Path

import pytest

import indexer
from indexer import Document, UnknownIndexError, review
from indexer.search import candidates, long_sources
from tests.articles import edited
from tests.reviewing.classes import codes, own
from tests.reviewing.test_counting import sentence

EXAMPLES = Path(__file__).parents[2] / "examples"


def thesis(seed, *pieces):
    return "\n".join([own(seed, 2500), *(f"{one}\n{own((seed, n), 3000)}" for n, one in enumerate(pieces))])


def checked(folder, library, *pieces, **options):
    text = "\n".join(f"{own(n, 100)}\n{piece}" for n, piece in enumerate(pieces))
    (folder / "essay.txt").write_text(f"{text}\n{own('end', 200)}", "utf-8")
    return review(folder / "essay.txt", against=library, **options).submissions[0]


def test_excerpts_give_the_passages_and_pages_that_the_whole_does(tmp_path, index, monkeypatch):
    [essay] = indexer.read(next(EXAMPLES.glob("class/*_106_*")))
    [book] = indexer.read(EXAMPLES / "class-library")
    short, long = sentence(0, 16), own("long", 150)
    text = f"{thesis('a', short, book.text, long)}\n{sentence(1, 20)}"
    index.add([Document(text, "book", pages=tuple(range(0, len(text), 2000)))])
    pieces = sentence(1, 20), edited(long, 0, 0.2), essay.text.splitlines()[-2], short

    [in_excerpts] = checked(tmp_path, index, *pieces).answer.matches
    monkeypatch.setattr(candidates, "_LONG", 10**6)
    [whole] = checked(tmp_path, index, *pieces).answer.matches
    assert in_excerpts.coverage.match > whole.coverage.match
    assert (in_excerpts.passages, in_excerpts.document) == (whole.passages, whole.document)
    assert "reworded" in {one.kind for one in whole.passages}
    copied = "\n".join(text[slice(*one.match)] for one in whole.verbatim_passages)
    assert short[:-1] in copied and sentence(1, 20)[:-1] in copied


def test_past_the_limit_a_long_source_is_listed_only_for_another_part(tmp_path, embedded, monkeypatch):
    monkeypatch.setattr(long_sources, "MAX_LONG_SOURCES", 1)
    common, rare = own("common", 60), sentence("rare", 18)
    holds = {"draft": [common, rare], "a": [common], "b": [common], "c": [rare]}
    embedded.add(Document(thesis(id, *pieces), id) for id, pieces in holds.items())
    row = checked(tmp_path, embedded, common, rare, reworded=False)
    assert ({source.id for source in row.sources}, codes(row)) == ({"draft", "a", "c"}, ["truncated"])


def test_a_sentence_is_found_behind_many_works_that_share_more_phrases(tmp_path, embedded):
    essay, taken = own("essay", 400), sentence("taken", 18)
    words = essay.split()
    phrases = "\n".join(
        f"{' '.join(words[at : at + 12])} và" for at in (*range(0, 100, 25), *range(300, 400, 25))
    )
    embedded.add(
        [*(f"{own(n, 300)}\n{phrases}" for n in range(12)), Document(own("x", 300) + f" {taken}", "book")]
    )
    (tmp_path / "essay.txt").write_text(" ".join([*words[:200], taken, *words[200:]]), "utf-8")
    [row] = review(tmp_path / "essay.txt", against=embedded, reworded=False).submissions
    assert "book" in {source.id for source in row.sources}


def test_an_empty_library_is_no_proof_of_honesty(tmp_path, embedded):
    embedded.add([Document(own(0, 50), "gone")])
    embedded.delete(["gone"])
    with pytest.raises(UnknownIndexError, match="nothing to check against"):
        checked(tmp_path, embedded, own(0, 50))
