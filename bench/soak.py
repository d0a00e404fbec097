"""A day of speech, silence and noise through the whole daemon: `python -m bench.soak CORPUS`.

A real ALSA device plays a file, which takes 0.7 GB an hour, on the simulated clock of
`rigged.py`. Each hour has three spells of speech: one that is the same in every hour, and two of
clips not heard before. Viewers come and go, and the editor ends the lecture every second hour.
"""

import argparse
import asyncio
import random
import tempfile
from bisect import bisect
from dataclasses import dataclass, replace
from itertools import accumulate, cycle
from pathlib import Path

import numpy as np
import soxr

from bench.full_box import create_course, environment, full_box, start_lecture
from bench.processes import PARTS, usage
from jimakubox.audio.files import load_audio
from jimakubox.audio.level import rms
from jimakubox.commands import options
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import Sentence, build_lecture
from jimakubox.evaluation.accuracy import error_rate, letters
from jimakubox.evaluation.delay import delays
from jimakubox.speech import GAP_MARK, SAMPLE_RATE, to_samples
from tests.alsa import RATE, device_config, stereo
from tests.waiting import until

VIEWERS = 6
# Text that comes this long after a spell of speech is taken to be from the noise.
STRAGGLING = to_samples(8)


@dataclass(frozen=True)
class Spell:
    hour: int
    repeated: bool
    sentences: list[Sentence]


def breaks(corpus: Path, length: int) -> np.ndarray:
    """Hiss, every recorded noise, mains hum and the zeros of a noise gate."""
    hiss = np.random.default_rng(0).normal(0, 0.002, length)
    hum = sum(np.sin(np.arange(SAMPLE_RATE) * 2 * np.pi * 50 * n / SAMPLE_RATE) / n for n in (1, 3))
    noises = [*map(load_audio, sorted(corpus.glob("acoustics/noise/*"))), hum]
    part = length // (2 * len(noises) + 2)
    for index, noise in enumerate(noises):
        hiss[2 * index * part :][:part] = np.resize(noise * (0.01 / rms(noise)), part)
    hiss[-part:] = 0
    return hiss.astype(np.float32)


