"""Speed and accuracy in real time with everything on, beside the simulated clock's figures.

`BENCH_CORE=0 taskset -c 1 python -m bench.everything CORPUS [--slowdown 4]` gives the box one core,
and the pages and the test device another.

The test lecture goes into a real ALSA device. Delay is up to a viewer's socket. The prompter at
1080p, the OLED, the store, a course, an editor and 30 viewers are all at work.
"""

import argparse
import asyncio
from pathlib import Path

from bench.processes import usage
from bench.stage import open_stage, opening_of_test_lecture
from jimakubox.commands import options
from jimakubox.corpus.lecture import Lecture
from jimakubox.evaluation.live import HEADINGS, LiveRun, run_lecture
from jimakubox.evaluation.markdown import table
from jimakubox.recogniser.registry import DEFAULT_ENGINE
from jimakubox.speech import to_seconds
from tests.sounds import hiss

VIEWERS = 30
SILENCE_S = 60
# Start-up goes on for a moment after listening begins.
SETTLING_S = 3


async def watch(stage) -> tuple[dict[str, float], float, float]:
    """Until the sound ends: each process's CPU seconds, the seconds passed, and the peak memory."""
    clock, peak_mb = asyncio.get_running_loop().time, 0.0
    began, first = clock(), usage(stage.pid)
    while stage.receiver.blocks:
        await asyncio.sleep(1)
        last = usage(stage.pid)
        peak_mb = max(peak_mb, sum(each.resident_mb for each in last.values()))
    used = {name: last[name].cpu_s - first[name].cpu_s for name in first.keys() & last.keys()}
    return used, clock() - began, peak_mb


async def in_real_time(lecture: Lecture, args: argparse.Namespace) -> LiveRun:
    async with open_stage(args.corpus, args.lang, VIEWERS, args.slowdown) as stage:
        await asyncio.sleep(SETTLING_S)
        stage.play(hiss(SILENCE_S))
        idle, idle_s, _ = await watch(stage)
        stage.play(lecture.samples)
        used, seconds, peak_mb = await watch(stage)
        audience = stage.audience
        print(f"Listening after {stage.listening_after_s:.1f} s. Peak memory {peak_mb:.0f} MB.")
        print(f"CPU in silence: {sum(idle.values()) / idle_s:.3f} s per s,", shares(idle, idle_s))
        print("CPU in speech:", shares(used, seconds))
        print(
            f"Edits saved: {len(audience.editor.saved)}. Faults: {sorted(audience.editor.faults)}."
            f" Pages cut off: {sum(page.joins - 1 for page in audience.pages)}."
            f" The device waited {stage.slip_s():.2f} s.\n"
        )
        busy = sum(used.values()) / seconds
        used["recogniser"] /= args.slowdown
        return LiveRun(lecture.sentences, args.lang, stage.arrivals(), sum(used.values()), busy)


def shares(used: dict[str, float], seconds: float) -> str:
    return ", ".join(f"{name} {cpu_s / seconds:.1%}" for name, cpu_s in sorted(used.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=float, default=60, help="most of the lecture to play")
    parser.add_argument("--slowdown", type=float, default=1, help="4 for the Pi 5 profile")
    options.add_language(parser)
    args = parser.parse_args()
    lecture = opening_of_test_lecture(args.corpus, args.lang, args.minutes)
    real = asyncio.run(in_real_time(lecture, args))
    simulated = run_lecture(lecture, DEFAULT_ENGINE, args.lang, args.slowdown)
    title = f"{to_seconds(len(lecture.samples)) / 60:.1f} minutes, slowdown {args.slowdown:g}"
    rows = [["Real time, everything on", *real.row()], ["Simulated clock", *simulated.row()]]
    print(table([title, *HEADINGS], rows))


if __name__ == "__main__":
    main()
