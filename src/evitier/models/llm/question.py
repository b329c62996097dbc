"""A question whose answer has a JSON schema, and a strict reading: a guess here would become a result."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from jsonschema import Draft202012Validator

T = TypeVar("T")
Messages = list[dict[str, str]]

_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_DELIMITER = re.compile(r"<(?=\s*/?\s*abstract)", re.IGNORECASE)


class UnreadableError(Exception):
    """The text is not an answer in the form that was asked for."""


@dataclass(frozen=True)
class Question(Generic[T]):
    name: str
    """What is asked for, as the server wants a schema named: letters, digits and underscores."""
    messages: Messages
    schema: dict[str, Any]
    form: str
    """The schema in words. A second try repeats it, as the same prompt would get the same answer."""
    read: Callable[[Any, str], T]
    """Given JSON that fits the schema, and the model's thinking. Its `UnreadableError` asks again."""
    max_tokens: int
    accepted: dict[str, Any] | None = None
    """A looser schema for the answer, where one wrong value must not cost all the rest."""

    def parse(self, text: str, thinking: str = "") -> T:
        """Read one JSON value from `text`, after at most a <think> block and inside at most a code fence."""
        # Some chat templates put the opening tag into the prompt.
        if not begins_as_answer(text) and "</think>" in text:
            thought, _, text = text.partition("</think>")
            thinking = thought.lstrip().removeprefix("<think>")
        if fenced := _FENCE.fullmatch(text.strip()):
            text = fenced[1]
        try:
            found = json.loads(text, object_pairs_hook=_without_repeats, strict=False)
            # Python also reads NaN and half a surrogate pair, which no JSON file can hold.
            text = json.dumps(found, ensure_ascii=False, allow_nan=False)
            found = json.loads(text.encode(errors="replace"))
            fault = next(Draft202012Validator(self.accepted or self.schema).iter_errors(found), None)
        except (ValueError, RecursionError):
            raise UnreadableError("it is not one JSON object") from None
        if fault:
            raise UnreadableError(f"{fault.json_path} breaks the schema's rule `{fault.validator}`")
        return self.read(found, thinking)


def begins_as_answer(text: str) -> bool:
    return text.lstrip().startswith(("{", "```"))


def record(properties: dict[str, Any]) -> dict[str, Any]:
    """The schema of an object with just these `properties`, as strict structured output demands."""
    required = list(properties)
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def delimited(abstract: str) -> str:
    """Between tags that the abstract itself cannot close."""
    return f"<abstract>\n{_DELIMITER.sub('&lt;', abstract)}\n</abstract>"


def estimate_tokens(messages: Messages) -> int:
    """Four characters a token, and a few tokens of framing a message; each model counts differently."""
    return sum(len(message["content"]) // 4 + 4 for message in messages)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise UnreadableError("it gives a key twice")
    return dict(pairs)
