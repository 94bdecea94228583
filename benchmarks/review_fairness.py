"""What `review` marks in real theses and in reports of one event, and what it finds that was planted in them.

python -m benchmarks.review_fairness [--show]
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from pathlib import Path

import indexer
from benchmarks.review_thesis import marked_among, planted, sentences_in
from tests.articles import edited
from tests.shared_data import data_rows

SENTENCES, EVENTS = 20, 60


def reviewed(folder, texts, **options):
    lines = (json.dumps({"id": id, "text": text}) for id, text in texts.items())
    (folder / "class.jsonl").write_text("\n".join(lines))
    return {row.id: row for row in indexer.review(folder / "class.jsonl", **options).submissions}


def describe(name, rows, show):
    """Each reworded passage is counted once, though both of its texts have it."""
    passages = {
        frozenset((row.answer.document.text[slice(*one.query)], match.document.text[slice(*one.match)]))
        for row in rows
        for match in row.answer.matches
        for one in match.passages
        if one.kind == "reworded"
    }
    print(
        f"{name}: the highest copied {max(row.copied for row in rows):.1%}, "
        f"reworded {max(row.reworded for row in rows):.1%}; "
        f"{sum(bool(row.group) for row in rows)} of {len(rows)} in a group; {len(passages)} reworded passages"
    )
    for sides in sorted(map(sorted, passages)) if show else ():
        print(*map(repr, sides), sep="\n    ")


def against_the_rest(folder, theses, bodies, chance, show):
    honest, found = [], 0
    for id, text in theses.items():
        with indexer.Index(folder / id, workers=1) as library:
            library.add({"id": other, "text": theses[other]} for other in theses if other != id)
            honest += reviewed(folder, {id: text}, against=library).values()
            others = [one for other in bodies if other != id for one in sentences_in(bodies[other])]
            body, spans = planted(bodies[id], chance.sample(others, SENTENCES), chance)
            found += marked_among(spans, reviewed(folder, {id: body}, against=library, reworded=False)[id])
    describe("each thesis against the others as a library", honest, show)
    print(f"planted sentences that are found: {found} of {SENTENCES * len(theses)}")


def with_a_fifth_copied(folder, theses, bodies):
    """One syllable in ten is edited."""
    rows = []
    for id, other in zip(theses, [*theses][1:] + [*theses][:1], strict=True):
        own, taken = bodies[id].split(" "), bodies[other].split(" ")
        fifth = len(own) // 5
        own[2 * fifth : 3 * fifth] = [edited(" ".join(taken[-fifth - 500 : -500]), 0, 0.1)]
        texts = {id: theses[id].replace(bodies[id], " ".join(own)), other: theses[other]}
        rows.append(reviewed(folder, texts)[id])
    shares = [row.copied for row in rows]
    grouped = sum(bool(row.group) for row in rows)
    print(f"a fifth copied: {min(shares):.1%} to {max(shares):.1%}; {grouped} of {len(rows)} in a group")


def on_one_subject(folder, show):
    """A class for each event. Reports with a verbatim passage may be reprints, and are left out."""
    events, rows = defaultdict(dict), []
    for row in data_rows("same-event.jsonl.xz"):
        events[row["id"].split("/")[0]][row["id"]] = row["text"]
    for name in sorted(events)[1::2][-EVENTS:]:
        rows += (row for row in reviewed(folder, events[name]).values() if row.copied == 0)
    describe("reports of one event", rows, show)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print the reworded passages")
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    rows = data_rows("theses.jsonl.xz")
    theses = {row["id"]: row["text"] for row in rows}
    bodies = {row["id"]: row["text"][slice(*row["body"])] for row in rows}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        describe("the theses as one class", reviewed(folder, theses).values(), arguments.show)
        against_the_rest(folder, theses, bodies, random.Random(arguments.seed), arguments.show)
        with_a_fifth_copied(folder, theses, bodies)
        on_one_subject(folder, arguments.show)


if __name__ == "__main__":
    main()
