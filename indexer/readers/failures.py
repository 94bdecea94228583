"""Why something could not be read. Each message is the cause, then the fix."""

from indexer.errors import Unreadable as Unreadable


class UnclearFields(Unreadable):
    """The fields do not say which of them is the text. The message lists them."""


class Damaged(Unreadable, OSError):
    """Compressed data is corrupt. It is an OSError, as a library expects of a stream that fails."""


def needs_corpus_extra(format: str) -> Unreadable:
    return Unreadable(f"{format} needs the corpus extra; install it with: pip install 'trunglap[corpus]'")
