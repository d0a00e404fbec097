"""Reading TOML as people type it. A line that cannot be read costs that line alone."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from jimakubox.errors import UserError

MAX_BYTES = 100_000
MOST_BAD_LINES = 50
# What a word processor, or an IME that was left on, makes of a quotation mark.
QUOTES = str.maketrans("“”‘’", "\"\"''")


def read_table(path: Path) -> tuple[dict[str, Any], list[str]]:
    """The table, and what was wrong with each line that was left out."""
    lines = _read_text(path).split("\n")
    problems: list[str] = []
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
                problems.append(
                    f"line {number} was passed over ({place[1]}). Give each key and heading once,"
                    ' as in key = "text", key = true or [heading].'
                )
    raise UserError("it cannot be read as TOML. Close any open bracket or quote, or replace it.")


def _read_text(path: Path) -> str:
    # Here, since the prompter's child loads the settings' classes but never reads the file.
    from jimakubox.text_files import decode

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise UserError(f"it cannot be read ({error.strerror}). Make it readable.") from error
    if len(data) > MAX_BYTES:
        raise UserError(f"it is larger than {MAX_BYTES // 1000} kB. Replace it.")
    return decode("it", data)
