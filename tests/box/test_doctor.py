import re
from contextlib import closing

import pytest

from jimakubox.box import device_checks, doctor
from jimakubox.box.devices import Devices
from jimakubox.box.findings import Verdict
from jimakubox.cli import main
from jimakubox.settings import Settings
from jimakubox.state_lock import sole_use
from jimakubox.store import database
from jimakubox_hw.button import Button
from jimakubox_hw.fakes import FileFramebuffer, HandSwitch, OledChip
from jimakubox_hw.oled import Oled
from jimakubox_models.home import models_dir
from tests.alsa import RATE, device_config, stereo
from tests.listener.tones import speak

SETTINGS = """
[microphone]
name = "testmic"
[web]
listen = "127.0.0.1"
port = 0
[oled]
driver = "none"
[button]
gpio = 0
[prompter]
device = ""
"""


@pytest.fixture
def examine(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("JIMAKUBOX_MODELS", str(models_dir()))
    monkeypatch.setenv("HOME", str(tmp_path))

    def examine(*options, more=""):
        (tmp_path / "jimakubox.toml").write_text(SETTINGS + more)
        status = main(["doctor", "--state-dir", str(tmp_path), *options])
        lines = re.findall(r"(?m)^(\w+) +(\w+) +(.*(?:\n  .*)?)", capsys.readouterr().out)
        assert status == any(verdict == "FAIL" for verdict, _, _ in lines)
        return {name: f"{verdict} {text}" for verdict, name, text in lines}

    return examine


def plug_in(home, level):
    sound = speak([5] * 150, RATE, level)
    (home / "sound").write_bytes(stereo(sound, sound).tobytes())
    (home / ".asoundrc").write_text(device_config(home / "sound"))


def test_a_working_microphone_and_model_are_really_tried(whisper_base, examine, tmp_path):
    plug_in(tmp_path, 0.2)
    found = examine("--engine", whisper_base)
    assert found["microphone"] == "ok testmic"
    assert int(re.search(r"whisper-base on the demo: (\d+)% errors", found["recogniser"])[1]) < 50
    assert found["settings"].startswith("ok")


def test_each_failure_comes_with_its_remedy(examine, tmp_path):
    plug_in(tmp_path, 3.0)
    with closing(database.open_database(tmp_path)):
        pass
    with (tmp_path / database.FILE_NAME).open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)
    found = examine("--engine", f"vosk:{tmp_path}", more="flip_vertcal = true")
    assert re.match(r'FAIL .*Did you mean "flip_vertical"', found["settings"])
    assert re.match(r"(?s)FAIL .*too loud.*Turn the receiver down", found["microphone"])
    assert re.match(r"(?s)FAIL .*restore", found["database"])
    assert re.match(r"FAIL .*Give the whole folder", found["recogniser"])


def test_a_running_daemon_is_left_in_peace(examine, tmp_path):
    with sole_use(tmp_path):
        found = examine()
    for name in ("microphone", "oled", "button", "recogniser"):
        assert "systemctl stop" in found[name]


def test_a_folder_that_cannot_be_written_fails(tmp_path):
    (tmp_path / "file").touch()
    assert doctor.check_disk(tmp_path / "file" / "state").verdict is Verdict.FAIL


def test_devices_that_are_there_pass_and_absent_ones_are_only_noted(tmp_path, monkeypatch):
    monkeypatch.setattr(device_checks, "SHOWN_S", 0)
    chip, switches = OledChip(), {"GPIO 17": HandSwitch}
    framebuffer = FileFramebuffer.create(tmp_path / "fb0", 64, 48, 16)

    def findings():
        oled = Oled("ssd1306", 1, 0x3C, lambda _: chip)
        devices = Devices(framebuffer, oled, Button(lambda: switches), tmp_path)
        return [
            device_checks.check_prompter(Settings(), devices),
            device_checks.check_oled(Settings(), devices),
            device_checks.check_button(devices),
        ]

    assert [(finding.verdict, finding.text) for finding in findings()] == [
        (Verdict.OK, "64x48, 16 bits, BIZ UDGothic"),
        (Verdict.OK, "Answers at 0x3c."),
        (Verdict.OK, "GPIO 17"),
    ]
    framebuffer.path.unlink()
    chip.present, switches = False, {}
    assert all(finding.verdict is Verdict.NOTE and finding.remedy for finding in findings())
