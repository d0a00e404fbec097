"""The one settings file. A mistake in it costs that key alone, and is named with its remedy."""

import difflib
import json
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args, get_origin

from jimakubox.errors import UserError
from jimakubox.recogniser.registry import DEFAULT_ENGINE, check_name
from jimakubox.toml_file import read_table
from jimakubox.triage.share import DEFAULT_CHECK_SHARE

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

FILE_NAME = "jimakubox.toml"
# The one partition of a Pi's card that Windows and macOS can open.
BOOT_PARTITION = Path("/boot/firmware")

Section = TypeVar("Section", bound="DataclassInstance")


@dataclass(frozen=True)
class MicrophoneSettings:
    # Part of the device's name. Empty takes a USB receiver, or else the system's default.
    name: str = ""


@dataclass(frozen=True)
class PrompterSettings:
    # Empty turns the prompter off.
    device: str = "/dev/fb0"
    flip_horizontal: bool = False
    flip_vertical: bool = False
    rotation: Literal[0, 90, 180, 270] = 0
    margin_percent: Annotated[int, 0, 30] = 4
    # The size of the text, as full-width characters to a line.
    columns: Annotated[int, 8, 40] = 18
    # A font file. Empty takes BIZ UDGothic, or else Noto Sans CJK.
    font: str = ""
    corrections: Literal["yellow", "red"] = "yellow"


@dataclass(frozen=True)
class ButtonSettings:
    # The BCM number of the pin; 0 for none.
    gpio: Annotated[int, 0, 27] = 17
    serial: str = ""
    # Part of a USB foot switch's name. Empty takes the well-known makes.
    foot_switch: str = ""


@dataclass(frozen=True)
class OledSettings:
    driver: Literal["ssd1306", "sh1106", "none"] = "ssd1306"
    bus: Annotated[int, 0, 30] = 1
    address: Literal[0x3C, 0x3D] = 0x3C


@dataclass(frozen=True)
class WebSettings:
    # The address to listen on. Empty takes them all.
    listen: str = ""
    port: Annotated[int, 0, 65535] = 8080
    # Names that the pages answer to, besides the box's own and its numeric addresses.
    host_names: tuple[str, ...] = ()
    # PEM files. With a certificate the pages are served over TLS only.
    certificate: str = ""
    private_key: str = ""


@dataclass(frozen=True)
class IptalkSettings:
    # IPv4 addresses of computers that run IPtalk. Empty sends nothing.
    addresses: tuple[str, ...] = ()
    # IPv4 addresses whose typed lines are taken. Empty listens to nobody.
    typists: tuple[str, ...] = ()
    channel: Annotated[int, 1, 12] = 1


@dataclass(frozen=True)
class ZoomSettings:
    # A secret. Empty sends nothing, unless an editor gives a meeting's URL on the page.
    caption_url: str = field(default="", repr=False)
    # Zoom's own page gives this tag for Japanese, where one would expect "ja-JP".
    japanese_tag: str = "jp-JP"


@dataclass(frozen=True)
class MetricsSettings:
    # A secret of 20 characters or more. Empty turns /metrics off.
    token: str = field(default="", repr=False)


@dataclass(frozen=True)
class Settings:
    """A key is a field with a default: bool, str, Literal, tuple[str, ...] or a ranged number."""

    lang: Literal["ja", "en"] = "ja"
    # Empty takes the engine that `jimakubox setup` chose.
    engine: str = ""
    # 0 leaves it to the box.
    threads: Annotated[int, 0, 64] = 0
    # The largest share of phrases that the triage sends to the editor.
    check_share: Annotated[float, 0, 1] = DEFAULT_CHECK_SHARE
    microphone: MicrophoneSettings = MicrophoneSettings()
    prompter: PrompterSettings = PrompterSettings()
    button: ButtonSettings = ButtonSettings()
    oled: OledSettings = OledSettings()
    web: WebSettings = WebSettings()
    iptalk: IptalkSettings = IptalkSettings()
    zoom: ZoomSettings = ZoomSettings()
    metrics: MetricsSettings = MetricsSettings()
    # What was wrong with the file: one line each, with its remedy.
    problems: tuple[str, ...] = field(default=(), metadata={"key": False})


