"""The options that say how inputs are read."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from indexer.cli.options.common import OptionGroup
from indexer.errors import InputError

if TYPE_CHECKING:
    from indexer import Document, ReadOptions, Rejected


class Reading(OptionGroup):
    text_field: Annotated[
        list[str] | None,
        Option(metavar="FIELD", help="The column or path of the text. Repeat it to join several."),
    ] = None
    text_format: Annotated[
        Literal["text", "html"] | None, Option(help="What that field holds.  [default: detected]")
    ] = None
    title_field: Annotated[str | None, Option(metavar="FIELD", help="The column or path of the title.")] = (
        None
    )
    id_field: Annotated[str | None, Option(metavar="FIELD", help="The column or path of the id.")] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as utf-8, tcvn3 or windows-1251.")] = (
        None
    )
    language: Annotated[
        Literal["vi", "ru", "en", "other"] | None, Option(help="Of every document.  [default: detected]")
    ] = None

    def options(self) -> "ReadOptions":
        from indexer import ReadOptions

        return ReadOptions(**vars(self))


Text = Annotated[str | None, Option("--text", metavar="TEXT", help="A text, in place of an input.")]


def given_documents(
    inputs: list[str] | None, text: str | None, title: str | None, reading: Reading, by_line: bool = False
) -> "Iterator[Document | Rejected]":
    from indexer import Document, read
    from indexer.api.sources import documents_in, read_lines

    if title is not None and text is None:
        raise InputError("--title belongs to --text. For a title in a file, use --title-field.")
    typed = (
        [] if text is None else [Document(text, title=title or "", language=reading.language, origin="text")]
    )
    reader = read_lines if by_line else read
    return chain(documents_in(typed), reader(inputs, reading.options()) if inputs else ())
