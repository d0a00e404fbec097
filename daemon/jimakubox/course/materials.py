"""Reading a course's files: slides and handouts as text, glossaries as entries."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

from jimakubox.course.glossary import MAX_COLUMNS, Entry, entries_of_sheets, is_word_list, rows_of
from jimakubox.course.terms import Origin, Term, combine, extract_terms
from jimakubox.errors import UserError
from jimakubox.language import Language
from jimakubox.text_files import MEGABYTE, check_size, decode, read_bytes

MAX_FILE_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
# Pictures make up most of a large file and are never unpacked. This bounds the rest.
MAX_TEXT_BYTES = 50 * MEGABYTE
MAX_PLAIN_BYTES = 10 * MEGABYTE
MAX_CHARACTERS = 2_000_000
MAX_PAGES = 2_000
MAX_ROWS = 20_000

# Office wraps a password-protected file, like its pre-2007 formats, in a compound document.
_COMPOUND_DOCUMENT = bytes.fromhex("d0cf11e0a1b11ae1")
_OFFICE_TEXT = re.compile(
    r"word/(document\d*|footnotes|endnotes)\.xml"
    r"|ppt/(slides/slide|notesSlides/notesSlide|diagrams/data)\d+\.xml"
)
_STANDS_FOR = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\n", "noBreakHyphen": "-"}
_MARKDOWN_NOISE = re.compile(
    r"^```.*?^```|\$\$[^$]*\$\$|\$[^$\n]*\$|`[^`\n]*`|\]\([^()\n]*\)|<[^<>\n]*>|https?://\S+",
    re.MULTILINE | re.DOTALL,
)
# Japanese is set with no spaces, so a PDF's line may end inside a word.
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{29}[ぁ-ヿ一-鿿])\n(?=[ぁ-ヿ一-鿿])|\ufffe\n?|\x02")


@dataclass(frozen=True, slots=True)
class Material:
    name: str
    text: str = ""
    entries: tuple[Entry, ...] = ()


def load_material(path: Path) -> Material:
    return read_material(path.name, read_bytes(path, MAX_FILE_BYTES))


def read_material(name: str, data: bytes) -> Material:
    reader = _READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise UserError(
            f"{name} is not a kind of file that can be read. Save it as {FORMATS}.",
            f"{name} は読めない形式です。{FORMATS} のどれかで保存してください。",
        )
    check_size(name, len(data), MAX_FILE_BYTES)
    if not data:
        raise UserError(
            f"{name} is empty. Check that it was saved or copied in full.",
            f"{name} は空です。最後まで保存・コピーできているか確かめてください。",
        )
    material = reader(name, data)
    _check_count(name, len(material.text), MAX_CHARACTERS, "characters")
    if not material.entries and not any(map(str.isalpha, material.text)):
        raise UserError(
            f"{name} has no text. If it is a scan or all pictures, run it through OCR "
            "or add the file that it was made from.",
            f"{name} には文字がありません。スキャンや画像だけの資料なら、"
            "OCR をかけるか、元のファイルを追加してください。",
        )
    return material


def terms_of(language: Language, material: Material) -> list[Term]:
    listed = [Term(entry.text, entry.reading, 1, Origin.GLOSSARY) for entry in material.entries]
    return combine([*listed, *extract_terms(language, material.text)])


def _check_count(name: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        unit = {"characters": "文字", "rows": "行", "pages": "ページ"}[what]
        raise UserError(
            f"{name} has more than {limit:,} {what}. Split it up.",
            f"{name} は上限の {limit:,} {unit}を超えています。分割してください。",
        )


def _prose(name: str, text: str) -> Material:
    # NFKC also mends the Kangxi radicals that some PDFs give in place of kanji.
    text = unicodedata.normalize("NFKC", text)
    return Material(name, re.sub("[\u00ad\u200b-\u200f\u2060]", "", text))


def _plain(name: str, data: bytes) -> Material:
    check_size(name, len(data), MAX_PLAIN_BYTES)
    text = decode(name, data)
    if is_word_list(text):
        return _glossary(name, text)
    return _prose(name, _MARKDOWN_NOISE.sub("\n", text))


def _delimited(name: str, data: bytes) -> Material:
    check_size(name, len(data), MAX_PLAIN_BYTES)
    return _glossary(name, decode(name, data))


def _glossary(name: str, text: str) -> Material:
    _check_count(name, text.count("\n") + 1, MAX_ROWS, "rows")
    return _tables(name, [rows_of(name, text)])


def _tables(name: str, sheets: list[list[list[str]]]) -> Material:
    if not (entries := entries_of_sheets(sheets)):
        raise UserError(
            f"{name} lists no terms. Put them in a column headed 用語 or Term.",
            f"{name} に用語が見つかりません。見出しが「用語」の列に入れてください。",
        )
    return Material(name, entries=entries)


def _pdf(name: str, data: bytes) -> Material:
    import pypdfium2

    pages: list[str] = []
    characters = 0
    try:
        with pypdfium2.PdfDocument(data) as document:
            _check_count(name, len(document), MAX_PAGES, "pages")
            for page in document:
                pages.append(page.get_textpage().get_text_range().replace("\r", ""))
                page.close()
                characters += len(pages[-1])
                _check_count(name, characters, MAX_CHARACTERS, "characters")
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise _encrypted(name) from error
        raise _damaged(name) from error
    return _prose(name, _WRAPPED_LINE.sub("", "\n\n".join(pages)))


def _office_document(name: str, data: bytes) -> Material:
    with _office_package(name, data) as package:
        parts = filter(_OFFICE_TEXT.fullmatch, package.namelist())
        runs = (text for part in parts for text in _runs(package, part))
        return _prose(name, "".join(filter(None, runs)))


def _runs(package: zipfile.ZipFile, part: str) -> Iterator[str]:
    """Word and PowerPoint both keep text in `t` within `p`: in tables and text boxes too."""
    skipping = 0
    with package.open(part) as file:
        for event, element in ElementTree.iterparse(file, events=("start", "end")):
            tag = element.tag.rpartition("}")[2]
            # Furigana, the second copy of a text box, formulae and slide numbers.
            if tag in ("rt", "Fallback", "oMath", "fld"):
                skipping += 1 if event == "start" else -1
            elif event == "end" and not skipping:
                yield (element.text or "") if tag == "t" else _STANDS_FOR.get(tag, "")
            if event == "end":
                element.clear()


def _workbook(name: str, data: bytes) -> Material:
    import openpyxl

    sheets = []
    count = 0
    with _office_package(name, data):
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            if sheet.sheet_state != "visible":
                continue
            # The size that a sheet states for itself is often wrong.
            sheet.reset_dimensions()
            rows = []
            for row in sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True):
                if any(row):
                    rows.append(["" if cell is None else str(cell) for cell in row])
                    count += 1
                    _check_count(name, count, MAX_ROWS, "rows")
            sheets.append(rows)
    return _tables(name, sheets)


@contextmanager
def _office_package(name: str, data: bytes) -> Iterator[zipfile.ZipFile]:
    if data.startswith(_COMPOUND_DOCUMENT):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise _encrypted(name)
        raise UserError(
            f"{name} is in an old Office format. Save it as docx, pptx or xlsx.",
            f"{name} は古い Office 形式です。docx・pptx・xlsx で保存し直してください。",
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            members = package.infolist()
            if any(member.flag_bits & 1 for member in members):
                raise _encrypted(name)
            check_size(f"{name}, unpacked,", sum(m.file_size for m in members), MAX_UNPACKED_BYTES)
            text_bytes = sum(m.file_size for m in members if m.filename.endswith((".xml", ".rels")))
            check_size(f"The text of {name}, unpacked,", text_bytes, MAX_TEXT_BYTES)
            yield package
    except (zipfile.BadZipFile, zlib.error, ParseError, *_MALFORMED) as error:
        raise _damaged(name) from error


def _encrypted(name: str) -> UserError:
    return UserError(
        f"{name} is encrypted. Save a copy without the password and add that.",
        f"{name} は暗号化されています。パスワードを外したコピーを追加してください。",
    )


def _damaged(name: str) -> UserError:
    return UserError(
        f"{name} is damaged, or is not what its name says. Open it and save it again.",
        f"{name} は壊れているか、拡張子と中身が違います。開いて保存し直してください。",
    )


# What zipfile and openpyxl raise on parts that are missing or make no sense.
_MALFORMED = (LookupError, ValueError, TypeError, OSError, EOFError, SyntaxError, RuntimeError)
_READERS: dict[str, Callable[[str, bytes], Material]] = {
    ".pdf": _pdf,
    ".pptx": _office_document,
    ".docx": _office_document,
    ".md": _plain,
    ".txt": _plain,
    ".csv": _delimited,
    ".tsv": _delimited,
    ".xlsx": _workbook,
}
SUFFIXES = tuple(_READERS)
FORMATS = ", ".join(suffix[1:] for suffix in SUFFIXES)
