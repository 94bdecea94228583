"""How long work tells its caller what is happening."""

from collections.abc import Iterable, Iterator

from indexer.document import Document, Rejected


class Observer:
    """This one keeps the rejections and ignores progress; the command line has its own."""

    def __init__(self) -> None:
        self.rejections: list[Rejected] = []

    def begin(self, stage: str, total: int | None = None) -> None:
        """A pass over `total` documents starts."""

    def advance(self, documents: int) -> None:
        """That many more are done."""

    def reject(self, rejected: Rejected) -> None:
        self.rejections.append(rejected)


def readable(items: Iterable[Document | Rejected], observer: Observer) -> Iterator[Document]:
    """The documents, with the rest reported."""
    for item in items:
        if isinstance(item, Rejected):
            observer.reject(item)
        else:
            yield item
