"""The steps of `jimakubox setup`."""

import argparse
import getpass
import os
import sys
from dataclasses import replace
from pathlib import Path

from jimakubox.access import passwords
from jimakubox.align.captions import read_captions
from jimakubox.archive.opening import opened
from jimakubox.audio.files import read_audio
from jimakubox.box.audition import Result, audition, choose, sentences_of
from jimakubox.box.trial import Trial
from jimakubox.demo import demo_recording, demo_script
from jimakubox.errors import UserError
from jimakubox.recogniser.choice import chosen_engine, record_choice, recorded_choice, speaks
from jimakubox.recogniser.registry import DEFAULT_ENGINE, ENGINES, check_name, prepare_engine
from jimakubox.settings import load_settings, settings_path
from jimakubox.state_lock import sole_use
from jimakubox.text_files import decode

RATE_NAMES = {"ja": "CER", "en": "WER"}
PASSWORD_TRIES = 3
PASSWORD_BYTES = 4096


def choose_engine(args: argparse.Namespace) -> None:
    settings = load_settings(args.state_dir)
    for problem in settings.problems:
        print(problem, file=sys.stderr)
    lang = args.lang or settings.lang
    in_use, threads = chosen_engine(settings, args.state_dir, lang)
    if args.keep and (in_use == settings.engine or recorded_choice(args.state_dir, lang)):
        prepare_engine(in_use, lang, _source_for(in_use, args.source))
        print(f"Keeping {in_use} for {lang}.")
        return
    audio, sentences = _material(args.audio, args.transcript, lang)
    for name in args.engines or ():
        check_name(name)
    names = args.engines or [name for name in ENGINES if speaks(name, lang)]
    trial = Trial("", lang, args.threads or threads, audio)
    # A running daemon would halve every engine's speed, and be slowed in the middle of a lecture.
    with sole_use(args.state_dir):
        results = _audition_all(list(map(_anchored, names)), trial, sentences, args.source)
        chosen, reason = choose(results)
        record_choice(args.state_dir, lang, chosen.engine)
    print(f"Chose {chosen.engine} for {lang}: {reason}.")
    if not args.audio:
        print("The demo's voice is synthetic. For a surer choice, give --audio and --transcript.")
    if settings.engine not in ("", chosen.engine):
        path = settings_path(args.state_dir)
        print(f"{path} names {settings.engine}, which is used until you remove that line.")


def _audition_all(
    names: list[str], trial: Trial, sentences: list[str], source: Path | None
) -> list[Result]:
    width = max(map(len, [*names, DEFAULT_ENGINE]))
    rows, results = [], []
    for name in dict.fromkeys(names):
        print(f"Auditioning {name}...", file=sys.stderr)
        try:
            prepare_engine(name, trial.lang, _source_for(name, source))
            result = audition(replace(trial, engine=name), sentences)
        except UserError as error:
            rows.append(f"{name:{width}}  passed over. {error}")
            continue
        results.append(result)
        rows.append(
            f"{name:{width}} {result.error_rate:6.1%} {result.median_delay_s:11.1f} s"
            f" {result.late_delay_s:4.1f} s {result.load:5.0%}"
            f"{'' if result.keeps_up else '  too slow'}"
        )
    # Together at the end, clear of the progress bars.
    print(f"{'Engine':{width}} {RATE_NAMES[trial.lang]:>6}  Median delay   95th  Load")
    print(*rows, sep="\n", flush=True)
    if not results:
        raise UserError("No engine could be tried. Put right one of the faults above.")
    return results


def _material(audio: Path | None, transcript: Path | None, lang: str) -> tuple[Path, list[str]]:
    if audio is None and transcript is None:
        return demo_recording(lang), sentences_of(demo_script(lang), lang)
    if audio is None or transcript is None:
        raise UserError("--audio and --transcript go together. Give both or neither.")
    # A bad file is refused here, before any download.
    read_audio(audio)
    return audio, sentences_of("\n".join(cue.text for cue in read_captions(transcript)), lang)


def _source_for(name: str, source: Path | None) -> Path | None:
    # Always a folder for each engine: the two Whisper models' files have the same names.
    return source and source / name.partition(":")[0]


def _anchored(name: str) -> str:
    """The daemon will not start in the folder that a relative path was typed in."""
    engine, colon, folder = name.partition(":")
    return f"{engine}:{Path(folder).expanduser().absolute()}" if colon else name


def offer_password(state_dir: Path) -> None:
    with opened(state_dir) as db:
        if passwords.stored_hash(db) is not None:
            return None
    if not sys.stdin.isatty():
        print("The coordinator has no password yet. Set one with `jimakubox setup --password`.")
        return None
    print("The coordinator's password opens past lectures and settings.")
    for _ in range(PASSWORD_TRIES - 1):
        try:
            return set_password(state_dir)
        except UserError as error:
            print(error)
    return set_password(state_dir)


def set_password(state_dir: Path) -> None:
    hashed = passwords.hash_password(_ask())
    with opened(state_dir) as db:
        passwords.store_hash(db, hashed)
    print("The coordinator's password is set.")


def _ask() -> str:
    if not sys.stdin.isatty():
        # Notepad's byte-order mark would otherwise be a part of the password that nobody can type.
        return decode("The input", os.read(sys.stdin.fileno(), PASSWORD_BYTES)).partition("\n")[0]
    try:
        password = getpass.getpass(f"New password ({passwords.MIN_LENGTH} characters or more): ")
        again = getpass.getpass("Again: ")
    except EOFError as error:
        raise UserError("No password was typed. Run `jimakubox setup --password`.") from error
    if again != password:
        raise UserError("The two differ. Type the same password twice.")
    return password
