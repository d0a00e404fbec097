"""From phrases and presses, through the real room, children and drivers, to pixels."""

import asyncio
import os
import signal
import socket
from contextlib import asynccontextmanager
from dataclasses import replace

import numpy as np
import pytest

from jimakubox.board.screen import Screen
from jimakubox.box.devices import Devices, attach_devices, real_devices
from jimakubox.box.hotspot import Hotspot
from jimakubox.panel import face
from jimakubox.panel.drawing import draw_face
from jimakubox.prompter.composing import compose, compose_stopped, in_groups
from jimakubox.prompter.painter import Painter
from jimakubox.prompter.scene import Banner, Card
from jimakubox.room.wiring import Plan, open_daemon
from jimakubox.settings import OledSettings, PrompterSettings, Settings, WebSettings
from jimakubox.speech import Label, Phrase
from jimakubox.web.network import listen
from jimakubox.wording import Wording
from jimakubox_hw.button import Button
from jimakubox_hw.fakes import FileFramebuffer, HandSwitch, OledChip
from jimakubox_hw.oled import Oled
from tests.rooms import LISTENING
from tests.waiting import children, until

WEB = WebSettings("127.0.0.1", 0)


class Box:
    def __init__(self, folder):
        self.folder = folder
        self.framebuffer = FileFramebuffer.create(folder / "fb0", 640, 360, 16)
        self.chip, self.switch = OledChip(), HandSwitch()

    @asynccontextmanager
    async def running(self, **settings):
        oled = Oled("ssd1306", 1, 0x3C, lambda _: self.chip)
        button = Button(lambda: {"hand": lambda: self.switch})

        async def attach(daemon):
            attach_devices(daemon, Devices(self.framebuffer, oled, button, self.folder))

        with listen(WEB) as listener:
            plan = Plan(Settings(web=WEB, **settings), self.folder / "state", listener)
            async with open_daemon(plan, [attach]) as daemon:
                self.room = daemon.room
                self.room.hear(LISTENING)
                yield self.room
        assert not children(os.getpid(), "prompter_process")

    def say(self, text):
        now = self.room.clock.now()
        self.room.take(Phrase(text, Label.VALID, now, now))

    def scene(self, hotspot=None, show_pairing=False):
        status = self.room.status
        screen = Screen(status.method, status.prompter.columns, self.room.board.entries(400))
        return compose(status, screen.view(6, 0), "", hotspot, show_pairing=show_pairing)

    async def prompter_shows(self, scene):
        spare = FileFramebuffer.create(self.folder / "expected", 640, 360, 16)
        Painter(spare, spare.geometry(), scene.look).paint(scene)
        await until(lambda: self.framebuffer.path.read_bytes() == spare.path.read_bytes())

    async def oled_shows(self, wanted):
        pictures = [draw_face(wanted, shift).tobytes() for shift in face.SHIFTS]
        await until(lambda: self.chip.picture().tobytes() in pictures)

    async def tap(self):
        self.switch.set(True)
        self.switch.set(False)


@pytest.fixture
def box(tmp_path):
    return Box(tmp_path)


async def test_the_prompter_invites_then_captions_then_says_it_has_stopped(box, monkeypatch):
    monkeypatch.setattr("jimakubox.room.daemon.STOP_SECONDS", 30)
    box.framebuffer.path.rename(box.folder / "unplugged")
    async with box.running() as room:
        await asyncio.sleep(0.1)
        assert not children(os.getpid(), "prompter_process")
        (box.folder / "unplugged").rename(box.framebuffer.path)
        assert box.scene().body.invitations[0].code == room.status.viewer_url
        await box.prompter_shows(box.scene())
        box.say("固有値を")
        assert [row.text for row in box.scene().body] == ["固有値を"]
        await box.prompter_shows(box.scene())
        room.set_up_prompter({"flip_horizontal": True, "columns": 12})
        await box.prompter_shows(box.scene())
    await box.prompter_shows(compose_stopped(room.status))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
async def test_a_lost_prompter_comes_back_with_what_it_missed(box, how):
    async with box.running():
        box.say("一つ目の")
        await box.prompter_shows(box.scene())
        os.kill(*children(os.getpid(), "prompter_process"), how)
        box.say("二つ目の")
        await box.prompter_shows(box.scene())


