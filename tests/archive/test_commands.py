import json
import zipfile

import pytest

from jimakubox.archive.backup import finish_restore, stage_restore
from jimakubox.archive.opening import opened
from jimakubox.archive.transcripts import NOTICES
from jimakubox.cli import main
from jimakubox.state_lock import sole_use
from tests.archive.stored import store_lecture


@pytest.fixture
def box(tmp_path, capsys):
    """Runs a command on a box with one course and one lecture. Gives its output, or its error."""

    def run(*words, state="box", fails=False):
        assert main([*map(str, words), "--state-dir", str(tmp_path / state)]) == fails
        out, err = capsys.readouterr()
        assert not fails or err.count("\n") == 1
        return err if fails else out

    run("course", "create", "線形代数", "--keep-days", "forever")
    with opened(tmp_path / "box") as db:
        store_lecture(db, "子有地は|-えー|<b>&です。", course_id=1)
    return run


def test_materials_and_terms(box, tmp_path):
    (glossary := tmp_path / "用語.csv").write_bytes(
        "用語,読み\n帰無仮説,きむかせつ".encode("cp932")
    )
    (notes := tmp_path / "notes.txt").write_text("エルミート行列の話", encoding="utf-8")
    assert "missing.pdf" in box("course", "add", "線形代数", glossary, "missing.pdf", fails=True)
    assert box("course", "materials", "線形代数") == ""
    box("course", "add", "線形代数", glossary, notes)
    assert "帰無仮説\tきむかせつ\tglossary" in box("course", "terms", "線形代数")
    assert "エルミート行列\tエルミートギョウレツ\tmaterial" in box("course", "terms", "線形代数")

    box("course", "remove-term", "線形代数", "帰無仮説")
    box("course", "add", "線形代数", glossary)
    box("course", "remove", "線形代数", "notes.txt")
    assert box("course", "terms", "線形代数") == ""
    box("course", "add-term", "線形代数", "帰無仮説", "きむかせつ")
    assert "帰無仮説\tきむかせつ\ttyped" in box("course", "terms", "線形代数")
    assert "no course called" in box("course", "terms", "解析", fails=True)


def test_search_correct_and_unlearn(box):
    place, *_, text = box("search", "固有値").strip().split("\t")
    assert text == "«子有地は»<b>&です。"
    box("course", "correct", place, "固有値は")
    assert json.loads(box("search", "固有値", "--format", "jsonl"))["match"] == "text"
    assert box("course", "terms", "線形代数", "--learned").endswith("\t子有地\n")
    box("course", "remove-term", "線形代数", "固有値")
    assert "固有値" not in box("course", "terms", "線形代数")


def test_exports(box):
    assert box("export") == f"{NOTICES['ja']}\n\n子有地は<b>&です。\n"
    assert box("export", "1", "--no-notice") == "子有地は<b>&です。\n"
    assert box("export", "--format", "srt").startswith("1\n00:00:00,000 --> 00:00:03,000\n子有地は")
    assert box("export", "--format", "vtt").startswith(f"WEBVTT\n\nNOTE {NOTICES['ja']}\n\n00:")
    page = box("export", "--format", "html")
    assert "子有地は&lt;b&gt;&amp;です。" in page and NOTICES["ja"] in page
    labels = [json.loads(line)["label"] for line in box("export", "--format", "jsonl").splitlines()]
    assert labels == ["valid", "invalid", "valid"]
    assert "no lecture 9" in box("export", "9", fails=True)


def test_a_course_with_lectures_is_not_deleted_by_accident(box):
    assert "--yes" in box("course", "delete", "線形代数", fails=True)
    box("course", "delete", "線形代数", "--yes")
    assert box("course", "list") == box("export", "--list") == ""


def test_backup_and_restore(box, tmp_path):
    (tmp_path / "box" / "triage").mkdir()
    (tmp_path / "box" / "triage" / "model").write_text("retrained")
    box("backup", backup := tmp_path / "b.zip")
    assert backup.stat().st_mode & 0o077 == 0
    assert "there already" in box("backup", backup, fails=True)
    box("restore", backup, state="new")
    assert box("export", state="new") == box("export")
    assert (tmp_path / "new" / "triage" / "model").read_text() == "retrained"

    box("course", "create", "後から", "--keep-days", "30")
    assert "--replace" in box("restore", backup, fails=True)
    with sole_use(tmp_path / "box"):
        assert "running" in box("restore", backup, "--replace", fails=True)
    box("restore", backup, "--replace")
    assert "後から" not in box("course", "list")


def test_a_bad_backup_changes_nothing(box, tmp_path):
    box("backup", good := tmp_path / "good.zip")
    (cut := tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-99])
    with zipfile.ZipFile(junk := tmp_path / "junk.zip", "w") as file:
        file.writestr("jimakubox.sqlite3", "not a database" * 99)
    for bad in (cut, junk):
        assert "Nothing was changed" in box("restore", bad, "--replace", fails=True)
    assert "No such file" in box("restore", tmp_path / "none.zip", "--replace", fails=True)
    assert "子有地" in box("export")


def test_a_restore_cut_short_is_finished_by_the_next_start(box, tmp_path):
    box("backup", backup := tmp_path / "b.zip")
    box("course", "delete-lecture", "1")
    stage_restore(backup, tmp_path / "box")
    assert box("export", "--list") == ""
    finish_restore(tmp_path / "box")
    assert "子有地" in box("export")


def test_a_mistyped_folder_is_not_taken_for_an_empty_box_or_a_file(box, tmp_path):
    for words in (["course", "list"], ["search", "固有値"], ["export", "--list"]):
        assert "--state-dir" in box(*words, state="typo", fails=True)
    assert "no folder" in box("backup", tmp_path / "usb", fails=True)
    assert "No such file" in box("restore", tmp_path / "usb", fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["box"]


def test_nothing_is_erased_as_a_side_effect_without_yes(box):
    box("course", "create", "残さない", "--keep-days", "0")
    box("course", "add-term", "残さない", "帰無仮説")
    box("course", "change", "線形代数", "--keep-sound")
    before = box("course", "list")
    for words in (
        ["change", "線形代数", "--keep-days", "18"],
        ["change", "線形代数", "--no-keep-sound"],
        ["claim", "残さない", "1"],
        ["delete", "残さない"],
    ):
        assert "--yes" in box("course", *words, fails=True)
    assert box("course", "list") == before and "線形代数" in box("export", "--list")
    box("course", "change", "線形代数", "--keep-days", "18", "--yes")
    assert "kept 18 days" in box("course", "list")


def test_an_offices_lock_file_and_full_width_digits_are_no_obstacle(box, tmp_path):
    (tmp_path / "notes.txt").write_text("エルミート行列の話", encoding="utf-8")
    (tmp_path / "~$slides.pptx").write_bytes(bytes(165))
    box("course", "add", "線形代数", tmp_path / "~$slides.pptx", tmp_path / "notes.txt")
    assert box("course", "materials", "線形代数").startswith("notes.txt")
    box("course", "correct", "１：２", "固有値は")
    assert "固有値は" in box("export")
