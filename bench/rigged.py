"""`jimakubox`, with a 1080p stand-in display and, as the environment asks, another sense of time.

BENCH_SLOWDOWN=4 makes the recogniser's engine take four times its CPU time.
BENCH_HURRY=1 takes sound from the capture child as fast as the recogniser can use it, on a
simulated clock. It prints that clock each minute, and beside each entry that reaches the board.
In real time it prints the listener's reports instead.
BENCH_CORE=0 keeps the daemon and its children on that core.
"""

import asyncio
import os
import time
from contextlib import asynccontextmanager

from bench.processes import cpu_seconds
from jimakubox import cli
from jimakubox.box import simulator
from jimakubox.children.child import start_child
from jimakubox.pipeline import capture, recognition
from jimakubox.pipeline.hearing import Sound
from jimakubox.room import wiring
from jimakubox.room.clock import StreamClock
from jimakubox.speech import to_samples
from jimakubox_hw.microphone import BLOCK_S

MINUTE = to_samples(60)


class Hurry:
    """Waiting costs nothing. Computing, in the daemon or the recogniser, costs its CPU time."""

    def __init__(self):
        self.now = self.taken = self.due = 0
        self.room = None
        self.wanted, self.fed = asyncio.Event(), asyncio.Event()

    async def attach(self, daemon):
        self.room = daemon.room
        self.room.changed.connect(self.report)

    def report(self, entries):
        for entry in entries:
            if not entry.version:
                print("entry", self.room.lectern.lecture.id, entry.id, self.now, flush=True)

    @asynccontextmanager
    async def start_capture(self, module):
        async def receive(*patience):
            if self.taken > self.due:
                self.wanted.clear()
                self.fed.set()
                await self.wanted.wait()
            message = await read(*patience)
            self.taken += len(message.samples) if isinstance(message, Sound) else 0
            return message

        async with start_child(module) as child:
            read, child.receive = child.receive, receive
            yield child

    @asynccontextmanager
    async def start_recogniser(self, module, **environment):
        async def receive(*patience):
            nonlocal used_s
            reply = await read(*patience)
            before, used_s = used_s, cpu_seconds(child.pid) + time.process_time()
            if before is not None:
                await self.spend(used_s - before)
            return reply

        async with start_child(module, **environment) as child:
            read, child.receive, used_s = child.receive, receive, None
            yield child

    async def spend(self, seconds):
        """Lets in the sound that would have come meanwhile, and at least one block."""
        while self.room.status.course_id is None:
            await asyncio.sleep(0.05)
        before, self.now = self.now, max(self.now, self.taken) + to_samples(seconds)
        if self.now // MINUTE > before // MINUTE:
            print("minute", self.now // MINUTE, flush=True)
        self.due = max(self.taken, self.now - to_samples(BLOCK_S))
        self.fed.clear()
        self.wanted.set()
        await self.fed.wait()


async def report_hearing(daemon):
    def report(hearing):
        print(
            "hearing", time.monotonic(), hearing.now, hearing.heard, hearing.microphone, flush=True
        )

    daemon.room.heard.connect(report)


def main():
    if core := os.environ.get("BENCH_CORE"):
        os.sched_setaffinity(0, [int(core)])
    recognition.RECOGNISER = "bench.rigged_recogniser"
    simulator.WIDTH, simulator.HEIGHT = 1920, 1080
    if "BENCH_HURRY" in os.environ:
        hurry = Hurry()
        capture.start_child, recognition.start_child = hurry.start_capture, hurry.start_recogniser
        StreamClock.now = lambda _: hurry.now
        wiring.ATTACHMENTS.append(hurry.attach)
    else:
        wiring.ATTACHMENTS.append(report_hearing)
    return cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
