"""Recognised lectures, kept on disk because recognition is most of what training costs."""

import gzip
import hashlib
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from jimakubox.corpus.clips import Clip, Part, load_clips
from jimakubox.corpus.lecture import Lecture, Sentence, build_lecture, load_room
from jimakubox.pipeline.recording import SimulatedClock, recognise
from jimakubox.recogniser.registry import open_engine, prepare_engine
from jimakubox.speech import Heard, Rival, Update, to_seconds
from jimakubox.state_files import write_whole
from jimakubox_models.home import models_dir

# Raised whenever a change to the recogniser changes what it writes.
REVISION = 4
CLIPS_A_LECTURE = 190


@dataclass(frozen=True, slots=True)
class Recognised:
    sentences: tuple[Sentence, ...]
    # Each update with the stream time at which it came.
    updates: tuple[tuple[int, Update], ...]


def recognise_part(
    corpus: Path, lang: str, part: Part, engine: str, *, room: bool = False
) -> Iterator[Recognised]:
    """The part as lectures of ten minutes or so, each recognised only when it is asked for."""
    for index, clips in enumerate(batches(load_clips(corpus, lang, part))):
        # Training hears other rooms than the first, which is the test's.
        place = load_room(corpus, 0 if part == "test" else index + 1) if room else None
        yield recognised(build_lecture(clips, index, place), engine, lang)


def recognised(lecture: Lecture, engine: str, lang: str) -> Recognised:
    """The live pipeline with computing free of charge, so that every machine gets the same."""
    digest = hashlib.sha256(repr((REVISION, engine, lang, lecture.sentences)).encode())
    digest.update(lecture.samples.tobytes())
    path = models_dir() / "recognised" / f"{digest.hexdigest()[:24]}.json.gz"
    if not path.exists():
        prepare_engine(engine, lang)
        updates = run_live(lecture, engine, lang, SimulatedClock(slowdown=0))
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = json.dumps([(time, asdict(update)) for time, update in updates])
        write_whole(path, gzip.compress(rows.encode()))
    stored = json.loads(gzip.decompress(path.read_bytes()))
    return Recognised(lecture.sentences, tuple((time, _update(row)) for time, row in stored))


def run_live(
    lecture: Lecture, engine: str, lang: str, clock: SimulatedClock, threads: int = 1
) -> Iterator[tuple[int, Update]]:
    seconds = round(to_seconds(len(lecture.samples)))
    title = f"Recognising ({engine}, {lang})"
    with tqdm(total=seconds, desc=title, unit="s", leave=False, disable=None) as bar:
        opened = open_engine(engine, lang, threads)
        for update in recognise([lecture.samples], opened, clock, live=True):
            yield clock.now, update
            bar.update(min(seconds, int(to_seconds(clock.now))) - bar.n)


def batches(clips: Sequence[Clip]) -> list[Sequence[Clip]]:
    count = max(1, round(len(clips) / CLIPS_A_LECTURE))
    if count == 1:
        return [clips]
    shuffled = random.Random(0).sample(clips, len(clips))
    return [shuffled[index::count] for index in range(count)]


def _update(row: dict[str, Any]) -> Update:
    def words(rows: list[dict[str, Any]]) -> tuple[Heard, ...]:
        return tuple(
            replace(Heard(**word), rivals=tuple(Rival(**rival) for rival in word["rivals"]))
            for word in rows
        )

    gap = row["gap"] and (row["gap"][0], row["gap"][1])
    return Update(words(row["words"]), words(row["draft"]), row["pause"], gap)