def test_only_a_pi_has_its_i2c_bus_written_to_unasked(tmp_path):
    assert real_devices(Settings(), tmp_path).oled is None
    assert real_devices(Settings(oled=OledSettings(bus=7)), tmp_path).oled
    (tmp_path / "proc/device-tree").mkdir(parents=True)
    (tmp_path / "proc/device-tree/model").write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    assert real_devices(Settings(), tmp_path).oled


async def test_a_bad_font_is_a_fault_with_its_remedy(box):
    async with box.running(prompter=PrompterSettings(font=__file__)) as room:
        [fault] = await until(lambda: room.status.faults)
    assert "[prompter] font" in fault.remedy.en


async def test_the_button_hands_off_and_pauses_and_the_oled_says_so(box):
    async with box.running() as room:
        room.publish(room.board.join("甲") + room.board.join("乙"))
        await box.oled_shows(face.face_of(room.status, 0))
        await box.tap()
        await box.oled_shows(face.Headline("交代", "担当 乙"))
        box.switch.set(True)
        await box.oled_shows(face.Headline("", "一時停止中", "長押しで再開"))
        assert room.paused
        assert box.scene().notes[1] == Banner("字幕を一時停止しています")
    assert not box.chip.lit


async def test_the_pairing_code_is_on_the_oled_or_else_on_the_prompter(box):
    async with box.running() as room:
        await until(lambda: box.chip.picture().getbbox())
        room.show_pairing_code()
        code = in_groups(room.status.pairing_code)
        await box.oled_shows(face.Headline("登録コード", code, room.address[7:]))
        await box.prompter_shows(box.scene())
        box.chip.present = False
        assert code in box.scene(show_pairing=True).notes[1].text
        await box.prompter_shows(box.scene(show_pairing=True))


async def test_a_settings_mistake_and_the_hotspot_are_on_the_idle_screen(box):
    hotspot = Hotspot("jimakubox-1a2b", "secret")
    mistake = Wording("「lnag」という設定はありません。", '"lnag" is not a setting.')
    async with box.running(mistakes=(mistake,)) as room:
        assert len(box.scene(hotspot).body.invitations) == 1
        room.address = "http://10.42.0.1:8080"
        room.refresh()
        card = box.scene(hotspot).body
    assert isinstance(card, Card)
    assert [step.code for step in card.invitations] == [hotspot.qr_text, room.status.viewer_url]
    assert mistake.ja in card.small_print


async def test_power_faults_reach_the_oled_and_systemd(box, monkeypatch):
    for path, content in {
        "hwmon/hwmon0/name": "cpu_thermal",
        "hwmon/hwmon1/name": "rpi_volt",
        "hwmon/hwmon1/in0_lcrit_alarm": "1",
        "thermal/thermal_zone0/type": "cpu-thermal",
        "thermal/thermal_zone0/temp": "81200",
    }.items():
        (box.folder / "sys/class" / path).parent.mkdir(parents=True, exist_ok=True)
        (box.folder / "sys/class" / path).write_text(content + "\n")
    monkeypatch.setenv("NOTIFY_SOCKET", str(box.folder / "notify"))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(box.folder / "notify"))
        systemd.setblocking(False)
        async with box.running() as room:
            heard = [await asyncio.get_running_loop().sock_recv(systemd, 999) for _ in range(2)]
    assert heard == [b"READY=1", b"WATCHDOG=1\nSTATUS=Under-voltage; The box is too hot"]
    turns = [face.face_of(room.status, n * face.FAULT_TURN_S).message for n in range(2)]
    assert turns == ["電圧が不足しています", "本体が高温です"]


async def test_the_oled_wanders_dims_goes_out_and_wakes(box):
    async with box.running() as room:
        idle = room.status
    director = face.Director()
    frames = [director.frame(idle, now) for now in (0, 61, 122, 601)]
    assert [frame.brightness for frame in frames] == [face.BRIGHT, face.DIM, face.DIM, face.OFF]
    lit = [np.asarray(draw_face(frame.face, frame.shift)) for frame in frames[:3]]
    assert lit[0].sum() == lit[2].sum() > (lit[0] & lit[1] & lit[2]).sum() * 2
    director.acknowledge(None, 700)
    assert director.frame(idle, 701).brightness == face.BRIGHT
    lecture = replace(idle, lecture_id=1)
    assert [director.frame(lecture, now).brightness for now in (900, 9000)] == [
        face.BRIGHT,
        face.DIM,
    ]
