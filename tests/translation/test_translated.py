"""Translated passages, with the real model. It is downloaded once, as it is for a user."""

import json
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from indexer import Document, Evidence, InputError, Observer, Search, compare
from indexer.analysis.analyser import analyse
from indexer.translation import library
from indexer.translation.encoder import Encoder
from indexer.translation.model import MODEL
from indexer.translation.sentences import Sentences
from tests.cli.conftest import run  # noqa: F401
from tests.formats.test_released_formats import folder, released  # noqa: F401
from tests.translation.texts import (
    AFTER,
    BEES,
    BEFORE,
    ENGLISH,
    ESSAY,
    OTHER_TEXTBOOK,
    SAME_SUBJECT,
    SOURCE,
    TEXTBOOK,
    TEXTBOOK_TRANSLATED,
    VIETNAMESE,
)

TRANSLATED = Evidence(translated=True)
NOTES = [Document(f"This is note number {n} about the weather.", f"note-{n}") for n in range(20)]


def sides(query, match):
    found = [one for one in match.passages if one.kind == "translated"]
    return [(query[slice(*one.query)] + ".", match.document.text[slice(*one.match)] + ".") for one in found]


def sources(index, text=ESSAY, **search):
    return [one.id for one in index.query(text, evidence=TRANSLATED, search=Search(top=0, **search)).matches]


@pytest.fixture
def encoded(monkeypatch):
    """Every sentence that the encoder is asked for."""
    asked, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: asked.extend(texts) or encode(self, texts))
    return asked


def test_a_passage_is_found_in_either_direction_and_makes_a_pair_partial():
    match = compare(ESSAY, SOURCE, evidence=TRANSLATED)
    assert (match.verdict, match.reason, sides(ESSAY, match)) == (
        "partial",
        "translated",
        [(VIETNAMESE, ENGLISH)],
    )
    assert sides(SOURCE, compare(SOURCE, ESSAY, evidence=TRANSLATED)) == [(ENGLISH, VIETNAMESE)]
    assert compare(VIETNAMESE, ENGLISH, evidence=TRANSLATED).verdict == "partial"
    assert compare(ESSAY, SOURCE).verdict == "related"


@pytest.mark.parametrize(
    "typed",
    [
        unicodedata.normalize("NFD", VIETNAMESE),
        VIETNAMESE.replace(". ", " "),
        VIETNAMESE.replace(". G", ", và g")
        .replace("Ngày nay, ", "Chuyện ngày nay thì khác. T")
        .replace("Tt", "T"),
        VIETNAMESE.replace(" của ", "\ncủa "),
        VIETNAMESE.upper(),
    ],
    ids=["decomposed", "no full stops", "joined and split", "wrapped", "capitals"],
)
def test_it_is_found_however_it_was_typed(typed):
    assert compare(typed, SOURCE, evidence=TRANSLATED).coverage.query > 0.9


def test_a_sentence_of_ones_own_in_the_middle_is_not_counted():
    first, second = (" ".join(one for _, one in part) for part in (BEES[:3], BEES[3:]))
    text = f"{first} {AFTER} {second}"
    assert [ours for ours, _ in sides(text, compare(text, SOURCE, evidence=TRANSLATED))] == [first, second]


@pytest.mark.parametrize(
    ("query", "source"),
    [(SAME_SUBJECT, SOURCE), (f"{BEFORE} {BEES[0][1]} {AFTER}", SOURCE), (SAME_SUBJECT, ESSAY)],
    ids=["one subject", "one sentence", "one language"],
)
def test_what_is_no_translation(query, source):
    assert compare(query, source, evidence=TRANSLATED).passages == ()


def test_the_same_points_in_the_same_order_are_no_translation():
    assert compare(OTHER_TEXTBOOK, TEXTBOOK, evidence=TRANSLATED).passages == ()
    assert compare(TEXTBOOK, OTHER_TEXTBOOK, evidence=TRANSLATED).passages == ()
    assert compare(TEXTBOOK_TRANSLATED, TEXTBOOK, evidence=TRANSLATED).coverage.query == 1


def test_what_is_copied_or_does_not_count_is_not_encoded(embedded, encoded):
    embedded.add([Document(SOURCE, "source"), Document(SAME_SUBJECT, "copied")])
    embedded.add_vectors()
    encoded.clear()
    text = f"{SAME_SUBJECT}\n{VIETNAMESE}\n“{BEFORE}”"
    answer = embedded.query(text, evidence=replace(TRANSLATED, skip_quotes=True))
    assert not [one for one in encoded if one in SAME_SUBJECT or one[:20] in BEFORE]
    lengths = [len(one.split()) / len(text.split()) for one in (SAME_SUBJECT, VIETNAMESE)]
    assert [answer.copied, answer.translated, answer.reworded] == pytest.approx([*lengths, 0])


def test_a_source_that_anyone_may_use_is_none_and_texts_without_sentences_do_no_harm(embedded):
    embedded.add([Document(SOURCE, "source"), Document("12 34", "figures"), Document("😀", "emoji")])
    embedded.add_vectors()
    ignoring = replace(TRANSLATED, ignore=[SOURCE])
    assert embedded.query(ESSAY, evidence=ignoring).translated == 0
    assert (sources(embedded), sources(embedded, "12"), embedded.status().problems) == (["source"], [], ())


