"""Whether this is a Raspberry Pi, and its supply voltage and temperature."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# The firmware starts to slow the processor here.
THROTTLING_CELSIUS = 80.0


@dataclass(frozen=True, slots=True)
class Power:
    """None where the machine has no such sensor."""

    under_voltage: bool | None
    celsius: float | None


def is_raspberry_pi(root: Path = Path("/")) -> bool:
    try:
        return (root / "proc/device-tree/model").read_bytes().startswith(b"Raspberry Pi")
    except OSError:
        return False


def read_power(root: Path = Path("/")) -> Power:
    alarm = _read(root, "sys/class/hwmon/*/name", "rpi_volt", "in0_lcrit_alarm")
    millidegrees = _read(root, "sys/class/thermal/thermal_zone*/type", "cpu-thermal", "temp")
    return Power(
        under_voltage=None if alarm is None else bool(alarm),
        celsius=None if millidegrees is None else millidegrees / 1000,
    )


def _read(root: Path, labels: str, wanted: str, value: str) -> int | None:
    for label in root.glob(labels):
        with suppress(OSError, ValueError):
            if label.read_text().strip() == wanted:
                return int(label.with_name(value).read_text())
    return None
