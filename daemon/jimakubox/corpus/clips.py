"""The clips of a corpus folder, and the one fixed split into train, dev and test."""

import json
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from jimakubox.errors import UserError
from jimakubox.evaluation.accuracy import letters

Part = Literal["train", "dev", "test"]

UNKNOWN_SPEAKER = "unknown"
# Common Voice numbers clips as they are recorded, so a close number may be the same voice.
SAME_SITTING = 300


@dataclass(frozen=True, slots=True)
class Clip:
    audio: Path
    text: str
    speaker: str
    seconds: float
    # Where it begins, in a recording that holds several.
    start: float | None = None


def load_set(folder: Path, lang: str | None = None) -> list[Clip]:
    """The clips that `folder/manifest.jsonl` lists."""
    manifest = folder / "manifest.jsonl"
    try:
        lines = manifest.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise UserError(f"Cannot read {manifest}: {error}. See docs/speed.md.") from error
    clips = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if lang in (None, row["lang"]):
                clips += _clips_of(row, folder)
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{manifest}, line {number}: give a JSON object with audio, text, lang and seconds."
            ) from error
    return clips


def _clips_of(row: dict[str, Any], folder: Path) -> list[Clip]:
    audio, speaker = folder / row["audio"], str(row.get("speaker", UNKNOWN_SPEAKER))
    return [
        Clip(audio, str(part["text"]), speaker, part["end"] - part["start"], part["start"])
        for part in row.get("segments", ())
    ] or [Clip(audio, str(row["text"]), speaker, float(row["seconds"]))]


def load_clips(corpus: Path, lang: str, part: Part) -> list[Clip]:
    """One part of the split. Sets named `_nc` (measuring only) or `_rough` are in no part."""
    sets = sorted(manifest.parent for manifest in corpus.glob("speech/*/manifest.jsonl"))
    usable = [folder for folder in sets if not folder.name.endswith(("_nc", "_rough"))]
    clips = [clip for folder in usable for clip in load_set(folder, lang)]
    if not clips:
        raise UserError(
            f"{corpus} has no '{lang}' clips. It needs speech/NAME/manifest.jsonl; "
            "see docs/speed.md."
        )
    return split(clips)[part]


def split(clips: list[Clip]) -> dict[Part, list[Clip]]:
    """No speaker or sentence is in two parts.

    The voices that speak least make the test part, since many voices are the scarce thing.
    """
    seconds: Counter[str] = Counter()
    for clip in clips:
        seconds[clip.speaker] += round(clip.seconds * 100)
    total = seconds.total()
    seconds.pop(UNKNOWN_SPEAKER, None)
    part_of: dict[str, Part] = {}
    taken = 0
    for speaker in sorted(seconds, key=lambda name: (seconds[name], name)):
        if taken < min(13 * 60 * 100, total / 2):
            part_of[speaker] = "test"
        else:
            part_of[speaker] = "dev" if taken < min(22 * 60 * 100, total * 0.7) else "train"
        taken += seconds[speaker]

    def part(clip: Clip) -> Part:
        by_sentence: Part = "dev" if zlib.crc32(letters(clip.text).encode()) % 6 == 0 else "train"
        return part_of.get(clip.speaker, by_sentence)

    test = [clip for clip in clips if part(clip) == "test"]
    test_numbers = [number for clip in test if (number := _recording_number(clip))]
    rest = [
        clip
        for clip in clips
        if clip.speaker != UNKNOWN_SPEAKER
        or all(abs(_recording_number(clip) - other) > SAME_SITTING for other in test_numbers)
    ]
    dev = _unheard([clip for clip in rest if part(clip) == "dev"], test)
    train = _unheard([clip for clip in rest if part(clip) == "train"], test + dev)
    return {"train": train, "dev": dev, "test": test}


def _unheard(clips: list[Clip], heard: list[Clip]) -> list[Clip]:
    sentences = {letters(clip.text) for clip in heard}
    return [clip for clip in clips if letters(clip.text) not in sentences]


def _recording_number(clip: Clip) -> int:
    match = re.fullmatch(r"common_voice_\w+_(\d+)", clip.audio.stem)
    return int(match[1]) if match else 0
