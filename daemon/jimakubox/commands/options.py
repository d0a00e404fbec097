"""Options that several commands share."""

import argparse
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

from jimakubox.recogniser.registry import DEFAULT_ENGINE, ENGINES

Number = TypeVar("Number", int, float)


def add_language(parser: argparse.ArgumentParser, default: str | None = "ja") -> None:
    parser.add_argument("--lang", choices=["ja", "en"], default=default, help="spoken language")


def add_engine(parser: argparse.ArgumentParser, default: str | None = DEFAULT_ENGINE) -> None:
    parser.add_argument(
        "--engine", default=default, metavar="NAME", help=f"one of {', '.join(ENGINES)}"
    )


def add_threads(parser: argparse.ArgumentParser, default: int | None = 1) -> None:
    parser.add_argument(
        "--threads", type=between(1, 64), default=default, metavar="N", help="recogniser threads"
    )


def add_state_dir(parser: argparse.ArgumentParser) -> None:
    default = os.environ.get("STATE_DIRECTORY") or platformdirs.user_state_path("jimakubox")
    parser.add_argument(
        "--state-dir",
        type=Path,
        default=Path(default),
        metavar="DIR",
        help="where lectures, courses and pairings are kept (default: %(default)s)",
    )


def between(low: Number, high: Number) -> Callable[[str], Number]:
    """An argparse type for a number of the same kind as the bounds."""

    def number(text: str) -> Number:
        with suppress(ValueError):
            if low <= (value := type(low)(text)) <= high:
                return value
        raise argparse.ArgumentTypeError(f"give a number from {low} to {high}")

    return number


def lecture_number(text: str) -> int:
    try:
        return between(1, 10**15)(text)
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError("give a number from `jimakubox export --list`") from None