def settings_path(state_dir: Path, boot: Path = BOOT_PARTITION) -> Path:
    on_card = boot / FILE_NAME
    return on_card if on_card.exists() else state_dir / FILE_NAME


def load_settings(state_dir: Path, boot: Path = BOOT_PARTITION) -> Settings:
    """Never raises, since the box must stay up to show `problems`."""
    path = settings_path(state_dir, boot)
    try:
        table, unreadable = read_table(path)
    except FileNotFoundError:
        return Settings()
    except UserError as error:
        table, unreadable = {}, [f"{error} Until then the defaults apply."]
    settings, problems = revise(Settings(), table)
    try:
        check_name(settings.engine or DEFAULT_ENGINE)
    except UserError as error:
        settings, problems = replace(settings, engine=""), [*problems, str(error)]
    return replace(
        settings, problems=tuple(f"{path}: {problem}" for problem in [*unreadable, *problems])
    )


def revise(
    section: Section, table: Mapping[str, object], prefix: str = ""
) -> tuple[Section, list[str]]:
    """Take the good values of `table` into `section`, and describe the bad ones."""
    kinds = _keys(section)
    changes: dict[str, Any] = {}
    problems = []
    for key, value in table.items():
        name = prefix + key
        if key not in kinds:
            problems.append(f'"{name}" is not a setting. {_suggest(name)}')
        elif not is_dataclass(current := getattr(section, key)):
            if (wanted := _wanted(kinds[key], value)) is None:
                changes[key] = tuple(value) if isinstance(value, list) else value
            else:
                problems.append(f'"{name}" has a value that cannot be used. Give it {wanted}.')
        elif isinstance(value, dict) and not isinstance(current, type):
            changes[key], inner = revise(current, value, f"{name}.")
            problems += inner
        else:
            problems.append(f'"{name}" is a section. Write [{name}], with its keys below.')
    return replace(section, **changes), problems


def all_keys(section: "DataclassInstance | None" = None, prefix: str = "") -> dict[str, object]:
    """Every key by its dotted name, with its value; by default, the defaults."""
    section = section or Settings()
    found: dict[str, object] = {}
    for key in _keys(section):
        value = getattr(section, key)
        if is_dataclass(value) and not isinstance(value, type):
            found |= all_keys(value, f"{prefix}{key}.")
        else:
            found[prefix + key] = value
    return found


def _keys(section: "DataclassInstance") -> dict[str, Any]:
    return {item.name: item.type for item in fields(section) if item.metadata.get("key", True)}


def _wanted(kind: Any, value: Any) -> str | None:
    """What a key of this kind takes, or None if `value` will do."""
    origin, details = get_origin(kind), get_args(kind)
    if origin is Literal:
        fits = type(value) is type(details[0]) and value in details
        wanted = "one of " + ", ".join(json.dumps(choice) for choice in details)
    elif origin is Annotated:
        number, low, high = details
        fits = type(value) in (int, number) and low <= value <= high
        wanted = f"a {'whole ' if number is int else ''}number from {low} to {high}, without quotes"
    elif origin is tuple:
        fits = isinstance(value, list) and all(isinstance(item, str) for item in value)
        wanted = 'a list such as ["a", "b"]'
    else:
        fits = type(value) is kind
        wanted = {bool: "true or false, without quotes", str: "text in quotes"}[kind]
    return None if fits else wanted


def _suggest(name: str) -> str:
    typed = unicodedata.normalize("NFKC", name).lower().replace("-", "_")
    keys = list(all_keys())
    sections = sorted({key.partition(".")[0] for key in keys if "." in key})
    # A good key under the wrong heading is the commonest slip in a file that is added to.
    misplaced = [key for key in keys if key.rpartition(".")[2] == typed.rpartition(".")[2]]
    close = difflib.get_close_matches(
        typed, misplaced or keys + sections, 1, 0 if misplaced else 0.6
    )
    if not close:
        return "Remove it."
    if close[0] in sections:
        return f"Did you mean [{close[0]}]?"
    heading, _, key = close[0].rpartition(".")
    return (
        f'Did you mean "{key}", {f"under [{heading}]" if heading else "above the first heading"}?'
    )
