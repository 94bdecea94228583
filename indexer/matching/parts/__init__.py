"""The labelled parts of a text. Commands differ in which labels they leave out, never in where one lies."""

from collections.abc import Callable, Mapping
from typing import Literal

from indexer.analysis.arrays import Mask
from indexer.analysis.results import Analysis
from indexer.matching.parts.credits import caption_spans, credit_spans
from indexer.results import Span

Label = Literal["credit", "caption"]

_FINDERS: Mapping[Label, Callable[[str], list[Span]]] = {"credit": credit_spans, "caption": caption_spans}


class Parts:
    """Where each part of one text lies. A label is looked for when it is first asked for."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def mask(self, *labels: Label) -> Mask:
        """The syllables that have any of these labels."""
        text = self._analysis.document.text
        return self._analysis.body.syllables.within([span for one in labels for span in _FINDERS[one](text)])
