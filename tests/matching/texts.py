"""Texts to compare, and the edits that copiers make."""

import json
from pathlib import Path

from indexer import compare

_CORPUS = Path(__file__).parents[2] / "examples" / "corpus.jsonl"
EXAMPLES = {row["id"]: row["text"] for row in map(json.loads, _CORPUS.read_text("utf-8").splitlines())}
_WITH_COPIES = ("xe-sach", "cau-moi", "gia-vang", "an-sang")
_FOOTER = "\nBản quyền"
UNRELATED = [text.split(_FOOTER)[0] for id, text in EXAMPLES.items() if not id.startswith(_WITH_COPIES)]

RUSSIAN = (
    "Старый маяк на северном мысу снова зажёг огонь после долгого ремонта. Рабочие заменили лестницу, "
    "укрепили стены и привезли новую линзу из столицы. Смотритель говорит, что рыбаки давно ждали этого дня, "
    "потому что осенью туман закрывает берег на целые недели. Летом башню обещают открыть для туристов."
)
ENGLISH = (
    "The village library has started lending garden tools as well as books. Members can borrow a spade or a "
    "ladder for a week, and volunteers sharpen the blades after each return. The librarian said that the "
    "idea came from a reader who was tired of buying things that he needed only once in the spring."
)
CHINESE = (
    "村里的图书馆开始出借园艺工具，会员可以借用一周。志愿者在每次归还后都会打磨刀刃，这个主意来自一位老读者。"
)


def verdicts(a, b, **options):
    """The verdicts of the two directions, as a set."""
    return {compare(a, b, **options).verdict, compare(b, a, **options).verdict}


def opening(text, syllables):
    return " ".join(text.split()[:syllables])


def edited(text, rate, random):
    """With this share of its syllables dropped, replaced or followed by another."""
    others, kept = " ".join(UNRELATED[-3:]).lower().split(), []
    for syllable in text.split():
        edits = ([], [random.choice(others)], [syllable, random.choice(others)])
        kept += random.choice(edits) if random.random() < rate else [syllable]
    return " ".join(kept)
