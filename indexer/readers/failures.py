"""Why something could not be read. These become a `Rejected` or an `InputError` on the way out."""


class Unreadable(Exception):
    """A file or record has to be left out. The message is the cause, then the fix."""


class UnclearFields(Unreadable):
    """The fields do not say which of them is the text. The message lists them."""


class Damaged(Unreadable, OSError):
    """Compressed data is corrupt. It is an OSError, as a library expects of a stream that fails."""


def needs_corpus_extra(format: str) -> Unreadable:
    return Unreadable(f"{format} needs the corpus extra; install it with: pip install 'trunglap[corpus]'")
