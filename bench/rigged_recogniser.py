"""The recogniser child of `rigged.py`. SIGUSR1 sends it into an endless loop."""

import os
import signal
import time
from functools import partial

from jimakubox.children.link import serve
from jimakubox.pipeline import recogniser_process
from jimakubox.pipeline.spin_guard import SpinGuard
from jimakubox.recogniser.paced import Recogniser


class Slowed:
    def __init__(self, engine, slowdown):
        self.engine, self.slowdown = engine, slowdown
        self.flush, self.expect = engine.flush, engine.expect

    def hear(self, samples, *, spare):
        began = time.process_time()
        updates = self.engine.hear(samples, spare=spare)
        # Not a sleep, which the daemon would take for a frozen child.
        spin_until(began + (time.process_time() - began) * self.slowdown)
        return updates


def spin_until(cpu_s):
    while time.process_time() < cpu_s:
        pass


if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, lambda *_: spin_until(float("inf")))
    if "BENCH_HURRY" in os.environ:
        recogniser_process.Recogniser = partial(Recogniser, clock=time.process_time)
    slowdown = float(os.environ.get("BENCH_SLOWDOWN", 1))
    recogniser_process.SpinGuard = lambda engine, n: SpinGuard(Slowed(engine, slowdown), n)
    serve(recogniser_process.recognise)
