"""The one settings file. A mistake in it costs that key alone, and is named with its remedy.

The exception is [web], whose defaults are the most open: a mistake there closes the pages.
"""

import difflib
import json
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args, get_origin

from jimakubox.errors import UserError
from jimakubox.recogniser.registry import DEFAULT_ENGINE, check_name
from jimakubox.toml_file import Mistake, read_table, unquoted
from jimakubox.triage.share import DEFAULT_CHECK_SHARE
from jimakubox.wording import Wording

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

FILE_NAME = "jimakubox.toml"
# The one partition of a Pi's card that Windows and macOS can open.
BOOT_PARTITION = Path("/boot/firmware")
# What an owner might write, under any heading, who wants the pages less open than the default.
GUARDING_WORDS = (
    *("web", "listen", "certificate", "private_key"),
    *("bind", "host", "cert", "https", "ssl", "tls"),
)
PAGES_CLOSED = Wording(
    "安全のため、ほかの端末からはページを開けません。設定を直して再起動してください。",
    "To be safe, the pages are closed to other devices. Correct the settings and restart.",
)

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
    mistakes: tuple[Wording, ...] = field(default=(), metadata={"key": False})

    @property
    def problems(self) -> list[str]:
        """The same, for the command line."""
        return [mistake.en for mistake in self.mistakes]


def settings_path(state_dir: Path, boot: Path = BOOT_PARTITION) -> Path:
    on_card = boot / FILE_NAME
    return on_card if on_card.exists() else state_dir / FILE_NAME


def load_settings(state_dir: Path, boot: Path = BOOT_PARTITION) -> Settings:
    """Never raises, since the box must stay up to show `mistakes`."""
    path = settings_path(state_dir, boot)
    try:
        table, unreadable = read_table(path)
    except FileNotFoundError:
        return Settings()
    except UserError as error:
        table, unreadable = {}, [Mistake(("web",), error.wording)]
    settings, misused = revise(Settings(), table)
    try:
        check_name(settings.engine or DEFAULT_ENGINE)
    except UserError as error:
        unknown = f"「{settings.engine}」という engine はありません。つづりを確かめてください。"
        settings = replace(settings, engine="")
        misused.append(Mistake((), Wording(unknown, str(error))))
    mistakes = sorted([*unreadable, *misused], key=_concerns_web, reverse=True)
    settings = replace(settings, mistakes=tuple(m.wording.after(path) for m in mistakes))
    return with_pages_closed(settings) if any(map(_concerns_web, mistakes)) else settings


def with_pages_closed(settings: Settings) -> Settings:
    """For when the owner's wishes for [web] are unknown, or cannot be met."""
    web = WebSettings(listen="127.0.0.1", port=settings.web.port)
    others = (mistake for mistake in settings.mistakes if mistake != PAGES_CLOSED)
    return replace(settings, web=web, mistakes=(PAGES_CLOSED, *others))


def revise(
    section: Section, table: Mapping[str, object], prefix: str = ""
) -> tuple[Section, list[Mistake]]:
    """Take the good values of `table` into `section`, and describe the bad ones."""
    kinds = _keys(section)
    changes: dict[str, Any] = {}
    mistakes = []
    for key, value in table.items():
        name, wrong = prefix + key, None
        if key not in kinds:
            advice = _suggest(name)
            wrong = Wording(
                f"「{name}」という設定はありません。{advice.ja}",
                f'"{name}" is not a setting. {advice.en}',
            )
        elif not is_dataclass(current := getattr(section, key)):
            if isinstance(value, str) and not isinstance(current, str | tuple):
                value = unquoted(value)
            elif isinstance(value, str) and get_origin(kinds[key]) is Literal:
                value = _as_key(value).strip()
            if (wanted := _wanted(kinds[key], value)) is None:
                changes[key] = tuple(value) if isinstance(value, list) else value
            else:
                wrong = Wording(
                    f"「{name}」の値は使えません。{wanted.ja}にしてください。",
                    f'"{name}" has a value that cannot be used. Give it {wanted.en}.',
                )
        elif isinstance(value, dict) and not isinstance(current, type):
            changes[key], inner = revise(current, value, f"{name}.")
            mistakes += inner
        else:
            wrong = Wording(
                f"「{name}」は見出しです。[{name}] と書き、その下に項目を書いてください。",
                f'"{name}" is a section. Write [{name}], with its keys below.',
            )
        if wrong:
            mistakes.append(Mistake((*name.split("."), *_names_in(value)), wrong))
    return replace(section, **changes), mistakes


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


def _names_in(value: object) -> Iterator[str]:
    """The keys in a section, at any depth."""
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            yield from value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value


def _concerns_web(mistake: Mistake) -> bool:
    return any(
        difflib.get_close_matches(_as_key(name), GUARDING_WORDS, 1, 0.7) for name in mistake.names
    )


def _as_key(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).lower().replace("-", "_")


def _wanted(kind: Any, value: Any) -> Wording | None:
    """What a key of this kind takes, or None if `value` will do."""
    origin, details = get_origin(kind), get_args(kind)
    if origin is Literal:
        fits = type(value) is type(details[0]) and value in details
        choices = ", ".join(json.dumps(choice) for choice in details)
        wanted = Wording(f"{choices} のどれか", f"one of {choices}")
    elif origin is Annotated:
        number, low, high = details
        fits = type(value) in (int, number) and low <= value <= high
        wanted = Wording(
            f"引用符を付けず、{low}〜{high} の{'整' if number is int else ''}数",
            f"a {'whole ' if number is int else ''}number from {low} to {high}, without quotes",
        )
    elif origin is tuple:
        fits = isinstance(value, list) and all(isinstance(item, str) for item in value)
        wanted = Wording('["a", "b"] のような一覧', 'a list such as ["a", "b"]')
    else:
        fits = type(value) is kind
        wanted = {
            bool: Wording("引用符を付けず、true か false ", "true or false, without quotes"),
            str: Wording("引用符で囲んだ文字", "text in quotes"),
        }[kind]
    return None if fits else wanted


def _suggest(name: str) -> Wording:
    typed = _as_key(name)
    keys = list(all_keys())
    sections = sorted({key.partition(".")[0] for key in keys if "." in key})
    # A good key under the wrong heading is the commonest slip in a file that is added to.
    misplaced = [key for key in keys if key.rpartition(".")[2] == typed.rpartition(".")[2]]
    close = difflib.get_close_matches(
        typed, misplaced or keys + sections, 1, 0 if misplaced else 0.6
    )
    if not close:
        return Wording("削除してください。", "Remove it.")
    if close[0] in sections:
        return Wording(f"[{close[0]}] の誤りでは？", f"Did you mean [{close[0]}]?")
    heading, _, key = close[0].rpartition(".")
    place = (
        Wording(f"[{heading}] の下", f"under [{heading}]")
        if heading
        else Wording("最初の見出しより上", "above the first heading")
    )
    return Wording(f"{place.ja}の「{key}」の誤りでは？", f'Did you mean "{key}", {place.en}?')
