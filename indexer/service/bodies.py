"""The bodies of requests. Their options are made from the API's option classes, and so stay in step."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_type_hints

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from indexer import Evidence, InputError, ReadOptions, Scoring, Search
from indexer.api.uploaded_class import ClassFiles, File
from indexer.matching.options import MEASURES
from indexer.search.options import MODES

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Options = TypeVar("Options", bound="DataclassInstance")

_USUAL_RECORD: dict[str, Any] = {
    "properties": {"text": {"type": "string", "minLength": 1}, "title": {"type": "string"}},
    "required": ["text"],
}
Record = Annotated[
    dict[str, Any],
    Field(
        description="As in JSON Lines: `text`, an optional `id` and `title`, and any metadata.",
        json_schema_extra={"anyOf": [_USUAL_RECORD, {"description": "The text under another usual name."}]},
        examples=[{"id": "a1", "title": "Giá xăng", "text": "Giá xăng giảm từ chiều nay.", "site": "vnn"}],
    ),
]

_FLAG_NAMES = {"rules": "rule", "weights": "weight", "heading_weights": "heading_weight"}
"""Where a flag is named for one of the values that its field holds."""
_CHOICES = {"mode": MODES, "measure": MEASURES}
_NOT_FOR_JSON = ("encoding", "translation_model")  # a caller may name no path


_EXTRA = Field(
    "", max_length=320, pattern=r"^([0-9]{1,10}:[^\n]*)?$", description="Its bytes and name: SIZE:NAME."
)


class Upload(BaseModel):
    """What an address says of the file that is its body."""

    name: str = Field("", max_length=300, description="With none, the body is one text in UTF-8.")
    language: Literal["vi", "en"] = Field("en", description="That of a `bad_input` error.")


class ClassUpload(BaseModel):
    """The body is the class's ZIP, and after it each of these files that is given, in this order."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field("class.zip", min_length=1, max_length=300)
    language: Literal["vi", "en"] = Field("vi", description="That of the pages, and of a `bad_input` error.")
    roster: str = _EXTRA
    ignore: str = _EXTRA
    decisions: str = _EXTRA

    def files_in(self, body: bytes) -> ClassFiles:
        extras, end = {}, len(body)
        for role in ("decisions", "ignore", "roster"):
            if given := getattr(self, role):
                size, _, name = given.partition(":")
                if int(size) > end:
                    raise InputError(f"The body is too short for `{role}`. Give each file's size in bytes.")
                extras[role], end = File(name, body[end - int(size) : end]), end - int(size)
        return ClassFiles(File(self.name, body[:end]), **extras)


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def over(self, defaults: Options) -> Options:
        """The defaults, with the options of their class that this request gives."""
        names = {_FLAG_NAMES.get(field.name, field.name): field.name for field in fields(defaults)}
        given = {names[flag]: getattr(self, flag) for flag in self.model_fields_set & names.keys()}
        return replace(defaults, **given) if given else defaults


def _as_mapping(value: Any) -> Any:
    """A list such as `["number=0.5"]`, as the repeated flag is written, stands for the mapping."""
    if isinstance(value, list) and all(isinstance(item, str) and "=" in item for item in value):
        return dict(item.split("=", 1) for item in value)
    return value


def _options_of(*classes: type) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for kind in classes:
        hints = get_type_hints(kind)
        for field in (field for field in fields(kind) if field.init and field.name not in _NOT_FOR_JSON):
            hint, name = hints[field.name], _FLAG_NAMES.get(field.name, field.name)
            notes: dict[str, Any] = {"enum": list(_CHOICES[name])} if name in _CHOICES else {}
            if field.name in _FLAG_NAMES:
                either = hint | list[Annotated[str, Field(pattern="=")]]
                hint = Annotated[hint, BeforeValidator(_as_mapping, json_schema_input_type=either)]
            described = Field(
                default_factory=lambda: None,  # never read: what is not given stays as the service has it
                description=f"As `--{name.replace('_', '-')}`.",
                json_schema_extra=notes,
                strict=True if hint in (bool, int, float) else None,
            )
            options[name] = hint, described
    return options


if TYPE_CHECKING:

    class QueryBody(_Body):
        document: Record

    class CompareBody(_Body):
        a: Record
        b: Record
else:
    _PAIR_OPTIONS = _options_of(Scoring, Evidence, ReadOptions)
    QueryBody = create_model(
        "QueryBody", __base__=_Body, document=Record, **_options_of(Search), **_PAIR_OPTIONS
    )
    CompareBody = create_model("CompareBody", __base__=_Body, a=Record, b=Record, **_PAIR_OPTIONS)
