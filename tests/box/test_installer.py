"""The installer on a scratch root. Its PATH holds file tools and stand-ins, and nothing else."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from jimakubox.box.hotspot import load_hotspot
from jimakubox.settings import Settings, revise

SYSTEMD = Path(__file__).parents[2] / "systemd"
CMDLINE = "console=serial0,115200 console=tty1 root=PARTUUID=4e639091-02 rootwait consoleblank=0\n"
CONFIG = "dtparam=audio=on\ndtoverlay=vc4-kms-v3d\n\n[cm5]\ndtoverlay=dwc2,dr_mode=host\n"
PROFILE = "etc/NetworkManager/system-connections/jimakubox-hotspot.nmconnection"
FILE_TOOLS = "cat chmod dirname grep ln mkdir mv readlink rm sed touch tr"
STAND_INS = {
    "apt-get": "",
    "chown": "",
    "dpkg": 'echo "${ARCHITECTURE:-arm64}"',
    "id": "echo 0",
    "nmcli": 'case "$*" in *status) echo "eth0:connected:Wired"; echo "$WLAN" ;; esac',
    "raspi-config": '[ "$2" != do_hostname ] || echo "$3" > "$JIMAKUBOX_TEST_ROOT/etc/hostname"',
    "udevadm": "",
    "sync": "",
    # The command that the installer has just put in place runs for real, as far as this.
    "setpriv": 'exit "${SETUP_STATUS:-0}"',
    "python3": f"""
        [ "$1" = -m ] || exec {sys.executable} -S "$@"
        rm -rf "$4"; mkdir -p "$4/bin"
        echo "exit ${{PIP_STATUS:-0}}" > "$4/bin/pip"; echo > "$4/bin/python"; chmod +x "$4"/bin/*
    """,
    "systemctl": f"""
        case $1 in enable|disable|mask|unmask)
            exec {shutil.which("systemctl")} --root="$JIMAKUBOX_TEST_ROOT" "$@" ;;
        esac
    """,
}

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd")


class Pi:
    def __init__(self, folder):
        self.root, self.tools, self.log = folder / "root", folder / "bin", folder / "log"
        self.tools.mkdir()
        for tool in [*FILE_TOOLS.split(), "systemd-sysusers"]:
            (self.tools / tool).symlink_to(shutil.which(tool))
        for tool, body in STAND_INS.items():
            (self.tools / tool).write_text(f'#!/bin/sh\necho "{tool} $*" >> {self.log}\n{body}\n')
            (self.tools / tool).chmod(0o755)
        for path, content in {
            "boot/firmware/cmdline.txt": CMDLINE,
            "boot/firmware/config.txt": CONFIG,
            "etc/hostname": "raspberrypi\n",
            "lib/systemd/system/avahi-daemon.service": "[Install]\nWantedBy=multi-user.target\n",
        }.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(content)

    def install(self, *options, status=0, **variables):
        self.log.write_text("")
        environment = {"PATH": self.tools, "JIMAKUBOX_TEST_ROOT": self.root}
        done = subprocess.run(
            [SYSTEMD / "install.sh", *options],
            env=environment | {"WLAN": "wlan0:unavailable:"} | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    def read(self, path):
        return (self.root / path).read_text()

    def files(self):
        """All but the program, whose two folders take turns."""
        return {
            str(path.relative_to(self.root)): path.readlink()
            if path.is_symlink()
            else (path.read_bytes(), path.stat().st_mode)
            for path in self.root.rglob("*")
            if (path.is_symlink() or path.is_file()) and "opt" not in path.parts
        }


@pytest.fixture
def pi(tmp_path):
    if not shutil.which("systemd-sysusers") or os.geteuid() != 0:
        pytest.skip("systemd-sysusers needs systemd, and root even for a scratch folder")
    return Pi(tmp_path)


def test_it_sets_up_a_fresh_card_and_a_second_run_changes_nothing(pi):
    said = pi.install()
    assert pi.read("boot/firmware/cmdline.txt") == (
        CMDLINE.replace("tty1", "tty3").strip() + " vt.global_cursor_default=0 logo.nologo\n"
    )
    assert "[all]\ndtparam=i2c_arm=on\n" in pi.read("boot/firmware/config.txt")
    assert pi.read("etc/hostname") == "jimakubox\n"
    assert re.search(r"^gpio:.*:jimakubox$", pi.read("etc/group"), re.M)
    files = pi.files()
    assert "etc/systemd/system/multi-user.target.wants/jimakubox.service" in files
    assert files["etc/systemd/system/getty@tty1.service"] == Path("/dev/null")
    assert files[PROFILE][1] & 0o777 == 0o600
    hotspot = load_hotspot(pi.root / "etc/jimakubox/hotspot.nmconnection")
    assert len(hotspot.password) == 14
    assert hotspot.password in said
    assert hotspot.password not in pi.log.read_text()
    assert "do_wifi_country JP\n" in pi.log.read_text()
    assert "connection up jimakubox-hotspot\n" in pi.log.read_text()
    assert "jimakubox setup --keep --lang ja\n" in pi.log.read_text()
    pi.install(WLAN="wlan0:connected:jimakubox-hotspot")
    assert pi.files() == files
    assert "connection up" not in pi.log.read_text()


def test_the_wifi_that_it_may_be_running_over_is_not_touched(pi):
    said = pi.install(WLAN="wlan0:connected:eduroam")
    calls = [
        line for line in pi.log.read_text().splitlines() if re.match("nmcli|raspi.*wifi", line)
    ]
    assert calls == ["nmcli -t -f DEVICE,STATE,CONNECTION device status"]
    assert "next boot" in said
    assert (pi.root / PROFILE).exists()


def test_the_owners_choices_outlast_an_upgrade(pi):
    pi.install("--no-hotspot", "--name", "Room-101")
    (pi.root / "boot/firmware/jimakubox.toml").write_text('lang = "en"')
    assert "http://room-101.local" in pi.install()
    assert pi.read("boot/firmware/jimakubox.toml") == 'lang = "en"'
    assert not (pi.root / PROFILE).exists()
    pi.install("--hotspot")
    assert (pi.root / PROFILE).exists()


def test_a_failed_upgrade_leaves_the_running_version(pi):
    pi.install()
    current = (pi.root / "opt/jimakubox/current").readlink()
    assert "Check the network" in pi.install(PIP_STATUS="1", status=1)
    assert (pi.root / "opt/jimakubox/current").readlink() == current
    assert "systemctl" not in pi.log.read_text()


def test_with_no_model_the_box_is_still_started_to_say_so(pi):
    assert "did not finish" in pi.install(SETUP_STATUS="1", status=1)
    assert "systemctl start" in pi.log.read_text()


def test_uninstalling_restores_the_boot_files_and_keeps_the_lectures(pi):
    pi.install()
    pi.install()
    (pi.root / "var/lib/jimakubox/lectures").write_text("kept")
    pi.install("--uninstall")
    pi.install("--uninstall")
    assert pi.read("boot/firmware/cmdline.txt") == CMDLINE
    assert pi.read("boot/firmware/config.txt") == CONFIG
    left = {path for path in pi.files() if "jimakubox" in path or "getty" in path}
    assert left == {"var/lib/jimakubox/lectures", "boot/firmware/jimakubox.toml"}
    assert not (pi.root / "opt/jimakubox").exists()


@pytest.mark.parametrize(
    ("options", "variables", "cause"),
    [
        (["--name", "a b"], {}, "another --name"),
        (["--name"], {}, "needs a value"),
        (["--country", "Japan"], {}, "two letters"),
        (["--hotpsot"], {}, "not an option"),
        ([], {"ARCHITECTURE": "armhf"}, "32-bit"),
    ],
)
def test_a_mistake_is_refused_before_anything_changes(pi, options, variables, cause):
    before = pi.files()
    assert cause in pi.install(*options, status=1, **variables)
    assert pi.files() == before


@needs_systemd
def test_systemd_finds_nothing_wrong_with_the_unit(tmp_path):
    unit = (SYSTEMD / "jimakubox.service").read_text()
    # It checks that the program exists, and here that is somewhere else.
    (tmp_path / "jimakubox.service").write_text(
        unit.replace("/opt/jimakubox/current/bin/jimakubox", sys.executable)
    )
    done = subprocess.run(
        ["systemd-analyze", "verify", "--recursive-errors=no", tmp_path / "jimakubox.service"],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="no shellcheck")
def test_shellcheck_finds_nothing_wrong_with_the_scripts():
    assert subprocess.run(["shellcheck", *SYSTEMD.glob("*.sh")]).returncode == 0


def test_the_sample_settings_are_the_defaults():
    sample = re.sub(r"(?m)^#(?=\w)", "", (SYSTEMD / "jimakubox.toml").read_text(encoding="utf-8"))
    assert "\nflip_horizontal = false" in sample
    assert revise(Settings(), tomllib.loads(sample)) == (Settings(), [])


def test_every_dependency_is_pinned():
    project = tomllib.loads((SYSTEMD.parent / "pyproject.toml").read_text())["project"]
    pinned = re.findall(r"(?m)^([\w.-]+)==", (SYSTEMD / "constraints.txt").read_text())
    needed = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    assert needed <= set(map(canonicalize_name, pinned))
