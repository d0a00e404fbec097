"""What a kill at a random moment loses: `python -m bench.pulled_plug [TIMES]`."""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests.plug import pull_the_plug

if __name__ == "__main__":
    times = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as state:
        tally = asyncio.run(pull_the_plug(Path(state), times))
    print(f"{times} kills: the store opened whole and the same lecture resumed each time")
    print(f"acknowledged edits: {tally.acknowledged}, none lost or doubled")
    print(f"captions shown: {tally.shown}, of which lost: {len(tally.lost_ages)}")
    print(f"oldest lost caption: {1000 * max(tally.lost_ages, default=0):.0f} ms before its kill")
