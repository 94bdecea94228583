"""datatrove's four MinHash stages, with its default settings, on two workers and with words split at spaces.

PYTHON benchmarks/dedupe_datatrove.py CORPUS OUTPUT WORK

PYTHON has `datatrove==0.10.1`, `xxhash<4`, `orjson`, `regex` and `tokenizers`, and need not have trunglap.
"""

import sys

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import minhash
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter
from datatrove.utils.word_tokenizers import WordTokenizer

WORKERS = 2


class Whitespace(WordTokenizer):
    def word_tokenize(self, text):
        return text.split()

    def sent_tokenize(self, text):
        return [text]

    def span_tokenize(self, text):
        return [(0, len(text))]


def main(corpus, output, work):
    signatures, buckets, removed = (f"{work}/{name}" for name in ("signatures", "buckets", "removed"))
    stages = [
        ([JsonlReader(corpus), minhash.MinhashDedupSignature(signatures, language=Whitespace())], WORKERS),
        ([minhash.MinhashDedupBuckets(signatures, buckets)], minhash.MinhashConfig().num_buckets),
        ([minhash.MinhashDedupCluster(buckets, removed)], 1),
        (
            [JsonlReader(corpus), minhash.MinhashDedupFilter(removed), JsonlWriter(output, compression=None)],
            WORKERS,
        ),
    ]
    for number, (pipeline, tasks) in enumerate(stages):
        LocalPipelineExecutor(
            pipeline, tasks, min(tasks, WORKERS), f"{work}/logs/{number}", start_method="fork"
        ).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
