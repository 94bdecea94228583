"""What `trunglap compare` prints. Colour only repeats what the words and brackets say."""

from collections.abc import Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from indexer.cli.views.printer import printable
from indexer.document import Document
from indexer.matching.options import LOWER_IS_CLOSER
from indexer.report.excerpts import Marking, around, ends_of, longest, markings
from indexer.report.labels import Labels
from indexer.results import SAFE_TO_DROP, Answer, Match, Span, Verdict

VERDICT_STYLES: dict[Verdict, str] = {
    "exact": "bold red",
    "near": "bold red",
    "partial": "bold yellow",
    "template": "bold blue",
    "related": "bold green",
}
_A_STYLE, _B_STYLE = "bold magenta", "bold cyan"

_MAX_PASSAGES = 10
_MAX_FACTS = 20  # of each type
_FACTS_IN_CONTEXT = 5  # of each passage, beyond those near its ends

# In characters.
_PASSAGE_END = 240
_CONTEXT = 30
_LEAST_GAP = 120
_LONGEST_NAME = 200


def show_comparison(console: Console, answer: Answer) -> None:
    """The verdict, the measures, the changed facts and the shared passages. A is the query."""
    labels, query, [match] = Labels("en"), answer.document, answer.matches
    summary: tuple[RenderableType, ...] = (
        _verdict(match, labels),
        "",
        _coverage(query, match, labels),
        *_notes(answer, labels),
        "",
        _measures(match),
    )
    console.print(Group(*summary, *_facts(match, labels), *_passages(query, match, labels)))


def _verdict(match: Match, labels: Labels) -> Table:
    advice = "One of the two is safe to drop." if match.verdict in SAFE_TO_DROP else "Keep both."
    if match.verdict == "near":
        advice += f" Confidence: {labels.percent(match.confidence)}."
    table = _grid(2)
    table.add_row(
        Text(match.verdict, VERDICT_STYLES[match.verdict]),
        Text(f"{labels(f'reason_{match.reason}')} {advice}"),
    )
    return table


def _coverage(query: Document, match: Match, labels: Labels) -> Table:
    table = _grid(3)
    for letter, style, share, name in (
        ("A", _A_STYLE, match.coverage.query, query.id or query.origin),
        ("B", _B_STYLE, match.coverage.match, match.id),
    ):
        table.add_row(Text(letter, style), Text(f"{labels.percent(share):>4} shared"), Text(_short(name)))
    return table


def _notes(answer: Answer, labels: Labels) -> Iterator[Text]:
    if answer.translated:
        yield Text(f"{labels.percent(answer.translated)} of A is translated.")
    if answer.reworded:
        yield Text(
            f"{labels.percent(answer.copied)} of A is copied, and {labels.percent(answer.reworded)} reworded."
        )
    if answer.discounted:
        parts = ", ".join(dict.fromkeys(one.why for one in answer.discounts))
        yield Text(f"{labels.percent(answer.discounted)} of A was not counted: {parts}.")
    for letter, document in zip("AB", (answer.document, answer.matches[0].document), strict=True):
        for warning in document.warnings:
            yield Text(printable(f"Warning about {letter}: {warning.message}"), "yellow")


def _measures(match: Match) -> Table:
    table = _grid(3)
    values = {"similarity": match.similarity, "distance": match.distance, **match.measures}
    for name, value in values.items():
        note = "lower is closer" if name in ("distance", *LOWER_IS_CLOSER) else ""
        style = "bold" if name == "similarity" else ""
        table.add_row(Text(name, style), Text(f"{value:6.3f}", style), Text(note, "dim"))
    return table


def _facts(match: Match, labels: Labels) -> Iterator[RenderableType]:
    for word_type, difference in match.differences.items():
        yield Text(f"\nChanged {labels(word_type).lower()}", "bold")
        yield _both_sides(_listed(difference.query, _A_STYLE), _listed(difference.match, _B_STYLE))


def _listed(facts: Sequence[str], style: str) -> Text:
    listed = Text(" ").join(_marked(_short(fact), style) for fact in facts[:_MAX_FACTS])
    if len(facts) > _MAX_FACTS:
        listed.append(f" and {len(facts) - _MAX_FACTS:,} more", "dim")
    return listed


def _passages(query: Document, match: Match, labels: Labels) -> Iterator[RenderableType]:
    ours, theirs = markings(query.text, match)
    passages = longest(match.passages, _MAX_PASSAGES)
    for number, passage in enumerate(passages, 1):
        in_a = _place(passage.query, passage.query_pages, labels)
        in_b = _place(passage.match, passage.match_pages, labels)
        kind = "Shared" if passage.kind == "verbatim" else passage.kind.capitalize()
        yield Text.assemble((f"\n{kind} passage {number}", "bold"), (f"  A: {in_a}; B: {in_b}", "dim"))
        yield _both_sides(_excerpt(ours, passage.query, _A_STYLE), _excerpt(theirs, passage.match, _B_STYLE))
    if not passages:
        yield Text("\nNo shared passages.")
    elif len(passages) < len(match.passages):
        cut = labels("passages_cut", shown=len(passages), total=labels.number(len(match.passages)))
        yield Text(f"\n{cut} --format jsonl lists them all.")


def _place(span: Span, pages: tuple[int, int] | None, labels: Labels) -> str:
    return labels.pages(pages) if pages else f"characters {span[0]}–{span[1]}"


def _excerpt(marking: Marking, span: Span, style: str) -> Text:
    facts = [fact for fact in marking.changed if span[0] + _PASSAGE_END < fact[0] < span[1]]
    wanted = [*ends_of(span, _PASSAGE_END), *around(facts[:_FACTS_IN_CONTEXT], _CONTEXT)]
    excerpt = Text()
    for piece in marking.pieces(span, wanted, _LEAST_GAP):
        if piece.hidden:
            excerpt.append(f" (… {piece.end - piece.start:,} characters not shown …) ", "dim")
        else:
            words = printable(marking.text[piece.start : piece.end])
            excerpt.append(_marked(words, style) if piece.changed else words)
    return excerpt


def _marked(fact: str, style: str) -> Text:
    return Text.assemble((f"[[{fact}]]", style))


def _short(name: str) -> str:
    return printable(name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…")


def _both_sides(ours: Text, theirs: Text) -> Table:
    table = _grid(2)
    table.add_row(Text("A", _A_STYLE), ours)
    table.add_row(Text("B", _B_STYLE), theirs)
    return table


def _grid(columns: int) -> Table:
    """Only the last column wraps."""
    table = Table.grid(padding=(0, 2))
    for _ in range(columns - 1):
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    return table
