"""When two texts are the same, with no need to align them."""

import numpy as np

from indexer.analysis.results import Analysis
from indexer.document import Document


def is_identical(a: Analysis, b: Analysis) -> bool:
    """Whether the bodies have the same syllables, or would have with one's title typed in front of it."""
    ours, theirs = a.body.syllables, b.body.syllables
    if len(ours) == len(theirs) and np.array_equal(ours.plain, theirs.plain):
        return True
    return _holds_title(a, b) or _holds_title(b, a)


def _holds_title(whole: Analysis, parted: Analysis) -> bool:
    if parted.title is None:
        return False
    title, body = parted.title.syllables, parted.body.syllables
    return len(whole.body.syllables) == len(title) + len(body) and np.array_equal(
        whole.body.syllables.plain, np.concatenate((title.plain, body.plain))
    )


def may_differ_unseen(a: Document, b: Document) -> bool:
    """Whether the reader left out of either what may be content, and that is not the same in both."""
    return (a.is_partly_unread or b.is_partly_unread) and not (a.file_hash and a.file_hash == b.file_hash)
