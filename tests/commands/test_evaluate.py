import json
import shutil

from jimakubox.cli import main
from jimakubox.demo import demo_recording, demo_script


def test_one_set_of_recordings_is_measured(whisper_base, steady_cpu, tmp_path, capsys):
    shutil.copy(demo_recording("ja"), tmp_path / "demo.ogg")
    row = {"audio": "demo.ogg", "text": demo_script("ja"), "lang": "ja", "seconds": 56}
    (tmp_path / "manifest.jsonl").write_text(json.dumps(row), encoding="utf-8-sig")
    assert main(["evaluate", str(tmp_path), "--engine", whisper_base, "--only", "speed"]) == 0
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines() if "lecture" in line]
    assert [row[0] for row in rows] == [
        "| Test lecture",
        "| Test lecture, Pi 5 profile (an estimate)",
    ]
    assert 0 < float(rows[0][1].split("%")[0]) < 35


def test_a_bad_manifest_line_is_named(tmp_path, capsys):
    (tmp_path / "manifest.jsonl").write_text('\n{"audio": "a.ogg"}\n')
    assert main(["evaluate", str(tmp_path)]) == 1
    assert "line 2" in capsys.readouterr().err
