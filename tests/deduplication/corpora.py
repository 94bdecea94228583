"""Corpora with something for every stage to do."""

import random

import indexer
from indexer.deduplication.options import Sizes
from tests.articles import article, as_records, edited, excerpt, records
from tests.stores.command import write_rows

TINY = Sizes(
    unit_files=1,
    part_records=16,
    block_documents=40,
    partition_rows=3000,
    batch_rows=500,
    cases=5,
    searches=20,
)
"""With these, a hundred documents take several tasks in every stage."""

FOOTER = article("footer", 200)
_FORM = article("form", 120).split(". ")


def bulletin(seed):
    """One wording, with other figures."""
    chance = random.Random(seed)
    return " ".join(f"{sentence.strip('.')} {chance.randrange(100, 999)} đồng." for sentence in _FORM)


def mixed_rows():
    stories = records(60, 90)
    texts = [row["text"] for row in stories]
    texts += [*texts[:10], *(edited(texts[n % 6], n) for n in range(24)), excerpt(texts[20], 15, 60)]
    texts += [f"{article(f'short{n % 12}', 20)}\n{FOOTER}" for n in range(14)]
    texts += map(bulletin, range(10))
    random.Random(0).shuffle(texts)
    return [{"id": str(number % 40), "text": text} for number, text in enumerate(texts)]


def write_shards(folder, rows, count=4):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        write_rows(folder / f"{number}.jsonl", rows[number::count])
    return folder


def members(groups):
    return {group.keep: {one.id: one.verdict for one in group.duplicates} for group in groups}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def clean(folder, name, workers=1, **options):
    """What a run with every stage writes of the folder's shards."""
    everything = {"min_coverage": 0.6, "drop_contained": True, "cut_repeated": 5}
    everything["test_set"] = as_records(item=excerpt(article("d30", 90), 15, 45))
    output = folder / name
    indexer.dedupe(
        folder / "in", f"{output}/", groups=output / "gone.jsonl", workers=workers, **everything, **options
    )
    return contents(output)
