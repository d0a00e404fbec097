import json
import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from jimakubox.audio.files import load_audio
from jimakubox.cli import main
from jimakubox.demo import demo_recording, demo_script
from jimakubox.evaluation.accuracy import error_rate
from tests.recordings import write_recording
from tests.sounds import silence

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def opening(tmp_path_factory):
    path = tmp_path_factory.mktemp("audio") / "opening.wav"
    return write_recording(path, load_audio(demo_recording("ja"))[:160_000])


def command(*words, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "jimakubox", *map(str, words)],
        env=os.environ | environment,
        cwd=cwd,
        capture_output=True,
        text=True,
    )


def test_the_demo_is_transcribed_without_the_network(whisper_small, capsys, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert main(["transcribe", str(demo_recording("ja"))]) == 0
    text = capsys.readouterr().out
    assert error_rate(demo_script("ja"), text, "ja") < 0.17
    assert "ではありません。\n" in text


def test_live_lines_carry_labels_and_times(whisper_base, steady_cpu, opening, capsys):
    options = ["--live", "--slowdown", "2", "--format", "jsonl", "--engine", whisper_base]
    assert main(["transcribe", str(opening), *options]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(lines) > 4
    for line in lines:
        assert list(line) == ["text", "label", "start", "end", "emitted"]
        assert line["label"] in ("valid", "invalid", "check")
        assert line["start"] <= line["end"] <= line["emitted"]


@pytest.mark.parametrize("name", ["transcribe", "align"])
def test_a_truncated_file_is_captioned_as_far_as_it_goes(
    whisper_base, opening, tmp_path, capsys, name
):
    (tmp_path / "cut.wav").write_bytes(opening.read_bytes()[:200_000])
    captions = [str(demo_recording("ja").with_suffix(".txt"))] if name == "align" else []
    assert main([name, str(tmp_path / "cut.wav"), *captions, "--engine", whisper_base]) == 1
    out, err = capsys.readouterr()
    assert len(out) > 15
    assert "cut short after 6.2 s" in err


def test_a_recording_with_no_speech_says_so(whisper_base, tmp_path, capsys):
    path = write_recording(tmp_path / "quiet.wav", silence(1))
    assert main(["transcribe", str(path), "--engine", whisper_base]) == 0
    assert capsys.readouterr() == ("", "jimakubox: No speech was heard in quiet.wav.\n")


def test_a_failed_download_is_one_line_and_leaves_nothing_half_made(opening, tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        done = command(
            "transcribe",
            opening,
            HF_ENDPOINT=f"http://127.0.0.1:{refusing.getsockname()[1]}",
            HF_HOME=str(tmp_path / "hub"),
            JIMAKUBOX_MODELS=str(tmp_path),
        )
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "Cannot download openai/whisper-small" in done.stderr
    assert not list(tmp_path.glob("whisper-small-*/"))


def test_a_wheel_holds_every_file_and_runs_outside_the_checkout(whisper_base, opening, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    files = [path for top in ("daemon", "hw", "models") for path in (ROOT / top).rglob("*.*")]
    names = {"/".join(path.relative_to(ROOT).parts[1:]) for path in files if path.suffix != ".pyc"}
    assert names <= packed
    done = command("transcribe", opening, "--engine", whisper_base, cwd=tmp_path / "site")
    assert (done.returncode, done.stderr) == (0, "")
    assert len(done.stdout) > 20
