"""Reading what a page sends. Whatever is not as expected is refused with a `UserError`."""

import json
import unicodedata
from collections.abc import Iterable
from typing import Any, Self, TypeVar

from aiohttp import web

from jimakubox.errors import UserError

LARGEST_INTEGER = 2**53

Choice = TypeVar("Choice", bound=str)


class Message:
    def __init__(self, data: str | bytes) -> None:
        try:
            fields = json.loads(data)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise misunderstood("That is not a JSON object.")
        self.fields: dict[str, Any] = fields

    @classmethod
    async def of(cls, request: web.Request) -> Self:
        return cls(await request.read())

    def text(self, name: str, longest: int, default: str | None = None) -> str:
        """One line of text, with no control characters and none that cannot be stored."""
        value = self.fields.get(name, default)
        if not isinstance(value, str):
            raise _bad(name, "text")
        if len(value) > longest:
            raise UserError(
                f'"{name}" is longer than {longest} characters. Shorten it.',
                f"長すぎます。{longest}文字以内にしてください。",
            )
        return printable(value)

    def choice(self, name: str, choices: Iterable[Choice]) -> Choice:
        for choice in (choices := list(choices)):
            if choice == self.fields.get(name):
                return choice
        raise _bad(name, f"one of {', '.join(choices)}")

    def flag(self, name: str) -> bool:
        if not isinstance(value := self.fields.get(name), bool):
            raise _bad(name, "true or false")
        return value

    def number(self, name: str) -> int:
        if not _is_count(value := self.fields.get(name)):
            raise _bad(name, "a whole number")
        return int(value or 0)

    def number_or_none(self, name: str) -> int | None:
        return None if self.fields.get(name) is None else self.number(name)

    def table(self, name: str) -> dict[str, Any]:
        if not isinstance(value := self.fields.get(name), dict):
            raise _bad(name, "an object")
        return value

    def pairs(self, name: str) -> dict[int, int]:
        value = self.fields.get(name)
        if not isinstance(value, list) or not all(
            isinstance(pair, list) and len(pair) == 2 and all(map(_is_count, pair))
            for pair in value
        ):
            raise _bad(name, "a list of pairs of whole numbers")
        return dict(value)


def whole_number(text: str | None, name: str) -> int:
    """A number from a path or a query."""
    if text is None or not (text.isascii() and text.isdigit() and len(text) < 16):
        raise _bad(name, "a whole number")
    return int(text)


def misunderstood(detail: str) -> UserError:
    """The box's own pages send no such thing, so the detail is for a programmer."""
    return UserError(
        f"{detail} Reload the page.", "送られた内容を読めません。ページを再読み込みしてください。"
    )


def printable(text: str) -> str:
    return "".join(map(_printable, text))


def encode(message: object) -> str:
    return json.dumps(message, ensure_ascii=False, separators=(",", ":"))


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < LARGEST_INTEGER


def _printable(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp"):
        return " " if character.isspace() else ""
    # These turn the text after them round, on a student's screen too.
    return "" if character in "\u202a\u202b\u202d\u202e\u2066\u2067\u2068" else character


def _bad(name: str, wanted: str) -> UserError:
    return misunderstood(f'"{name}" must be {wanted}.')
