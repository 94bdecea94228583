"""How answers, matches and words are printed."""

from functools import cache
from typing import TYPE_CHECKING, Any

from indexer.cli.views.printer import Printer, printable, table
from indexer.document import Document
from indexer.report.labels import Labels
from indexer.results import Answer, Match

if TYPE_CHECKING:
    from rich.text import Text

    from indexer import Word

MATCH_COLUMNS = (
    *("id", "title", "verdict", "similarity", "distance", "score", "cluster"),
    *("coverage_query", "coverage_match", "differences"),
)
WORD_COLUMNS = ("id", "text", "type", "weight", "start", "end")

_FACTS_SHOWN = 4
_DISCOUNTS_SHOWN = 3
_OPENING = 60  # characters
_WHY = {
    "boilerplate": "boilerplate that {holders} documents hold (--show-boilerplate counts it)",
    "ignored": "text given to --ignore",
    "quotation": "a quotation",
    "references": "the list of references",
    "cover": "the cover",
    "form": "a form",
    "pledge": "the declaration of authorship",
    "thanks": "the acknowledgements",
    "contents": "the contents, or a list of figures",
}


def answer_columns(admitting: bool) -> list[str]:
    """New columns go last, since programs read the others by their place."""
    return [
        "query",
        "copied",
        "truncated",
        *MATCH_COLUMNS,
        *(["admitted"] if admitting else []),
        "discounted",
    ]


def match_row(match: Match) -> list[Any]:
    values = match.to_dict()
    coverage = {f"coverage_{side}": share for side, share in values["coverage"].items()}
    values |= coverage | {"differences": _changed_facts(match, None)}
    return [values[column] for column in MATCH_COLUMNS]


def print_answer(printer: Printer, answer: Answer, measure: str) -> None:
    if printer.format == "jsonl":
        printer.json(answer.to_dict())
    elif printer.format == "csv":
        head = [answer.query, round(answer.copied, 4), answer.truncated]
        tail = [*([] if answer.admitted is None else [answer.admitted]), round(answer.discounted, 4)]
        rows = [match_row(match) for match in answer.matches] or [[None] * len(MATCH_COLUMNS)]
        printer.rows([*head, *row, *tail] for row in rows)
    else:
        _show_answer(printer, answer, measure)


def _show_answer(printer: Printer, answer: Answer, measure: str) -> None:
    from rich.text import Text

    from indexer.cli.views.comparison import VERDICT_STYLES

    outcome = {None: "", True: ", admitted", False: ", not admitted"}[answer.admitted]
    title = f" ({answer.document.title})" if answer.document.title else ""
    apart = {"reworded": answer.reworded, "translated": answer.translated}
    shares = {"copied": answer.copied} | {name: share for name, share in apart.items() if share}
    figures = ", ".join(f"{_labels().percent(share)} {name}" for name, share in shares.items())
    printer.line(f"{answer.query}{title}: {figures}{outcome}", "bold")
    for warning in answer.warnings:
        printer.line(f"Warning: {warning.message}.", "yellow")
    if answer.matches:
        score = "Similarity" if measure == "fuzzy" else measure.capitalize()
        matches = table("Verdict", score, "Shared", "Document", numeric=(score, "Shared"))
        for match in answer.matches:
            shared = _labels().percent(match.coverage.query) if match.passages else ""
            matches.add_row(
                Text(match.verdict, VERDICT_STYLES[match.verdict]),
                f"{match.score:.2f}",
                shared,
                _about(match),
            )
        printer.console.print(matches)
    else:
        printer.line("No matches.")
    if answer.discounted:
        _show_discounts(printer, answer)
    if answer.same_file:
        fate = "which it replaced" if answer.admitted else "which is left out; --include-self lists it"
        printer.line(f"This same file is stored as {answer.same_file}, {fate}.")
    if answer.id_in_index and answer.admitted:
        printer.line("It replaced the stored document with its id.")
    elif answer.id_in_index and all(match.id != answer.query for match in answer.matches):
        printer.line("The stored document with its id is left out; --include-self lists it.")
    if answer.truncated:
        printer.line("There may be more copies than this answer lists.")
    printer.line()


def _show_discounts(printer: Printer, answer: Answer) -> None:
    printer.line(f"{_labels().percent(answer.discounted)} was not counted:")
    longest = sorted(answer.discounts, key=lambda one: one.span[0] - one.span[1])[:_DISCOUNTS_SHOWN]
    for discount in sorted(longest, key=lambda one: one.span):
        text = " ".join(answer.document.text[slice(*discount.span)].split())
        opening = text if len(text) <= _OPENING else f"{text[:_OPENING].rsplit(' ', 1)[0]} …"
        printer.line(f"  “{opening}”: {_WHY[discount.why].format(holders=discount.holders)}")
    if more := len(answer.discounts) - len(longest):
        printer.line(f"  and {more} more, which --format jsonl lists")


@cache
def _labels() -> Labels:
    return Labels("en")


def _about(match: Match) -> "Text":
    from rich.text import Text

    about = Text.assemble((printable(match.id), "bold"), f" {printable(match.document.title)}".rstrip())
    if match.earlier is not None:
        about.append(" (earlier)" if match.earlier else " (not earlier)", "dim")
    if match.verdict != "related":
        about.append("\n" + _labels()(f"reason_{match.reason}"), "dim")
    for warning in match.document.warnings:
        about.append(f"\nWarning: {printable(warning.message)}.", "yellow")
    if match.differences:
        about.append("\n" + printable(_changed_facts(match, _FACTS_SHOWN)), "cyan")
    return about


def _changed_facts(match: Match, most: int | None) -> str:
    def side(facts: tuple[str, ...]) -> str:
        return " | ".join(facts[:most]) + (" …" if most and len(facts) > most else "")

    return "; ".join(f"{side(one.query)} ≠ {side(one.match)}" for one in match.differences.values())


def print_words(printer: Printer, name: str, document: Document, language: str, words: "list[Word]") -> None:
    if printer.format == "jsonl":
        listed = [
            {"text": w.text, "type": w.type, "weight": round(w.weight, 3), "span": w.span} for w in words
        ]
        printer.json({"id": name, "language": language, "words": listed})
    elif printer.format == "csv":
        printer.rows((name, word.text, word.type, round(word.weight, 3), *word.span) for word in words)
    else:
        printer.line(f"{name}{document.title and f' ({document.title})'}: language {language}", "bold")
        listing = table("Word", "Type", "Weight", "Span", numeric=("Weight", "Span"))
        for word in words:
            listing.add_row(printable(word.text), word.type, f"{word.weight:.3f}", "{}-{}".format(*word.span))
        printer.console.print(listing)
        printer.line()
