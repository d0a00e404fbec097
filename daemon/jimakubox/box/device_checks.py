"""The doctor's checks of each device, through the same drivers that the daemon uses."""

import asyncio
import errno
import os
import sys
import time
from contextlib import closing

from jimakubox.box.devices import Devices
from jimakubox.box.findings import Finding, Verdict
from jimakubox.box.fonts import load_font
from jimakubox.box.health import PowerWatch
from jimakubox.panel.drawing import draw_face
from jimakubox.panel.face import BRIGHT, Headline
from jimakubox.pipeline.capture import Capture
from jimakubox.pipeline.hearing import Microphone, MicrophoneState
from jimakubox.pipeline.tape import Tape
from jimakubox.room.faults import MICROPHONE_FAULTS
from jimakubox.settings import Settings
from jimakubox.speech import to_samples
from jimakubox_hw.framebuffer import UnsupportedDisplayError
from jimakubox_hw.power import Power, read_power

# Just over what the signal check needs to judge a level.
LISTEN_S = 10.3
SHOWN_S = 1.0
TURNED_OFF = Finding(Verdict.OK, "Turned off in the settings.")
NOT_A_PI = Finding(Verdict.OK, "Not looked for, since this is not a Raspberry Pi.")


def check_microphone(settings: Settings) -> Finding:
    capture = asyncio.run(_listen(Microphone(settings.microphone.name)))
    if fault := MICROPHONE_FAULTS.get(capture.state):
        absent = capture.state is MicrophoneState.NO_DEVICE
        text = capture.detail if absent else f"{capture.detail}: {fault.problem.en.lower()}."
        return Finding(Verdict.FAIL, text, fault.remedy.en)
    return Finding(Verdict.OK, capture.detail)


async def _listen(source: Microphone) -> Capture:
    tape, grown = Tape(), asyncio.Event()
    capture = Capture(source, tape, grown)
    async with asyncio.TaskGroup() as group:
        running = group.create_task(capture.run())
        await grown.wait()
        if capture.state not in MICROPHONE_FAULTS:
            print(f"Speak into the microphone for {LISTEN_S:.0f} s.", file=sys.stderr)
        while tape.end < to_samples(LISTEN_S) and capture.state is MicrophoneState.OK:
            grown.clear()
            await grown.wait()
        running.cancel()
    return capture


def check_prompter(settings: Settings, devices: Devices) -> Finding:
    if (framebuffer := devices.framebuffer) is None:
        return TURNED_OFF
    if not framebuffer.path.exists():
        return Finding(Verdict.NOTE, "No display.", "Plug one into the socket marked HDMI 0.")
    if not os.access(framebuffer.path, os.W_OK):
        return _refused(str(framebuffer.path), "video")
    try:
        geometry = framebuffer.geometry()
    except (OSError, UnsupportedDisplayError) as error:
        return Finding(Verdict.FAIL, f"{framebuffer.path}: {error}", "Check [prompter] device.")
    font = load_font(12, settings.prompter.font).getname()[0]
    return Finding(Verdict.OK, f"{geometry.width}x{geometry.height}, {geometry.depth} bits, {font}")


def check_oled(settings: Settings, devices: Devices) -> Finding:
    if devices.oled is None:
        return TURNED_OFF if settings.oled.driver == "none" else NOT_A_PI
    wanted = settings.oled
    with closing(devices.oled) as oled:
        if oled.show(draw_face(Headline("jimakubox", "字幕 OK", wanted.driver)), BRIGHT):
            time.sleep(SHOWN_S)
            remedy = "If its picture was scrambled or shifted, set the other [oled] driver."
            return Finding(Verdict.OK, f"Answers at {wanted.address:#x}.", remedy)
        error = oled.error
    if isinstance(error, PermissionError):
        return _refused(f"/dev/i2c-{wanted.bus}", "i2c")
    if isinstance(error, FileNotFoundError):
        remedy = "On a Pi, run the installer and reboot, which turns I2C on."
        return Finding(Verdict.NOTE, f"No I2C bus {wanted.bus}.", remedy)
    remedy = "If one is fitted, check its four wires and [oled] address."
    return Finding(Verdict.NOTE, f"Nothing answers at {wanted.address:#x}.", remedy)


def check_button(devices: Devices) -> Finding:
    with closing(devices.button) as button:
        button.poll(time.monotonic())
        names = button.names
    for name, error in button.errors.items():
        if error.errno == errno.EACCES:
            return _refused(name, "gpio, dialout or input")
        reason = os.strerror(error.errno) if error.errno else error
        return Finding(Verdict.FAIL, f"{name}: {reason}.", "Plug it in, or correct [button].")
    if not names:
        remedy = "Handoff and pause work on screen. For a foot switch, set [button] foot_switch."
        return Finding(Verdict.NOTE, "None found.", remedy)
    return Finding(Verdict.OK, ", ".join(names))


def check_power(devices: Devices) -> Finding:
    if (power := read_power(devices.root)) == Power(None, None):
        return NOT_A_PI
    heat = "" if power.celsius is None else f"{power.celsius:.0f} °C."
    for fault in PowerWatch().faults(power, 0):
        return Finding(Verdict.FAIL, f"{fault.problem.en}. {heat}".strip(), fault.remedy.en)
    return Finding(Verdict.OK, f"No under-voltage. {heat}".strip())


def _refused(device: str, group: str) -> Finding:
    remedy = f"Add this user to the group {group}, and log in again."
    return Finding(Verdict.FAIL, f"No permission for {device}.", remedy)
