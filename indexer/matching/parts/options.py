"""The options of a multiple-choice question."""

import re

from indexer.results import Span

_AS_LABEL = r"(?<![^\s.;:?)(].)(?:[.)]|(?<![^\n].)[:,]? )"
_OPTION, _SECOND_OPTION = re.compile(f"[A-H]{_AS_LABEL}"), re.compile(f"B{_AS_LABEL}")


def option_labels(text: str) -> list[Span]:
    """The letters of a question's options: `A.`, `B.` and so on, in their order."""
    runs: list[list[Span]] = []
    for label in _OPTION.finditer(text) if _SECOND_OPTION.search(text) else ():
        if label[0][0] == "A":
            runs.append([label.span()])
        elif runs and ord(label[0][0]) == ord("A") + len(runs[-1]):
            runs[-1].append(label.span())
    return [span for run in runs if len(run) > 1 for span in run]
