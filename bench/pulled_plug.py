"""What a kill at a random moment loses: `python -m bench.pulled_plug [TIMES] [--recognise]`."""

import argparse
import asyncio
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from jimakubox.recogniser.registry import DEFAULT_ENGINE, prepare_engine
from tests.daemons import running_daemon
from tests.plug import pull_the_plug


@asynccontextmanager
async def whole_daemon(state_dir, port, _):
    options = "--demo", "--engine", DEFAULT_ENGINE, "--threads", 1
    async with running_daemon(state_dir, *options, port=port) as daemon:
        yield daemon.editor.partition("#")[2], daemon.process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=int, nargs="?", default=200)
    parser.add_argument("--recognise", action="store_true", help="the demo, not scripted phrases")
    args = parser.parse_args()
    how = {}
    if args.recognise:
        prepare_engine(DEFAULT_ENGINE, "ja")
        how = {"start": whole_daemon, "longest_s": 5}
    with tempfile.TemporaryDirectory() as state:
        tally = asyncio.run(pull_the_plug(Path(state), args.times, **how))
    print(f"{args.times} kills: the store opened whole and the same lecture resumed each time")
    print(f"longest from a start to a saved edit and a new caption: {max(tally.resumed_in):.1f} s")
    print(f"acknowledged edits: {tally.acknowledged}, none lost or doubled")
    print(f"captions shown: {tally.shown}, of which lost: {len(tally.lost_ages)}")
    print(f"oldest lost caption: {1000 * max(tally.lost_ages, default=0):.0f} ms before its kill")


if __name__ == "__main__":
    main()
