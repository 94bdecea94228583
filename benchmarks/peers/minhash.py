"""datasketch and rensa over accent-folded syllable 3-grams, with 128 permutations in 64 bands.

python -m benchmarks.peers.minhash datasketch|rensa|rensa-windows CORPUS QUERIES|self
"""

import re
import sys
import unicodedata
from collections import defaultdict

from benchmarks.peers.exchange import index_is_done, print_answer, records

PERMUTATIONS, BANDS = 128, 64
WINDOW, STRIDE = 60, 30
SYLLABLE = re.compile(r"[a-z0-9]+")


def shingles(text):
    folded = unicodedata.normalize("NFD", text.lower().replace("đ", "d")).encode("ascii", "ignore").decode()
    syllables = SYLLABLE.findall(folded)
    return list(map(" ".join, zip(syllables, syllables[1:], syllables[2:], strict=False)))


def datasketch():
    from datasketch import MinHash, MinHashLSH

    blank = MinHash(PERMUTATIONS)  # copying it spares drawing the permutations again

    def sketch(items):
        minhash = blank.copy()
        minhash.update_batch([item.encode() for item in set(items)])
        return minhash

    return sketch, MinHashLSH(num_perm=PERMUTATIONS, params=(BANDS, PERMUTATIONS // BANDS))


def rensa():
    from rensa import RMinHash, RMinHashLSH

    def sketch(items):
        minhash = RMinHash(PERMUTATIONS, 1)
        minhash.update(items)
        return minhash

    return sketch, RMinHashLSH(0.1, PERMUTATIONS, BANDS)


def main(peer, corpus, queries):
    sketch, lsh = datasketch() if peer == "datasketch" else rensa()

    def sketches(text):
        items = shingles(text)
        if peer != "rensa-windows":
            return [sketch(items)]
        return [sketch(items[at : at + WINDOW]) for at in range(0, max(len(items) - STRIDE, 1), STRIDE)]

    owners, stored = [], []
    for record in records(corpus):
        for minhash in sketches(record["text"]):
            lsh.insert(len(stored), minhash)
            owners.append(record["id"])
            stored.append(minhash)
    index_is_done()

    if queries == "self":
        asked = ((id, [minhash]) for id, minhash in zip(owners, stored, strict=True))
    else:
        asked = ((record["id"], sketches(record["text"])) for record in records(queries))
    for id, minhashes in asked:
        scores = defaultdict(float)
        for minhash in minhashes:
            for key in lsh.query(minhash):
                scores[owners[key]] = max(scores[owners[key]], minhash.jaccard(stored[key]))
        print_answer(id, {hit: score for hit, score in scores.items() if score >= 0.05})


if __name__ == "__main__":
    main(*sys.argv[1:])
