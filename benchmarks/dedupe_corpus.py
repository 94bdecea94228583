"""A seeded corpus of any size, made of the news's sentences, with planted copies and template bulletins.

python -m benchmarks.dedupe_corpus FOLDER DOCUMENTS

A record's id begins with its family's name. All of a family but one should go, and no family altogether.
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from tests.shared_data import data_rows

EXACT, EDITED, BULLETINS = 0.05, 0.05, 0.02
"""Shares of the documents. The rest are stories of 8 to 20 sentences."""
SHARD = 12_500
FORMS = 20

_FAMILY = re.compile(rb'"id": ?"(\w+)/')
_NUMBER = re.compile(r"\d+")


class Press:
    def __init__(self, seed):
        texts = (row["text"] for row in data_rows("news.jsonl.xz"))
        split = (sentence.strip() for text in texts for sentence in re.split(r"(?<=[.!?])\s+|\n", text))
        self.sentences = sorted({one for one in split if 40 <= len(one) <= 300 and one[-1] == "."})
        chance, self.seed = random.Random(seed), seed
        with_figures = [one for one in self.sentences if len(_NUMBER.findall(one)) >= 2]
        self.forms = [" ".join(chance.sample(with_figures, 5)) for _ in range(FORMS)]

    def story(self, number):
        chance = random.Random(self.seed << 32 | number)
        return chance.choices(self.sentences, k=chance.randint(8, 20))

    def edited(self, sentences, chance):
        """One of the things that a reprint does: small words changed, a sentence lost, or a credit added."""
        match chance.randrange(3):
            case 0:
                words = " ".join(sentences).split()
                plain = [place for place, word in enumerate(words) if word.isalpha() and word.islower()]
                for place in chance.sample(plain, round(chance.uniform(0.01, 0.05) * len(plain))):
                    words[place] = chance.choice(("thì", "đã", "cũng", "rất", "này", "được"))
                return " ".join(words)
            case 1:
                return " ".join(sentences[:-1])
        return " ".join([*sentences, f"(Theo {chance.choice(('Tuổi Trẻ', 'Thanh Niên', 'TTXVN'))})"])

    def records(self, count):
        chance, stories = random.Random(self.seed), 0
        for number in range(count):
            draw = chance.random() if stories else 1
            if draw < EXACT + EDITED:
                source = chance.randrange(stories)
                text = (
                    " ".join(self.story(source)) if draw < EXACT else self.edited(self.story(source), chance)
                )
                yield {"id": f"story{source}/{number}", "text": text}
            elif draw < EXACT + EDITED + BULLETINS:
                text = _NUMBER.sub(lambda _: str(chance.randrange(1, 1000)), chance.choice(self.forms))
                yield {"id": f"bulletin{number}/{number}", "text": text}
            else:
                yield {"id": f"story{stories}/{number}", "text": " ".join(self.story(stories))}
                stories += 1

    def write(self, folder, count):
        folder.mkdir(parents=True)
        records = self.records(count)
        for first in range(0, count, SHARD):
            with (folder / f"{first // SHARD:04}.jsonl").open("w", encoding="utf-8") as shard:
                for _, record in zip(range(SHARD), records, strict=False):
                    shard.write(json.dumps(record, ensure_ascii=False) + "\n")


def families(folder):
    """How many records of each family a folder of JSON Lines has."""
    counts = Counter()
    for path in folder.glob("*.jsonl"):
        with path.open("rb") as lines:
            counts.update(_FAMILY.search(line)[1] for line in lines)
    return counts


def quality(corpus, output):
    """The planted copies, how many of them were dropped, and how many families were lost altogether."""
    before, after = families(corpus), families(output)
    planted = before.total() - len(before)
    return planted, planted - (after.total() - len(after)), len(before) - len(after)


if __name__ == "__main__":
    Press(seed=1).write(Path(sys.argv[1]), int(sys.argv[2]))
