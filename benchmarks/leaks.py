"""`dedupe --test-set`: how many planted items it removes, and how many other records.

python -m benchmarks.leaks [FILE...] [--field FIELD]... [--show]

Each kind of text is halved into test items and training records. Every item is then planted among those
records in four forms. A FILE is one more kind. `--show` prints each miss, and each other record that goes.
"""

import argparse
import random
import re
from collections import Counter

import indexer
from indexer import Document, ReadOptions
from tests.shared_data import data_rows

_NUMBER = re.compile(r"^\s*(?:Câu|Question) ?\d+ ?[.:]?\s*")
_OPTION = re.compile(r"(?<!\S)[A-H][.)]\s*")
_LABELS = ("Câu {}: ", "Question {}. ", "{}) ", "Bài {}. ", "Q{}: ", "[{}] ")
_PROMPTS = ("{}", "Hãy trả lời câu hỏi sau: {}", "Please help with this one.\n\n{}\n\nThink step by step.")


def renumbered(text, answer, chance):
    return {"text": chance.choice(_LABELS).format(chance.randrange(100, 200)) + _NUMBER.sub("", text)}


def reordered(text, answer, chance):
    stem, *options = map(str.strip, _OPTION.split(text))
    if not 2 < len(options) < 9:
        return None
    chance.shuffle(options)
    lettered = (f"{letter}. {option}" for letter, option in zip("ABCDEFGH", options, strict=False))
    return {"text": chance.choice("\n ").join([stem, *lettered])}


def answered(text, answer, chance):
    return {"text": text + chance.choice(("\nĐáp án: ", "\nAnswer: ", " ", "\n#### ")) + answer}


def in_a_chat(text, answer, chance):
    said = {
        "system": "You are a helpful assistant.",
        "user": chance.choice(_PROMPTS).format(text),
        "assistant": answer,
    }
    return {"messages": [{"role": role, "content": content} for role, content in said.items()]}


FORMS = (renumbered, reordered, answered, in_a_chat)


def kinds():
    pairs = list(data_rows("short-pairs.jsonl.xz"))
    yield "exam questions", [row["a"]["text"] for row in pairs if row["a"]["id"].startswith("exam")]
    yield "legal questions", [row["text"] for row in data_rows("legal-questions.jsonl.xz")]
    sentences = [row["en"] for row in data_rows("translated.jsonl.xz")]
    yield "English sentences", [one for one in sentences if len(one.split()) >= 5]
    chance = random.Random(0)
    stems, options = sentences[:300], [" ".join(one.split()[:6]) for one in sentences[300:]]
    lettered = ("".join(f"\n{letter}. {chance.choice(options)}" for letter in "ABCD") for _ in stems)
    yield "English sentences with made-up options", list(map(str.__add__, stems, lettered))


def leaks_in(records, items):
    """The items that each record leaks, by its id."""
    done = indexer.dedupe(records, test_set=items, exact_only=True, workers=1)
    return {one.id: one.leaks for group in done.groups for one in group.duplicates if one.leaks}


def measure(name, texts, show):
    chance, texts = random.Random(1), list(dict.fromkeys(texts))
    chance.shuffle(texts)
    items, others = dict(enumerate(texts[::2])), dict(enumerate(texts[1::2]))
    planted = {
        (form.__name__, number): record
        for number, text in items.items()
        for form in FORMS
        if (record := form(text, chance.choice(others)[:200], chance))
    }
    records = [{"id": f"{form} {number}", **record} for (form, number), record in planted.items()]
    records += [{"id": f"other {number}", "text": text} for number, text in others.items()]
    leaks = leaks_in(records, [Document(text, str(number)) for number, text in items.items()])
    missed = [key for key in planted if str(key[1]) not in leaks.get("{} {}".format(*key), ())]
    counts, misses = Counter(form for form, _ in planted), Counter(form for form, _ in missed)
    gone = [number for number in others if f"other {number}" in leaks]
    forms = ", ".join(f"{form} {count - misses[form]} of {count}" for form, count in counts.items())
    print(
        f"{name}: {1 - len(missed) / len(planted):.1%} removed ({forms}); {len(gone)} of {len(others)} others"
    )
    for key in missed if show else ():
        print(f"  missed {planted[key]}")
    for number in gone if show else ():
        print(f"  removed {others[number]!r}\n      for {items[int(leaks[f'other {number}'][0])]!r}")


def legal_splits():
    rows = {row["id"]: row for row in data_rows("legal-questions.jsonl.xz")}
    train, test = ([row for row in rows.values() if row["split"] == split] for split in ("train", "test"))
    leaks = leaks_in(train, test)
    print(f"legal questions, train against {len(test)} of test: {len(leaks)} of {len(train)} removed")
    for id, items in leaks.items():
        print(f"  removed {rows[id]['text']}\n      for {rows[items[0]]['text']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="*")
    parser.add_argument("--field", action="append")
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    for file in arguments.files:
        documents = indexer.read(file, ReadOptions(text_field=arguments.field))
        measure(file, [one.text for one in documents if isinstance(one, Document)], arguments.show)
    if not arguments.files:
        for kind in kinds():
            measure(*kind, arguments.show)
        legal_splits()
