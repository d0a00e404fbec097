"""The recogniser's targets: beside its peers, over an hour, and in silence. Run it alone.

taskset -c 0 python -m bench.speed CORPUS offline live hour idle
"""

import argparse
import asyncio
import os
import time
from contextlib import aclosing
from pathlib import Path

import numpy as np

from bench.peers import Peers
from jimakubox.audio.wav import wav_of
from jimakubox.commands import options
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import Lecture, build_lecture
from jimakubox.evaluation.live import HEADINGS, PI_5_SLOWDOWN, LiveRun, errors, run_lecture
from jimakubox.evaluation.markdown import table
from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.hearing import Hearing, Recording
from jimakubox.pipeline.listener import Listener
from jimakubox.recogniser.registry import prepare_engine
from jimakubox.speech import SAMPLE_RATE, Label, to_samples, to_seconds


def offline(lecture: Lecture, args: argparse.Namespace) -> str:
    found = Peers(args.work, args.peers).offline(lecture, args.engine, args.lang)
    seconds = to_seconds(len(lecture.samples))
    rows = [
        [
            name,
            str(errors(lecture.sentences, run["text"], args.lang)),
            f"{run['cpu_s'] / seconds:.2f}",
        ]
        for name, run in found.items()
    ]
    return table(["faster-whisper", "Errors", "CPU s per s"], rows)


def live(lecture: Lecture, args: argparse.Namespace) -> str:
    """All at real speed on the wall clock, one after another, on the same cores."""
    sentences = tuple(s for s in lecture.sentences if s.end < to_samples(args.minutes * 60))
    lecture = Lecture(np.pad(lecture.samples[: sentences[-1].end], (0, SAMPLE_RATE)), sentences)
    peers = Peers(args.work, args.peers)
    runs = {"jimakubox": asyncio.run(in_real_time(lecture, args))}
    for policy in ("simulstreaming", "localagreement"):
        runs[f"WhisperLiveKit, {policy}"] = peers.live(lecture, args.engine, args.lang, policy)
    runs["jimakubox, simulated clock"] = list(run_lecture(lecture, args.engine, args.lang).arrivals)
    rows = [
        [name, *LiveRun(sentences, args.lang, run, 0, 0).row()[:3]] for name, run in runs.items()
    ]
    return table([args.engine, *HEADINGS[:3]], rows)


async def in_real_time(lecture: Lecture, args: argparse.Namespace) -> list[tuple[int, str]]:
    """Through the daemon's own child processes."""
    path = args.work / "lecture.wav"
    path.write_bytes(wav_of(lecture.samples))
    captioner = Captioner(get_language(args.lang), args.engine)
    listener = Listener(Recording(path), args.engine, args.lang, len(os.sched_getaffinity(0)))
    shown, began = [], np.inf
    async with aclosing(listener.events()) as events:
        async for event in events:
            if not isinstance(event, Hearing):
                shown += [(time.monotonic(), phrase) for phrase in captioner.take(event)]
            elif event.finished:
                break
            elif event.now:
                began = min(began, time.monotonic() - to_seconds(event.now))
    return [(to_samples(at - began), p.text) for at, p in shown if p.label is not Label.INVALID]


def hour(lecture: Lecture, args: argparse.Namespace) -> str:
    """The test clips, shuffled afresh each time round, as one stream on the Pi 5 profile."""
    clips = load_clips(args.corpus, args.lang, "test")
    rounds = -(-to_samples(3600) // len(lecture.samples))
    order = [
        clips[index]
        for seed in range(rounds)
        for index in np.random.default_rng(seed).permutation(len(clips))
    ]
    run = run_lecture(build_lecture(order, shuffle=False), args.engine, args.lang, PI_5_SLOWDOWN)
    rows = [["Whole", *run.row()]]
    for first in range(0, len(order), len(clips)):
        sentences = run.sentences[first : first + len(clips)]
        start, end = sentences[0].start, sentences[-1].end
        arrivals = [(at, text) for at, text in run.arrivals if start < at <= end + SAMPLE_RATE]
        cells = LiveRun(sentences, args.lang, arrivals, 0, 0).row()[:3]
        rows.append([f"From minute {to_seconds(start) / 60:.0f}", *cells, "", ""])
    return table(["Pi 5 profile", *HEADINGS], rows)


def idle(lecture: Lecture, args: argparse.Namespace) -> str:
    hiss = np.random.default_rng(0).normal(0, 0.002, to_samples(300)).astype(np.float32)
    run = run_lecture(Lecture(hiss, ()), args.engine, args.lang)
    return f"In silence: {run.busy:.4f} CPU s per s, and {len(run.arrivals)} phrases."


def main() -> None:
    parts = {part.__name__: part for part in (offline, live, hour, idle)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--minutes", type=float, default=60, help="most to play at real speed")
    parser.add_argument("--work", type=Path, default=Path("build/bench"))
    parser.add_argument("--peers", type=Path, help="a virtual environment that has the peers")
    options.add_language(parser)
    options.add_engine(parser)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    prepare_engine(args.engine, args.lang)
    lecture = build_lecture(load_clips(args.corpus, args.lang, "test"))
    for name in args.parts:
        print(parts[name](lecture, args), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
