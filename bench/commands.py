"""Time each command, as a process, on a small input and a large one, as a Markdown table.

`python -m bench.commands CORPUS [--only WORD...]`. Large is ten times the usual: a usual lecture is
90 minutes, a usual store a term of 15, and a usual deck 100 slides. Recognising 15 hours would take
two, so the commands that recognise get ten times their small input instead. `train` is left out,
since its smallest useful input is an hour of speech.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pptx

from bench.course_speed import lecture_of, prose
from jimakubox.archive.index import refresh_index
from jimakubox.archive.opening import opened
from jimakubox.audio.wav import wav_of
from jimakubox.cli import COMMANDS
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import build_lecture
from jimakubox.evaluation.markdown import table
from jimakubox.recogniser.registry import DEFAULT_ENGINE, prepare_engine
from jimakubox.speech import Heard, to_seconds
from jimakubox.store.courses import create_course
from jimakubox.store.lectures import Lecture, save_lecture
from tests.archive.stored import store_lecture
from tests.daemons import NO_OLED, SETTINGS, running_daemon

COURSE = "course"
# Stored with each phrase, and most of its size.
EVIDENCE = (Heard("字幕", 0, 4000, 0.9),) * 3


@dataclass(frozen=True)
class Size:
    clips: int
    minutes: int
    slides: int
    lectures: int
    lecture_minutes: int


SMALL, LARGE = Size(2, 1, 10, 1, 5), Size(20, 900, 1000, 150, 90)


@dataclass(frozen=True)
class Inputs:
    """Each is made when it is first asked for."""

    corpus: Path
    size: Size
    folder: Path

    @cached_property
    def texts(self) -> list[str]:
        return prose(self.corpus)

    def script(self, minutes: int) -> str:
        return "\n".join(sentence.text for sentence in lecture_of(self.texts, minutes))

    @cached_property
    def speech(self) -> tuple[str, Path, Path, Path]:
        """Its length in words, then a recording, its transcript, and a set of its clips."""
        clips = load_clips(self.corpus, "ja", "dev")[: self.size.clips]
        samples = build_lecture(clips, shuffle=False).samples
        (audio := self.folder / "speech.wav").write_bytes(wav_of(samples))
        (text := self.folder / "speech.txt").write_text("\n".join(clip.text for clip in clips))
        rows = [
            {"audio": str(c.audio.absolute()), "text": c.text, "lang": "ja", "seconds": c.seconds}
            for c in clips
        ]
        (self.folder / "manifest.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return f"{to_seconds(len(samples)):.0f} s of speech", audio, text, self.folder

    @cached_property
    def deck(self) -> Path:
        deck = pptx.Presentation()
        lines = [sentence.text for sentence in lecture_of(self.texts, self.size.slides)]
        for number in range(self.size.slides):
            slide = deck.slides.add_slide(deck.slide_layouts[1])
            slide.placeholders[1].text = "\n".join(lines[6 * number : 6 * number + 6])
        deck.save(path := self.folder / "slides.pptx")
        return path

    @cached_property
    def state(self) -> Path:
        """One lecture is stored and indexed, and the others are copies of it."""
        (state := self.folder / "state").mkdir()
        (state / "jimakubox.toml").write_text(SETTINGS + NO_OLED)
        with opened(state) as db:
            course = create_course(db, COURSE, "ja", None).id
            phrases = re.findall(".{1,6}", self.script(self.size.lecture_minutes))
            store_lecture(db, "|".join(phrases), course, words=EVIDENCE)
            refresh_index(db)
            for number in range(2, self.size.lectures + 1):
                save_lecture(db, Lecture(number, course, "ja", 0, ended=True))
                for name in ("entries", "search_index"):
                    columns = [row["name"] for row in db.execute(f"PRAGMA table_info({name})")]
                    copied = f"SELECT ?, {', '.join(columns[1:])} FROM {name} WHERE lecture_id = 1"
                    db.execute(f"INSERT INTO {name} {copied}", (number,))
        return state


def timed(*words: object, given: str = "", statuses: tuple[int, ...] = (0,)) -> str:
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "jimakubox", *map(str, words)],
        input=given,
        capture_output=True,
        text=True,
    )
    if done.returncode not in statuses:
        sys.exit(f"{words} failed: {done.stderr}")
    return f"{time.perf_counter() - began:.2f} s"


async def time_start(state: Path) -> str:
    began = time.perf_counter()
    async with running_daemon(state, "--demo"):
        return f"{time.perf_counter() - began:.2f} s"


def measure(inputs: Inputs, wanted: set[str]) -> Iterator[tuple[str, str, str]]:
    """A command, its input and its time."""
    size, folder = inputs.size, inputs.folder
    if "help" in wanted and size is SMALL:
        yield "`--help`", "", timed("--help")
        yield "`COMMAND --help`, the slowest", "", max(timed(c, "--help") for c in COMMANDS)
    if "speech" in wanted:
        length, audio, text, clips = inputs.speech
        yield "`transcribe`", length, timed("transcribe", audio)
        yield "`align`", length, timed("align", audio, text)
        if size is SMALL:
            material = "--audio", audio, "--transcript", text, "--state-dir", folder
            yield (
                "`setup`, one engine",
                length,
                timed("setup", "--engine", DEFAULT_ENGINE, *material),
            )
            yield "`evaluate --only speed`", length, timed("evaluate", clips, "--only", "speed")
    if "text" in wanted:
        script = inputs.script(size.minutes)
        yield "`phrases`", f"{size.minutes} min of text", timed("phrases", given=script)
    if "store" in wanted:
        stored = f"{size.lectures} × {size.lecture_minutes} min stored"
        state, backup = ("--state-dir", inputs.state), folder / "backup.zip"
        yield "`run`, until it serves", stored, asyncio.run(time_start(inputs.state))
        deck = f"{size.slides} slides"
        yield "`course add`", deck, timed("course", "add", COURSE, inputs.deck, *state)
        yield "`course terms`", deck, timed("course", "terms", COURSE, *state)
        for name, *words in [
            ("course correct", "1:2", "固有値"),
            ("search", "ぶんぷかんすう"),
            ("export", "--format", "srt"),
            ("export --list",),
            ("backup", backup),
            ("course delete-lecture", 1),
        ]:
            yield f"`{name}`", stored, timed(*name.split(), *words, *state)
        yield "`restore`", stored, timed("restore", backup, "--replace", *state)
    if "doctor" in wanted and size is LARGE:
        # It fails for want of a microphone, after making every check.
        took = timed("doctor", "--state-dir", inputs.state, statuses=(0, 1))
        yield "`doctor`", f"The demo, and {size.lectures} lectures", took


def main() -> None:
    parts = ["help", "speech", "text", "store", "doctor"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    prepare_engine(DEFAULT_ENGINE, "ja")
    rows: dict[str, list[str]] = {}
    for column, size in ((0, SMALL), (2, LARGE)):
        with tempfile.TemporaryDirectory() as folder:
            for name, *cells in measure(Inputs(args.corpus, size, Path(folder)), set(args.only)):
                print(name, *cells, file=sys.stderr)
                rows.setdefault(name, [""] * 4)[column : column + 2] = cells
    headings = ["Command", "Small input", "Time", "Large input", "Time"]
    print(table(headings, [[name, *cells] for name, cells in rows.items()]))


if __name__ == "__main__":
    main()
