"""Joins the box's devices, real or simulated, to the running room."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jimakubox.box.health import feed_watchdog, watch_power
from jimakubox.box.hotspot import load_hotspot
from jimakubox.box.simulator import Simulator
from jimakubox.panel.panel import Panel
from jimakubox.prompter.prompter import Prompter
from jimakubox.room.daemon import Daemon
from jimakubox.settings import OledSettings, Settings
from jimakubox_hw.button import Button
from jimakubox_hw.framebuffer import Framebuffer
from jimakubox_hw.oled import Oled
from jimakubox_hw.power import is_raspberry_pi
from jimakubox_hw.switches import find_switches


@dataclass(frozen=True)
class Devices:
    """Nothing is opened until it is used. None is a device that the settings turn off."""

    framebuffer: Framebuffer | None
    oled: Oled | None
    button: Button
    # Where /sys is.
    root: Path = Path("/")


def real_devices(settings: Settings, root: Path = Path("/")) -> Devices:
    display, oled, button = settings.prompter.device, settings.oled, settings.button
    # A PC's I2C buses lead to chips that must not be written to on a guess.
    has_oled = oled.driver != "none" and (oled != OledSettings() or is_raspberry_pi(root))
    return Devices(
        Framebuffer(Path(display)) if display else None,
        Oled(oled.driver, oled.bus, oled.address) if has_oled else None,
        Button(partial(find_switches, button.gpio, button.serial, button.foot_switch, root)),
        root,
    )


async def attach(daemon: Daemon) -> None:
    if daemon.simulate:
        simulator = Simulator(daemon)
        devices = Devices(simulator.framebuffer, simulator.oled, simulator.button)
    else:
        devices = real_devices(daemon.room.settings)
    attach_devices(daemon, devices)


def attach_devices(daemon: Daemon, devices: Devices) -> None:
    room = daemon.room
    panel = Panel(room, devices.button, devices.oled)
    daemon.spawn(panel.watch_button)
    daemon.spawn(panel.light_oled)
    if devices.framebuffer:
        prompter = Prompter(room, devices.framebuffer, load_hotspot(), lambda: panel.has_oled)
        daemon.spawn(prompter.run)
    daemon.spawn(partial(watch_power, room, devices.root))
    daemon.spawn(partial(feed_watchdog, room))
