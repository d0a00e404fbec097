import subprocess

import pytest

from jimakubox.recogniser.registry import verify_engine
from jimakubox_models.checksums import LIST, seal, verify
from jimakubox_models.errors import ModelError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "am").mkdir()
    (tmp_path / "am/final  model").write_bytes(b"weights")
    seal(tmp_path)
    return tmp_path


def test_whole_models_pass_here_and_with_sha256sum(folder, whisper_base):
    verify(folder)
    verify_engine(whisper_base, "ja")
    assert subprocess.run(["sha256sum", "--quiet", "-c", LIST], cwd=folder).returncode == 0


@pytest.mark.parametrize("name", ["am/final  model", LIST])
@pytest.mark.parametrize("content", [b"weighty", b"\xff\0", b"0  \0"])
def test_a_changed_file_or_list_is_damage(folder, name, content):
    (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match="damaged"):
        verify(folder)


def test_a_missing_file_is_damage(folder):
    (folder / "am/final  model").unlink()
    with pytest.raises(ModelError, match="missing"):
        verify(folder)