def test_vectors_follow_every_write(index):
    index.add([Document(SOURCE, "a", metadata={"year": 2020}), *NOTES])
    with pytest.raises(InputError, match=r"has no vectors.*index --translated"):
        sources(index)
    assert (index.add_vectors(), index.add_vectors(), sources(index)) == (21, 0, ["a"])
    assert sources(index, where={"year": 2021}) == []
    assert index.add([Document(SAME_SUBJECT, "a"), Document(ENGLISH, "b")]).encoded == 2
    assert index.admit(Document(ESSAY, "essay")).admitted
    index.reindex()
    assert (index.status().vectors, index.status().problems) == (MODEL, ())
    assert sources(index, Document(SOURCE, "b")) == ["essay"]
    index.delete(["essay"])
    assert sources(index) == ["b"]
    index.delete(["b"])
    assert sources(index) == []


def test_a_released_index_gains_vectors_and_keeps_them_through_reindex(released):  # noqa: F811
    released.delete([one.id for one in released.export() if len(one.text) > 300])  # to spare the encoder
    released.add([Document(SOURCE, "source")])
    assert released.add_vectors() == released.status().documents
    assert sources(released) == ["source"]
    released.reindex()
    assert (sources(released), released.status().problems) == (["source"], ())


def test_an_interrupted_run_says_so_and_goes_on(embedded, monkeypatch):
    class Impatient(Observer):
        def advance(self, documents):
            raise KeyboardInterrupt

    monkeypatch.setattr(library, "_CHARACTERS", 100)
    embedded.add([*NOTES, Document(SOURCE, "source")])
    with pytest.raises(KeyboardInterrupt):
        embedded.add_vectors(observer=Impatient())
    with pytest.raises(InputError, match="no vectors for 18 of its documents"):
        sources(embedded)
    with pytest.raises(KeyboardInterrupt):
        embedded.add_vectors(observer=Impatient())
    assert sources(embedded) == ["source"]  # so few are read by the search itself
    assert "no vectors for 15" in embedded.status().problems[0]
    assert (embedded.add_vectors(), embedded.status().problems) == (15, ())


def test_another_models_vectors_are_refused_and_made_anew(embedded, monkeypatch):
    embedded.add([Document(SOURCE, "source")])
    with monkeypatch.context() as patch:
        patch.setattr(library, "MODEL", "an/older-model")
        embedded.add_vectors()
    with pytest.raises(InputError, match="of another model, an/older-model"):
        sources(embedded)
    assert (embedded.add_vectors(), sources(embedded)) == (1, ["source"])


def test_the_commands(run, tmp_path):  # noqa: F811
    (tmp_path / "source.txt").write_text(SOURCE, encoding="utf-8")
    (tmp_path / "essay.txt").write_text(ESSAY, encoding="utf-8")
    run("index", "source.txt")
    assert "index --translated" in run("query", "essay.txt", "--translated", code=2).stderr
    assert "1 encoded" in run("index", "--translated").stdout
    share = len(VIETNAMESE.split()) / len(ESSAY.split())
    assert f"0% copied, {share:.0%} translated" in run("query", "essay.txt", "--translated").stdout
    compared = run("compare", "essay.txt", "source.txt", "--translated", "--format", "jsonl")
    assert [one["kind"] for one in json.loads(compared.stdout)["passages"]] == ["translated"]


def test_a_folder_must_hold_the_model(run, tmp_path):  # noqa: F811
    (tmp_path / "a.txt").write_text(SOURCE, encoding="utf-8")
    command = ("index", "a.txt", "--translated", "--translation-model", tmp_path)
    assert "There is no" in run(*command, code=2).stderr
    save_file({"weight": np.zeros(3)}, tmp_path / "model.safetensors")
    (tmp_path / "tokenizer.json").write_text("{}")
    assert "is another model" in run(*command, code=2).stderr
    assert "There is no index" in run("status", code=2).stderr


def test_without_the_extra_the_fix_is_named_and_documents_are_still_stored(embedded, monkeypatch, caplog):
    embedded.add(NOTES[:1])
    embedded.add_vectors()
    monkeypatch.setattr("indexer.translation.encoder._LIBRARIES", ["no_such_library"])
    with pytest.raises(InputError, match=r"trunglap\[translation\]"):
        sources(embedded)
    assert embedded.add(NOTES[1:]).indexed == 19
    assert "have no vectors" in caplog.text


def test_a_plain_write_downloads_no_model(embedded, monkeypatch, tmp_path, caplog):
    embedded.add(NOTES[:1])
    embedded.add_vectors()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("indexer.translation.model._downloaded", lambda: pytest.fail("a download"))
    added = embedded.add(NOTES[1:])
    assert (added.indexed, added.encoded) == (19, 0)
    assert "not on this machine" in caplog.text


def test_sentences_and_their_languages():
    wanted = {
        "Dr. Nguyễn Văn Đức et al. taught in Hà Nội for years.": False,
        "PGS. Lê Minh dùng thư viện machine learning của Google để làm việc này.": True,
        "The man can\nrun in the sun with you.": False,
    }
    text = " ".join(wanted) + "\nChương 2\n12 34 56 a b c d 78 90\nToi di hoc vao buoi sang hom nay."
    [analysis] = analyse([Document(text)])
    found = Sentences(analysis, np.zeros(len(analysis.body.syllables), bool))
    languages = dict(zip(found.texts(np.arange(len(found))), found.is_vietnamese.tolist(), strict=True))
    assert languages == {sentence.replace("\n", " "): one for sentence, one in wanted.items()}
