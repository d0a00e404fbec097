"""Whatever a file holds, it is read or it is refused in one line. FUZZ=100 tries much more."""

import io
from contextlib import closing, contextmanager

import pytest

from jimakubox.align.captions import read_captions
from jimakubox.archive.backup import stage_restore, write_backup
from jimakubox.audio.files import load_audio
from jimakubox.course.materials import read_material
from jimakubox.errors import UserError
from jimakubox.outputs.iptalk_format import typed_lines
from jimakubox.outputs.zoom import meeting_url
from jimakubox.settings import FILE_NAME, load_settings
from jimakubox.store.database import open_database
from tests.course.documents import handout, pdf, slides, workbook
from tests.faults.mutations import TIMES, mutations, zip_mutations
from tests.recordings import write_recording
from tests.sounds import hum

CAPTIONS = [
    "1\n00:00:01,000 --> 00:00:02,500\n<i>行列の</i>\n\n2\n00:00:03,000 --> 00:00:04,000\n固有値\n",
    "WEBVTT\n\nNOTE x\n\na\n00:01.000 --> 00:02.000 line:0\n<v 先生><ruby>漢<rt>かん</rt>&amp;\n",
    "[10:00:01] 先生／始めます。\n>> ｶﾀｶﾅ and English\n",
]
GLOSSARIES = [
    '用語集\n用語,読み,備考\n固有値,こゆうち,"a,b"\n行列,ぎょうれつ,\n',
    "!Microsoft IME Dictionary Tool\nこゆうち\t固有値\t名詞\nめ\tメール\t短縮よみ\n",
    "Term;Reading\neigenvalue;\n",
    "# 見出し\n```\ncode\n```\n$x$ の[固有値](a)を <b>求める</b>。\n",
]
SETTINGS = (
    'lang = "ja"\ncheck_share = 0.3\nengine = "vosk:a"\n[prompter]\nrotation = 90\n'
    '[oled]\naddress = 0x3D\n[web]\nhost_names = ["a", "b"]\n'
)


@contextmanager
def read_or_refused(data):
    try:
        yield
    except UserError as error:
        assert len(str(error).splitlines()) == 1 and str(error).endswith("."), data
    except Exception as error:
        error.add_note(f"From {data[:2000]!r}")
        raise


def saved_in(texts, *encodings):
    return [text.encode(encoding) for text in texts for encoding in encodings]


def test_captions(tmp_path):
    path = tmp_path / "captions.srt"
    for data in mutations(saved_in(CAPTIONS, "utf-8", "utf-8-sig", "cp932"), 200 * TIMES):
        path.write_bytes(data)
        with read_or_refused(data):
            assert all(cue.text.strip().encode() for cue in read_captions(path))


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_glossaries_and_notes(name):
    for data in mutations(saved_in(GLOSSARIES, "utf-8", "utf-8-sig", "utf-16"), 150 * TIMES):
        with read_or_refused(data):
            material = read_material(name, data)
            assert material.text.encode() or all(entry.text.encode() for entry in material.entries)


@pytest.mark.parametrize(
    ("name", "damaged"),
    [
        ("a.pdf", lambda n: mutations([pdf(["固有値を求める"], ["行列"])], n)),
        ("a.pptx", lambda n: zip_mutations(slides("固有値", notes="行列"), n, "lides/")),
        ("a.docx", lambda n: zip_mutations(handout(["固有", "値"], "行列"), n, "document")),
        ("a.xlsx", lambda n: zip_mutations(workbook([["用語", "読み"], ["行列", 1.5]]), n)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_documents(name, damaged):
    for data in damaged(40 * TIMES):
        with read_or_refused(data):
            material = read_material(name, data)
            assert material.text.encode() or material.entries


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.ogg"])
def test_recordings(tmp_path, name):
    # Otherwise an Ogg file has a random serial number.
    path = write_recording(tmp_path / name, hum(0.02), rate=48_000, fflags="bitexact")
    for data in mutations([path.read_bytes()], 30 * TIMES):
        path.write_bytes(data)
        with read_or_refused(data):
            assert (abs(load_audio(path)) < float("inf")).all()


def test_settings_are_never_refused(tmp_path):
    for data in mutations([SETTINGS.encode()], 150 * TIMES):
        (tmp_path / FILE_NAME).write_bytes(data)
        settings = load_settings(tmp_path, boot=tmp_path)
        assert 0 <= settings.check_share <= 1 and settings.prompter.rotation % 90 == 0, data
        assert all(problem.encode() for problem in settings.problems), data


def test_backups_change_nothing_in_use(tmp_path):
    state, path = tmp_path / "state", tmp_path / "backup.zip"
    with closing(open_database(state)):
        write_backup(state, backup := io.BytesIO())
    before = {file: file.read_bytes() for file in state.iterdir()}
    for data in zip_mutations(backup.getvalue(), 40 * TIMES):
        path.write_bytes(data)
        with read_or_refused(data):
            stage_restore(path, state)
    assert {file: file.read_bytes() for file in state.iterdir() if file.is_file()} == before


def test_iptalk_datagrams_give_plain_lines():
    typed = ["表ソ`1フト$改行$", "$clear$`rるび`s", "$null$", "<エラー>行数違い!"]
    for data in mutations(saved_in(typed, "cp932"), 500 * TIMES):
        for line in typed_lines([data]):
            assert line.encode() and "`" not in line and "$改行$" not in line, data


def test_a_pasted_address_is_zooms_or_is_refused():
    """Only parsed: nothing is sent."""
    for data in mutations([b"https://a.zoom.us:443/closedcaption?id=1&s=%2B#x"], 500 * TIMES):
        with read_or_refused(data):
            url = meeting_url(data.decode(errors="replace"))
            assert f".{url.raw_host}".lower().endswith(".zoom.us") and url.scheme == "https"
