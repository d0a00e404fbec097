"""The checks of `jimakubox doctor`. None downloads anything or changes what is stored."""

import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from jimakubox.access.passwords import stored_hash
from jimakubox.box import device_checks
from jimakubox.box.audition import MOST_ERRORS, audition, sentences_of
from jimakubox.box.devices import real_devices
from jimakubox.box.findings import Finding, Verdict
from jimakubox.box.hotspot import load_hotspot
from jimakubox.box.trial import Trial
from jimakubox.demo import demo_recording, demo_script
from jimakubox.errors import UserError
from jimakubox.recogniser.choice import chosen_engine
from jimakubox.recogniser.registry import verify_engine
from jimakubox.settings import Settings, load_settings, settings_path
from jimakubox.state_lock import sole_use
from jimakubox.store import database
from jimakubox.store.expiry import trusted_time
from jimakubox.web.network import listen, public_address, tls_context

LEAST_FREE_BYTES = 200_000_000
IN_USE = Finding(
    Verdict.NOTE,
    "Not checked, since jimakubox is running.",
    "Stop it first: sudo systemctl stop jimakubox",
)


def examine(
    state_dir: Path, lang: Literal["ja", "en"] | None, engine: str | None
) -> Iterator[tuple[str, Finding]]:
    settings = load_settings(state_dir)
    settings = replace(settings, lang=lang or settings.lang, engine=engine or settings.engine)
    devices = real_devices(settings)
    for problem in settings.problems:
        yield "settings", Finding(Verdict.FAIL, problem)
    if not settings.problems:
        path = settings_path(state_dir)
        yield "settings", Finding(Verdict.OK, str(path) if path.exists() else "The defaults.")
    yield "disk", check_disk(state_dir)
    running = os.access(state_dir, os.R_OK) and _is_running(state_dir)
    # Each with whether a running daemon holds what it needs.
    checks: list[tuple[str, bool, Callable[[], Finding]]] = [
        ("database", False, partial(check_database, state_dir)),
        ("clock", False, check_clock),
        ("network", False, partial(check_network, settings, running)),
        ("microphone", True, partial(device_checks.check_microphone, settings)),
        ("prompter", False, partial(device_checks.check_prompter, settings, devices)),
        ("oled", True, partial(device_checks.check_oled, settings, devices)),
        ("button", True, partial(device_checks.check_button, devices)),
        ("recogniser", True, partial(check_recogniser, settings, state_dir)),
        # Last, while the board is still warm from the recogniser's work.
        ("power", False, partial(device_checks.check_power, devices)),
    ]
    for name, held, check in checks:
        yield name, IN_USE if held and running else _run(check)


def _run(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except UserError as error:
        return Finding(Verdict.FAIL, str(error))


def _is_running(state_dir: Path) -> bool:
    try:
        with sole_use(state_dir):
            return False
    except UserError:
        return True


def check_disk(state_dir: Path) -> Finding:
    try:
        state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=state_dir, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        remedy = "Check its owner and free space. A card that has turned read-only is worn out."
        return Finding(Verdict.FAIL, f"Cannot write to {state_dir}: {error.strerror}.", remedy)
    free = shutil.disk_usage(state_dir).free
    text = f"{free / 1e9:.1f} GB free in {state_dir}."
    if free < LEAST_FREE_BYTES:
        return Finding(Verdict.FAIL, text, "Delete old lectures or unused models.")
    return Finding(Verdict.OK, text)


def check_database(state_dir: Path) -> Finding:
    has_password = False
    if (state_dir / database.FILE_NAME).exists():
        try:
            with closing(database.open_database(state_dir)) as db:
                (damage,) = db.execute("PRAGMA quick_check(1)").fetchone()
                has_password = stored_hash(db) is not None
        except sqlite3.Error as error:
            damage = str(error)
        if damage != "ok":
            text = f"It is damaged ({damage.splitlines()[-1]})."
            return Finding(Verdict.FAIL, text, "Put a backup in place with `jimakubox restore`.")
    if not has_password:
        remedy = "Set one with `jimakubox setup --password`."
        return Finding(Verdict.NOTE, "The coordinator has no password.", remedy)
    return Finding(Verdict.OK, "Whole.")


def check_clock() -> Finding:
    now = time.strftime("%Y-%m-%d %H:%M %Z")
    if trusted_time() is not None:
        return Finding(Verdict.OK, f"{now}, from a time server.")
    remedy = "Captions are unaffected. If the date is wrong, connect the box to a network once."
    return Finding(Verdict.NOTE, f"{now}, but no time server has set it.", remedy)


def check_network(settings: Settings, running: bool) -> Finding:
    tls_context(settings.web)
    if not running:
        listen(settings.web).close()
    address = public_address(settings.web, settings.web.port)
    if (hotspot := load_hotspot()) and not hotspot.serves(address):
        remedy = "Reboot. If it stays down, see `nmcli connection up jimakubox-hotspot`."
        return Finding(Verdict.NOTE, f"{address}, but the hotspot is not in use.", remedy)
    if "//localhost" in address:
        return Finding(Verdict.NOTE, "No network, so no tablet can join.", "Plug in a cable.")
    return Finding(Verdict.OK, address)


def check_recogniser(settings: Settings, state_dir: Path) -> Finding:
    """The model's files and this machine's speed, by captioning the demo."""
    lang = settings.lang
    engine, threads = chosen_engine(settings, state_dir, lang)
    verify_engine(engine, lang)
    trial = Trial(engine, lang, threads, demo_recording(lang))
    result = audition(trial, sentences_of(demo_script(lang), lang))
    text = (
        f"{engine} on the demo: {result.error_rate:.0%} errors, delay {result.median_delay_s:.1f} s"
        f" (95th percentile {result.late_delay_s:.1f} s), {result.load:.0%} busy."
    )
    if result.error_rate > MOST_ERRORS:
        return Finding(Verdict.FAIL, text, "The model may be for another language. Run setup.")
    if not result.keeps_up:
        remedy = "Too slow. Check the cooling, then run `jimakubox setup` to find a faster engine."
        return Finding(Verdict.FAIL, text, remedy)
    return Finding(Verdict.OK, text)
