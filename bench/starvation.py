"""Delay through a minute with hardly any CPU: `taskset -c 0 python -m bench.starvation CORPUS`.

The full box captions the test lecture in real time, while busy loops crowd its one core.
"""

import argparse
import asyncio
import os
import subprocess
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import numpy as np

from bench.processes import family
from bench.stage import open_stage, opening_of_test_lecture
from jimakubox.evaluation.accuracy import letters
from jimakubox.evaluation.delay import delays
from jimakubox.evaluation.markdown import table
from jimakubox.speech import GAP_MARK, to_seconds

LANG = "ja"
BEGINS_S, ENDS_S = 30, 90
EDGES_S = (0, BEGINS_S, 50, 70, ENDS_S, 100, 110, 150)


async def starve(hogs: int) -> None:
    with ExitStack() as stack:
        for _ in range(hogs):
            hog = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(hog.kill)
        await asyncio.sleep(ENDS_S - BEGINS_S)


async def measure(args: argparse.Namespace) -> None:
    lecture = opening_of_test_lecture(args.corpus, LANG, EDGES_S[-1] / 60)
    async with open_stage(args.corpus, LANG, viewers=6) as stage:
        before = family(stage.pid)
        stage.play(lecture.samples)
        await asyncio.sleep(BEGINS_S)
        await starve(args.hogs)
        await stage.played()
        arrivals, slip_s = stage.arrivals(), stage.slip_s()
        replaced = [name for name, pid in family(stage.pid).items() if before.get(name, pid) != pid]
    late = delays(lecture.sentences, arrivals)
    spoken = -delays(lecture.sentences, [(0, text) for _, text in arrivals])
    said = -delays(lecture.sentences, [(0, letters(s.text)) for s in lecture.sentences])
    rows = []
    for start, end in pairwise(EDGES_S):
        own = late[(start <= spoken) & (spoken < end)]
        rows.append(
            [
                f"{start} to {end} s{', starved' * (BEGINS_S <= start < ENDS_S)}",
                f"{np.median(own):.1f} / {own.max():.1f} s" if own.size else "none",
                f"{own.size / np.count_nonzero((start <= said) & (said < end)):.0%}",
                str(sum(t.count(GAP_MARK) for at, t in arrivals if start <= to_seconds(at) < end)),
            ]
        )
    print(table(["Spoken", "Delay, median / worst", "Captioned right", "Gap marks shown"], rows))
    print(f"Children replaced: {replaced}. The device waited {slip_s:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--hogs", type=int, default=19, help="19 leave a twentieth of the core")
    if len(os.sched_getaffinity(0)) > 1:
        parser.error("Keep it to one core, with taskset.")
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
