"""Every failure as JSON, with its cause and its fix."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from indexer import InputError, TrunglapError
from indexer.writers.lines import json_line

log = logging.getLogger(__name__)

_LONGEST_MESSAGE = 1000
_NOT_JSON = "The body is not JSON that can be read. Send one object, in UTF-8."
_ROUTING = {
    400: ("bad_json", _NOT_JSON),
    404: ("no_such_route", "There is no such route. They are listed in /openapi.json."),
    405: ("wrong_method", "This route does not take that method. See /openapi.json."),
}


class Refusal(Exception):
    """A request that the service itself turns away."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.headers = status, code, headers

    def response(self) -> Response:
        return json_response(
            {"error": str(self)[:_LONGEST_MESSAGE], "code": self.code}, self.status, self.headers
        )


def json_response(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """The very bytes that `--format jsonl` prints."""
    return Response(json_line(value), status, headers, "application/json")


def answer_failures(app: FastAPI) -> None:
    async def answer(_: Request, error: Exception) -> Response:
        return refusal_for(error).response()

    for kind in (Refusal, TrunglapError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, answer)


def refusal_for(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Refusal(422, "bad_input", str(error))
    if isinstance(error, TrunglapError):
        log.warning("%s", error)
        return Refusal(503, "store_failed", str(error))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return Refusal(400, "bad_json", _NOT_JSON)
        place = ".".join(map(str, first["loc"][1:2])) or "the body"
        cause = "there is no such option" if first["type"] == "extra_forbidden" else first["msg"].lower()
        return Refusal(422, "bad_input", f"In {place!r}, {cause}. See /openapi.json for what it takes.")
    if isinstance(error, HTTPException) and error.status_code in _ROUTING:
        return Refusal(error.status_code, *_ROUTING[error.status_code], error.headers)
    return Refusal(500, "fault", "This is a fault in trunglap. Please report it, with the service's log.")
