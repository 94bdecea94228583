"""Seeded articles of made-up syllables with Vietnamese spelling, and edits of them."""

import random
import unicodedata
from itertools import accumulate, product

_ONSETS = "b c ch d đ h kh l m n ng nh ph r s t th tr v x"
_RHYMES = "a ai an ang anh ao ăn âm ân âu o on ong ô ôi ông ơ ơn u ung ư ưng"
_TONES = ("", "\u0300", "\u0301", "\u0303", "\u0309", "\u0323")

_SYLLABLES = [
    onset + unicodedata.normalize("NFC", rhyme[0] + tone) + rhyme[1:]
    for onset, rhyme, tone in product(_ONSETS.split(), _RHYMES.split(), _TONES)
]
random.Random(0).shuffle(_SYLLABLES)
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(_SYLLABLES))))
_TOPIC_SIZE = 40


def topic_syllables(topic):
    return _SYLLABLES[::-1][topic * _TOPIC_SIZE : (topic + 1) * _TOPIC_SIZE]


def article(seed, syllables=150, topic=None):
    """Two seeds share words but no passage. Half of the syllables come from the topic, if it has one."""
    chance = random.Random(f"article {seed}")
    words = chance.choices(_SYLLABLES, cum_weights=_ZIPF, k=syllables)
    if topic is not None:
        words[::2] = chance.choices(topic_syllables(topic), k=len(words[::2]))
    return " ".join(f"{' '.join(words[at : at + 15]).capitalize()}." for at in range(0, syllables, 15))


def edited(text, seed=0, share=0.04):
    """With that share of its syllables replaced."""
    chance, words = random.Random(f"edit {seed}"), text.split()
    for place in chance.sample(range(len(words)), max(round(share * len(words)), 1)):
        words[place] = chance.choice(_SYLLABLES)
    return " ".join(words)


def excerpt(text, start, stop):
    return " ".join(text.split()[start:stop])


def records(count, syllables=150, prefix="d"):
    return [{"id": f"{prefix}{n}", "text": article(f"{prefix}{n}", syllables)} for n in range(count)]


def as_records(**texts):
    return [{"id": id, "text": text} for id, text in texts.items()]


def copies_in(answer):
    """The verdict of each match that is more than related, by id."""
    return {match.id: match.verdict for match in answer.matches if match.verdict != "related"}


ENOUGH_FOR_WORKERS = 1600
"""So many documents fill the six batches from which workers are started."""
