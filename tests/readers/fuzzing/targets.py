"""What must hold for any bytes, for each parser of single documents.

The property tests call these with seeded input, and `python -m tests.readers.fuzzing.documents` with atheris.
"""

import io
from contextlib import suppress

from indexer.readers.encodings import decoding
from indexer.readers.encodings.garbled import mend
from indexer.readers.failures import Unreadable


def check_encodings(content):
    for given in None, "tcvn3", "vni", "viscii", "windows-1258":
        with suppress(Unreadable):
            text = decoding.text_of(io.BytesIO(content), "fuzz", given)
            mended = mend(text)
            mended.encode()
            assert mended.count("\n") == text.count("\n")
