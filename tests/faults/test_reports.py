"""Bugs that users of similar tools have reported, where no other test has the very case."""

import errno

import numpy as np

from jimakubox.access.keyring import Role
from jimakubox.box.devices import Devices, attach_devices
from jimakubox.pipeline.recording import SimulatedClock, recognise
from jimakubox.recogniser.registry import open_engine
from jimakubox_hw.button import Button
from tests.rooms import open_hall, receive
from tests.sounds import hiss, silence
from tests.waiting import until


def test_a_minute_of_zeros_and_then_faint_hiss_is_no_sign_off(whisper_small):
    sound = np.concatenate([silence(60), hiss(20, level=0.0003)])
    updates = recognise([sound], open_engine(whisper_small, "ja"), SimulatedClock(), live=False)
    assert not any(update.words or update.draft or update.gap for update in updates)


async def test_a_gpio_that_will_not_start_leaves_captions_and_handoff_working(tmp_path):
    def busy():
        raise OSError(errno.EBUSY, "Device or resource busy")

    async def attach(daemon):
        attach_devices(daemon, Devices(None, None, Button(lambda: {"GPIO 17": busy}), tmp_path))

    async with open_hall(tmp_path, [attach]) as hall:
        (fault,) = await until(lambda: hall.room.status.faults)
        assert "GPIO 17" in fault.problem.en + fault.remedy.en
        hall.say("続きます。")
        assert (hall.text(), hall.room.status.notice) == ("続きます。", None)
        first = await (await hall.client(Role.EDITOR, "aki")).ws_connect("/ws/editor")
        await receive(first, "status")
        second = await (await hall.client(Role.EDITOR, "ren")).ws_connect("/ws/editor")
        await receive(second, "status")
        await first.send_json({"type": "hand_off"})
        await receive(first, "status", lambda status: status["seat"] == "ren")
