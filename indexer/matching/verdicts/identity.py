"""When two texts are the same, with no need to align them."""

from hashlib import blake2b

import numpy as np

from indexer.analysis.results import Analysis, Syllables
from indexer.document import Document
from indexer.matching.verdicts.meaning import signs_in


def is_identical(a: Analysis, b: Analysis) -> bool:
    """The same body, or the same title and body, with the title typed into one side's text."""
    return a.body.syllables.hash == b.body.syllables.hash or _holds_title(a, b) or _holds_title(b, a)


def _holds_title(whole: Analysis, parted: Analysis) -> bool:
    if parted.title is None:
        return False
    title, body = parted.title.syllables, parted.body.syllables
    return len(whole.body.syllables) == len(title) + len(body) and np.array_equal(
        whole.body.syllables.plain, np.concatenate((title.plain, body.plain))
    )


def may_differ_unseen(a: Document, b: Document) -> bool:
    """Whether part of either is unread, and they are not one file byte for byte."""
    return (a.is_partly_unread or b.is_partly_unread) and not (a.file_hash and a.file_hash == b.file_hash)


def identity_of(document: Document, syllables: Syllables) -> str | None:
    """A key that only `exact` copies share, so that thousands need no judging. None where nothing is sure."""
    if may_differ_unseen(document, document):
        return None
    signs = [(place, sign[0]) for place, sign in signs_in(document.text, syllables).items()]
    file = document.file_hash if document.is_partly_unread else ""
    return blake2b(ascii((syllables.hash, signs, document.title, file)).encode(), digest_size=16).hexdigest()
