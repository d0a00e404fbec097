import io
import zipfile
from itertools import permutations

import pytest

from jimakubox.course import materials
from jimakubox.course.glossary import Entry
from jimakubox.course.materials import read_material, terms_of
from jimakubox.course.terms import extract_terms
from jimakubox.errors import UserError
from jimakubox.language import get_language
from tests.course.documents import handout, pdf, slides, workbook

ENTRIES = (Entry("固有値", "こゆうち"), Entry("エルミート行列", "えるみーとぎょうれつ"))
ROWS = "固有値,こゆうち\nエルミート行列,えるみーとぎょうれつ\n"
IME_ROWS = "こゆうち\t固有値\t名詞\nえるみーとぎょうれつ\tエルミート行列\t名詞*\n"
GLOSSARIES = {
    "headed.csv": "用語,読み\n" + ROWS,
    "bare.csv": ROWS,
    "crlf-blank.csv": ("用語,読み\n\n,\n" + ROWS + ",\n").replace("\n", "\r\n"),
    "semicolons.csv": ("Term,Reading\n" + ROWS).replace(",", ";"),
    "titled.csv": "線形代数 用語集,\n2027年度\n\n用語,読み（ひらがな）\n" + ROWS,
    "titled-bare.csv": "線形代数 用語集,\n" + ROWS,
    "half-width.csv": "用語,読み\n" + ROWS.replace("エルミート", "ｴﾙﾐｰﾄ"),
    "numbered.tsv": "#\tよみ\t意味\t単語\n1\tこゆうち\t倍率\t固有値\n"
    "2\tえるみーとぎょうれつ\t\tエルミート行列",
    "ms-ime.txt": "!Microsoft IME Dictionary Tool\n!Format:WORDLIST\n\n" + IME_ROWS,
    "atok.txt": "!!ATOK_TANGO_TEXT_HEADER_1\n" + IME_ROWS + "にこ\t(^o^)\t顔文字*\n",
    "google.txt": "# 辞書\n" + IME_ROWS,
    "commas.txt": ROWS,
    "pasted.csv": ROWS.replace("固有値", "<b>固有値</b>&nbsp;").replace("行列", "**行列**"),
    "glossed.csv": "用語,読み,分類\n固有値（こゆうち）,,記号\n"
    "エルミート行列 (Hermitian matrix),えるみーとぎょうれつ,行列\n",
}


def spellings(name, data, lang="ja"):
    return {term.text for term in terms_of(get_language(lang), read_material(name, data))}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("name", GLOSSARIES)
def test_glossaries_as_offices_save_them(name, encoding):
    assert read_material(name, GLOSSARIES[name].encode(encoding)).entries == ENTRIES


@pytest.mark.parametrize("comments", [("", "", ""), ("第3回の倍率", "自己随伴", "笑顔")])
def test_an_ime_export_with_its_columns_in_any_order(comments):
    columns = [
        [*(entry.reading for entry in ENTRIES), "にこ"],
        [*(entry.text for entry in ENTRIES), "(^o^)"],
        ["名詞", "固有名詞", "顔文字"],
        comments,
    ]
    for order in permutations(columns):
        text = "\n".join(map("\t".join, zip(*order, strict=True)))
        assert read_material("a.txt", text.encode()).entries == ENTRIES


def test_brackets_that_are_part_of_a_term_stay():
    entries = read_material("a.csv", "用語\n酸化鉄(III)\nO(n)".encode()).entries
    assert entries == (Entry("酸化鉄(III)"), Entry("O(n)"))


def test_a_workbook_with_a_title_and_a_sheet_of_notes():
    table = [["用語集"], [], [None, "用語", "読み"], *([None, e.text, e.reading] for e in ENTRIES)]
    assert read_material("a.xlsx", workbook([["作成 教務課"]], table)).entries == ENTRIES


def test_a_short_utf8_file_is_not_taken_for_shift_jis():
    assert read_material("a.csv", "Schrödinger\nFeë Rânî".encode()).entries[0].text == "Schrödinger"


def test_a_typing_shortcut_is_no_reading():
    assert read_material("a.txt", "えるみ\tエルミート行列\t短縮よみ".encode()).entries == (
        Entry("エルミート行列"),
    )


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.pptx", lambda: slides("固有値とは\vエルミート行列", notes="対角化を説明する")),
        ("a.docx", lambda: handout(["固有", "値とエルミート行列"], cell="対角化")),
        ("a.pdf", lambda: pdf(["固有値", "エルミート行列"], ["あ" * 35 + "、対角", "化です。"])),
        ("a.md", lambda: "# 固有値\n**ｴﾙﾐｰﾄ行列**の対角化\n```\n疑似命令\n```".encode("cp932")),
    ],
)
def test_slides_and_handouts(name, make):
    found = spellings(name, make())
    assert found >= {"固有値", "エルミート行列", "対角化"}
    assert not found & {"エル", "ミート", "疑似命令", "説明", "固有値エルミート行列"}


def test_lists_are_parted_and_names_are_not():
    text = "熱容量・自由度とルンゲ・クッタ法をOpenMPとpythonで。"
    found = {term.text for term in extract_terms(get_language("ja"), text)}
    assert found >= {"熱容量", "自由度", "ルンゲ・クッタ法", "OpenMP"}
    assert "python" not in found


def test_english_terms():
    text = (
        "Eigenvalues matter. We find eigenvalues by principal component analysis, "
        "and then teach principal component analysis to Ada Lovelace."
    )
    found = spellings("a.txt", text.encode(), "en")
    assert found >= {"eigenvalues", "principal component analysis", "Ada Lovelace"}
    assert not found & {"Eigenvalues", "find", "find eigenvalues"}


def zipped(name, size):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr(name, b" " * size)
    return out.getvalue()


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
OLE = bytes.fromhex("d0cf11e0a1b11ae1")


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("scan.pdf", lambda: pdf([], []), "no text.*OCR"),
        ("locked.pdf", lambda: pdf(["秘密"], trailer=LOCK), "encrypted"),
        ("locked.docx", lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("old.pptx", lambda: OLE, "old Office format"),
        ("cut.pdf", lambda: pdf(["固有値"])[:60], "damaged"),
        ("cut.xlsx", lambda: workbook([["用語"]])[:900], "damaged"),
        ("other.xlsx", lambda: slides("固有値"), "damaged"),
        ("long.pdf", lambda: pdf(*[[]] * 2001), "2,000 pages"),
        (
            "bomb.docx",
            lambda: zipped("word/document.xml", materials.MAX_TEXT_BYTES + 1),
            "unpacked",
        ),
        ("long.csv", lambda: b"term\n" * 20_001, "20,000 rows"),
        ("quote.csv", lambda: ('"' + ROWS * 2).encode(), "quotation mark"),
        ("numbers.csv", lambda: b"1,2\n3,4\n", "lists no terms"),
        ("empty.txt", lambda: b"", "empty"),
        ("slides.key", lambda: b"x", "Save it as pdf"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(name, make, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read_material(name, make())
