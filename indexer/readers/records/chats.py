"""Chat records: a list of turns, as OpenAI, Anthropic, Gemini and ShareGPT lay them out."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from indexer.document import UNREAD_PARTS, ReadWarning
from indexer.readers.records.values import json_safe
from indexer.readers.source import LeftOut

_FIELDS = ("messages", "conversations", "conversation")
_SPEAKER = ("role", "from")
_CONTENT = ("content", "value", "parts")
_SAID = ("reasoning_content", "reasoning", "thinking", *_CONTENT, "text")
_CALLS = ("tool_calls", "function_call")
_NOT_TEXT = ReadWarning(UNREAD_PARTS, "part of it was not read: what the chat holds that is not text")


class Chat(NamedTuple):
    """What was said, a line or more for each turn and with no names of roles."""

    text: str
    left_out: LeftOut
    """The parts that are not text, such as pictures and sound."""


def chat_in(value: Any, field: str) -> Chat | None:
    """The chat that a field holds, if any. A table's cell holds it as JSON, and a DataFrame's as an array."""
    if isinstance(value, str):
        if field.lower() not in _FIELDS:
            return None
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return _chat_of(turns) if is_chat(turns := json_safe(value)) else None


def is_chat(value: Any) -> bool:
    """Whether a value is a list of turns. A messenger's export, with `from` and `text`, is not."""
    return (
        isinstance(value, list)
        and any(isinstance(turn, Mapping) and not turn.keys().isdisjoint(_CONTENT) for turn in value)
        and all(isinstance(turn, Mapping) and not turn.keys().isdisjoint(_SPEAKER) for turn in value)
    )


def _chat_of(turns: Any) -> Chat:
    parts = [part for turn in turns for part in _parts(turn)]
    others = [part for part in parts if not isinstance(part, str)]
    left_out = LeftOut((_NOT_TEXT,), json.dumps(others, sort_keys=True)) if others else LeftOut()
    return Chat("\n".join(part for part in parts if part and isinstance(part, str)), left_out)


def _parts(turn: dict[str, Any]) -> Iterator[Any]:
    """A call to a tool is text: its name and arguments may be all that two chats differ in."""
    for said in (turn[key] for key in _SAID if turn.get(key) is not None):
        for part in said if isinstance(said, list) else [said]:
            if not isinstance(part, dict):
                yield str(part)
            else:
                yield part["text"] if isinstance(part.get("text"), str) else part
    for calls in filter(None, map(turn.get, _CALLS)):
        for call in calls if isinstance(calls, list) else [calls]:
            named = call.get("function") or call if isinstance(call, dict) else call
            yield json.dumps(named, ensure_ascii=False, sort_keys=True)
