"""Files that users hand in: a size limit, and bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from jimakubox.errors import UserError

MEGABYTE = 1_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp932", "euc_jp", "cp1252"]


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from error
    check_size(path.name, len(data), limit)
    return data


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise UserError(
            f"{name} is over the limit of {limit // MEGABYTE} MB. Split it up.",
            f"{name} は上限の {limit // MEGABYTE} MB を超えています。分割してください。",
        )


def decode(name: str, data: bytes) -> str:
    """The text of a file, every line ending in a bare line feed."""
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    # Ranked by plausibility alone, a short UTF-8 file can come out as Shift_JIS.
    match = max(matches, key=lambda m: "utf_8" in m.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise UserError(
            f"{name} is not text in a known encoding. Save it as UTF-8 text.",
            f"{name} の文字コードを判別できません。UTF-8 のテキストで保存してください。",
        )
    return "\n".join(text.replace("\ufeff", "").splitlines())
