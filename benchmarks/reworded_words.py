"""Writes the lists of frequent words that reworded passages are weighed by.

python -m benchmarks.reworded_words
"""

import math
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.reworded import rates
from indexer.pipeline.batching import batched
from tests.shared_data import data_rows

HEADER = "# Uses in a million words, then the {} that are used about that often.\n# Counted in {}.\n"
LEAST_SPREAD = 0.01  # of the texts; a word that few of them repeat belongs to their subject


def is_held_out(pair):
    """A third of PAN's pairs, by suspicious document, that nothing was tuned on."""
    return zlib.crc32(pair["query"].encode()) % 3 == 0


def write_list(language, texts, header):
    counts, holders = Counter(), Counter()
    for batch in batched(Document(text=text) for text in texts):
        for analysis in analyse(batch, with_terms=True):
            words = " ".join(analysis.body.terms.values()).replace("_", " ").split()
            counts.update(words)
            holders.update(set(words))
    bands, total = defaultdict(list), counts.total()
    for word, count in counts.items():
        band = round(math.log(count / total / rates.RARE, 1.25))
        if band > 0 and word.isalnum() and holders[word] >= LEAST_SPREAD * len(texts):
            bands[round(1e6 * rates.RARE * 1.25**band)].append(word)
    lines = [
        f"{rate} {' '.join(sorted(words)[start : start + 16])}\n"
        for rate, words in sorted(bands.items(), reverse=True)
        for start in range(0, len(words), 16)
    ]
    (Path(rates.__file__).parent / "frequent" / f"{language}.txt").write_text(
        header + "".join(lines), "utf-8"
    )


def main():
    news = [row["text"] for row in data_rows("news.jsonl.xz", step=10)]
    write_list("vi", news, HEADER.format("syllables", "a tenth of VNTC's news (Hoang et al. 2007)"))
    sources = {pair["match"] for pair in data_rows("pan13-pairs.jsonl.xz") if not is_held_out(pair)}
    pages = [row["text"][:6000] for row in data_rows("pan13-texts.jsonl.xz") if row["id"] in sources]
    write_list("en", pages, HEADER.format("stems", "sources of the PAN 2013 corpus (Potthast et al. 2013)"))


if __name__ == "__main__":
    main()
