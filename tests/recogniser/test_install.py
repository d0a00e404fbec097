import os
import subprocess
import sys

import pytest

from jimakubox_models.errors import ModelError
from jimakubox_models.whisper.install import FILES, install_whisper, whisper_folder


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("JIMAKUBOX_MODELS", str(tmp_path / "models"))
    for name in FILES:
        (tmp_path / name).write_text("damaged")
    return tmp_path


def test_damaged_files_are_named_and_leave_no_model(source):
    with pytest.raises(ModelError, match="are damaged"):
        install_whisper("whisper-base", dict, source)
    assert not whisper_folder("whisper-base").exists()


def test_a_conversion_that_is_killed_ends_alone(source, monkeypatch):
    (source / "sitecustomize.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setenv("PYTHONPATH", str(source))
    with pytest.raises(ModelError, match="want of memory"):
        install_whisper("whisper-base", dict, source)
    assert not whisper_folder("whisper-base").exists()


def test_onnx_runtime_keeps_no_identifier_to_report_with(tmp_path):
    code = "from jimakubox.recogniser.voice import VoiceDetector; VoiceDetector()"
    # A bare environment, since ONNX Runtime stays quiet of its own accord in CI.
    bare = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run([sys.executable, "-c", code], env=bare, check=True)
    assert not list(tmp_path.iterdir())