def write_day(path: Path, args: argparse.Namespace) -> list[Spell]:
    third = to_samples(args.hour_minutes * 60 / 3)
    quiet, wanted = breaks(args.corpus, third), third * args.speech_share
    clips = [c for part in ("dev", "train") for c in load_clips(args.corpus, args.lang, part)]
    clips = random.Random(0).sample(clips, len(clips))

    def next_lecture():
        nonlocal clips
        # Twice as much as is wanted, since trimming takes about a third off a clip.
        count = bisect(list(accumulate(to_samples(c.seconds) for c in clips)), 2 * wanted)
        lecture = build_lecture(clips[:count], shuffle=False)
        sentences = [s for s in lecture.sentences if s.end < wanted]
        clips = clips[len(sentences) :] + clips[: len(sentences)]
        return lecture.samples[: sentences[-1].end], sentences

    repeated, spells = next_lecture(), []
    with path.open("wb") as file:
        for number in range(3 * args.hours):
            speech, sentences = next_lecture() if number % 3 else repeated
            lead = (third - len(speech)) // 2
            sound = np.concatenate([quiet[:lead], speech, quiet[lead + len(speech) - third :]])
            sound = soxr.resample(sound, SAMPLE_RATE, RATE)
            file.write(stereo(sound, sound))
            at = number * third + lead
            sentences = [replace(s, start=s.start + at, end=s.end + at) for s in sentences]
            spells.append(Spell(number // 3, not number % 3, sentences))
    return spells


def speech_cells(spells: list[Spell], arrivals: list[tuple[int, str]], lang: str) -> list[str]:
    sentences = [sentence for spell in spells for sentence in spell.sentences]
    heard = [arrival for arrival in arrivals if any(during(s, arrival[0]) for s in spells)]
    expected, text = " ".join(s.text for s in sentences), "".join(text for _, text in heard)
    median, p95 = np.quantile(delays(sentences, heard), [0.5, 0.95])
    return [f"{error_rate(expected, text, lang):.1%}", f"{median:.2f} / {p95:.2f} s"]


def during(spell: Spell, time: int) -> bool:
    return spell.sentences[0].start <= time < spell.sentences[-1].end + STRAGGLING


def hour_row(spells: list[Spell], arrivals, samples, lang: str) -> list[str]:
    noise = "".join(text for at, text in arrivals if not any(during(s, at) for s in spells))
    running = [[sample[part] for part in PARTS] for sample in samples]
    return [
        *(f"{max(sample[part].resident_mb for sample in samples):.1f}" for part in PARTS),
        f"{max(sum(each.resident_mb for each in sample) for sample in running):.0f}",
        f"{max(sum(each.anonymous_mb for each in sample) for sample in running):.0f}",
        f"{np.median([sum(each.descriptors for each in sample) for sample in running]):.0f}",
        f"{np.median([sum(each.threads for each in sample) for sample in running]):.0f}",
        *speech_cells([spell for spell in spells if spell.repeated], arrivals, lang),
        *speech_cells([spell for spell in spells if not spell.repeated], arrivals, lang),
        str(sum(text.count(GAP_MARK) for _, text in arrivals)),
        str(len(letters(noise))),
    ]


async def soak(state: Path, spells: list[Spell], args: argparse.Namespace) -> None:
    env = environment(state, args.lang, BENCH_HURRY="1")
    headings = [
        *("Hour", *(f"{part.title()}, MB" for part in PARTS), "All", "Not from files"),
        *("Descriptors", "Threads"),
        *("Errors, same speech", "Delay", "Errors, new speech", "Delay", "Gaps", "From noise"),
    ]
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    reached, samples, hour, others_mb = {}, [], 0, 0.0
    async with full_box(state, args.lang, env, VIEWERS) as (daemon, audience):
        editor, leavers = audience.editor, cycle(audience.others)
        while hour < args.hours:
            line = await asyncio.wait_for(daemon.process.stdout.readline(), 600)
            assert line, "the daemon has ended"
            match line.decode().split():
                case ["entry", lecture, entry, time]:
                    reached.setdefault((int(lecture), int(entry)), int(time))
                case ["minute", minute]:
                    samples.append(usage(daemon.process.pid))
                    if "other" in samples[-1]:
                        others_mb = max(others_mb, samples[-1]["other"].resident_mb)
                    await next(leavers).socket.close()
                    if int(minute) % args.hour_minutes:
                        continue
                    shown = audience.viewer.shown
                    arrivals = [(at, shown[key][1]) for key, at in reached.items() if key in shown]
                    mine = [spell for spell in spells if spell.hour == hour]
                    hour += 1
                    row = hour_row(mine, arrivals, samples, args.lang)
                    print("|", " | ".join([str(hour), *row]), "|", flush=True)
                    reached, samples = {}, []
                    if hour % 2 == 0:
                        await editor.send("end")
                        await until(lambda: editor.lecture is None)
                        await start_lecture(editor)
        used = {name: round(each.cpu_s) for name, each in usage(daemon.process.pid).items()}
    print(f"\nCPU seconds: {used}. Largest child for one job: {others_mb:.0f} MB.")
    print(f"Edits saved: {len(editor.saved)}. Faults shown: {sorted(editor.faults)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--hours", type=int, default=8)
    parser.add_argument("--hour-minutes", type=int, default=60, help="shorter, for a trial")
    parser.add_argument("--speech-share", type=float, default=0.12, help="speech costs the most")
    options.add_language(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder)
        print(f"The course has {create_course(state, args.corpus, args.lang)} terms.\n")
        spells = write_day(state / "day.raw", args)
        (state / ".asoundrc").write_text(device_config(state / "day.raw"))
        asyncio.run(soak(state, spells, args))


if __name__ == "__main__":
    main()
