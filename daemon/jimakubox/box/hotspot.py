"""The box's own Wi-Fi network, as the installer made it."""

from configparser import ConfigParser, Error
from dataclasses import dataclass
from pathlib import Path

from segno.helpers import make_wifi_data

from jimakubox.web.network import HOTSPOT_PREFIX

# The installer's copy of NetworkManager's profile, which only root may read in its own place.
PROFILE = Path("/etc/jimakubox/hotspot.nmconnection")


@dataclass(frozen=True, slots=True)
class Hotspot:
    name: str
    password: str

    @property
    def qr_text(self) -> str:
        return make_wifi_data(self.name, self.password, security="WPA")

    def serves(self, address: str) -> bool:
        """Whether `address` is on the hotspot. If not, the hotspot is down or beside the point."""
        return f"//{HOTSPOT_PREFIX}" in address


def load_hotspot(profile: Path = PROFILE) -> Hotspot | None:
    keys = ConfigParser(interpolation=None)
    try:
        keys.read(profile, encoding="utf-8")
        return Hotspot(keys["wifi"]["ssid"], keys["wifi-security"]["psk"])
    except (Error, KeyError, ValueError):
        return None
