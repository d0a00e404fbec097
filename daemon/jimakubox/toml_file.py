"""Reading TOML as people type it. A line that cannot be read costs that line alone."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jimakubox.errors import UserError
from jimakubox.wording import Wording

MAX_BYTES = 100_000
MOST_BAD_LINES = 50
# What a word processor, or an IME that was left on, makes of a quotation mark.
QUOTES = str.maketrans("“”‘’", "\"\"''")


@dataclass(frozen=True, slots=True)
class Mistake:
    # The headings and keys, as typed, that were lost with it.
    names: tuple[str, ...]
    wording: Wording


def read_table(path: Path) -> tuple[dict[str, Any], list[Mistake]]:
    """The table, and what was wrong with each line that was left out."""
    lines = _read_text(path).split("\n")
    problems: list[Mistake] = []
    for _ in range(MOST_BAD_LINES):
        try:
            return tomllib.loads("\n".join([*lines, ""])), problems
        except RecursionError:
            break
        except ValueError as error:
            if not (place := re.search(r"(.*) \(at line (\d+)", str(error))):
                break
            number = int(place[2])
            line = lines[number - 1]
            lines[number - 1] = unicodedata.normalize("NFKC", line).translate(QUOTES)
            if lines[number - 1] == line:
                lines[number - 1] = ""
                problems.append(_passed_over(lines[: number - 1], line, place[1]))
    raise UserError(
        "it cannot be read as TOML. Close any open bracket or quote, or replace it.",
        "TOML として読めません。括弧や引用符の閉じ忘れを直してください。",
    )


def unquoted(text: str) -> object:
    """The number or truth value that was put in quotes, or else the text as it is."""
    bare = unicodedata.normalize("NFKC", text).strip().lower()
    if re.fullmatch(r"true|false|0x[0-9a-f]{1,4}|(0|[1-9][0-9]{0,5})(\.[0-9]+)?", bare):
        return tomllib.loads(f"value = {bare}")["value"]
    return text


def _passed_over(above: list[str], line: str, cause: str) -> Mistake:
    number = len(above) + 1
    heading = next((x for x in reversed([*above, line]) if x.lstrip().startswith("[")), "")
    names = (name for x in (heading, line) for name in re.findall(r"\w+", re.split("[=#]", x)[0]))
    return Mistake(
        tuple(names),
        Wording(
            f"{number}行目を読み飛ばしました。"
            'key = "文字"、key = true、[見出し] の形で、どれも1回だけ書いてください。',
            f"line {number} was passed over ({cause}). Give each key and heading once,"
            ' as in key = "text", key = true or [heading].',
        ),
    )


def _read_text(path: Path) -> str:
    # Here, since the prompter's child loads the settings' classes but never reads the file.
    from jimakubox.text_files import decode

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise UserError(
            f"it cannot be read ({error.strerror}). Make it readable.",
            f"読めません（{error.strerror}）。権限を確かめてください。",
        ) from error
    if len(data) > MAX_BYTES:
        raise UserError(
            f"it is larger than {MAX_BYTES // 1000} kB. Replace it.",
            f"上限の {MAX_BYTES // 1000} kB を超えています。作り直してください。",
        )
    return decode(path.name, data)
