"""The shapes of replies, for the OpenAPI document. The results' own `to_dict` makes the replies."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from indexer.results import Verdict

Span = tuple[int, int]


class Failure(BaseModel):
    error: str = Field(description="The cause, then the fix.")
    code: str = Field(description="Stable, for programs.")


class ReadWarning(BaseModel):
    code: str
    message: str


class Coverage(BaseModel):
    query: float
    match: float


class Passage(BaseModel):
    """A stretch that both texts hold, from and up to, in code points."""

    query: Span
    match: Span
    kind: Literal["verbatim", "reworded", "translated"]
    query_pages: Span | None = None
    match_pages: Span | None = None
    verbatim: list["Passage"] = []


class Difference(BaseModel):
    query: list[str]
    match: list[str]


class Edit(BaseModel):
    query: str
    match: str


class Match(BaseModel):
    id: str
    title: str
    verdict: Verdict
    reason: str
    confidence: float
    similarity: float
    distance: float
    score: float
    cluster: int | None
    coverage: Coverage
    passages: list[Passage]
    differences: dict[str, Difference]
    edits: list[Edit]
    metadata: dict[str, Any]
    warnings: list[ReadWarning]
    earlier: bool | None = None
    measures: dict[str, float] = {}


class Discount(BaseModel):
    span: Span
    why: str
    holders: int


class Answer(BaseModel):
    """A document's copies, then related documents."""

    query: str
    cluster: int | None
    copied: float
    reworded: float
    translated: float
    discounted: float
    discounts: list[Discount]
    warnings: list[ReadWarning]
    same_file: str | None
    truncated: bool
    id_in_index: bool
    matches: list[Match]


class Admission(Answer):
    admitted: bool


class Outcome(BaseModel):
    id: str
    result: Literal["added", "replaced", "unchanged", "deleted"]


class Health(BaseModel):
    """Only `status` is told to a caller with no token."""

    status: Literal["ok"]
    documents: int | None = None
    problems: list[str] = []


class Checked(BaseModel):
    name: str
    copied: float
    reworded: float
    translated: float
    discounted: float
    verdict: Verdict | None = Field(description="That of the closest copy, if it has one.")
    warnings: list[ReadWarning]


class Report(BaseModel):
    documents: list[Checked]
    rejected: list[str] = Field(
        description="The parts of the file that could not be read, each with its cause."
    )
    html: dict[str, str] = Field(description="The report as a whole page, by language.")


class Stage(BaseModel):
    stage: str
    done: int
    total: int | None


class Page(BaseModel):
    page: str = Field(description="Its path in the folder.")
    html: str


class Folder(BaseModel):
    submissions: list[dict[str, Any]] = Field(description="The rows that `review --format jsonl` prints.")
    folder: str = Field(description="All that `review` writes, as a ZIP in Base64.")


ReviewLine = Stage | Page | Folder | Failure


def failures(*statuses: int) -> dict[int | str, dict[str, Any]]:
    causes = {
        400: "The body is not JSON",
        401: "The token is missing or wrong",
        403: "Called by a page of another site, or by another host name",
        404: "There is no such document",
        408: "The body stopped coming",
        409: "The index has no documents yet",
        413: "The body is too large",
        415: "The body is of another type",
        422: "An option or the record cannot be used",
        429: "Too many requests are waiting",
        503: "The store failed",
    }
    return {status: {"model": Failure, "description": causes[status]} for status in statuses}
