"""Ends a recogniser child whose engine burns CPU without getting any further.

The kernel keeps the count and does the killing, so a loop inside a C library is caught too.
Only CPU time counts: a child that is waiting for a core is slow, not stuck.
"""

import faulthandler
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from jimakubox.recogniser.engine import Engine
from jimakubox.speech import Samples, Update, to_samples

# A backlog is heard in steps this long, so that no honest step costs much more than one pass.
STEP = to_samples(0.5)
# For each thread.
LEAST_STEP_CPU_S = 2.0
# The cost of starting is the only measure of a slow machine until it has made some passes.
TIMES_STARTING = 1.5
TIMES_DEAREST_STEP = 3.0


class SpinGuard:
    """An engine. Make it in the child, as soon as `engine` is open."""

    def __init__(self, engine: Engine, threads: int) -> None:
        # Raised while this child hears sound that others have died on, in case they were just slow.
        self.leniency = 1
        self._engine = engine
        self._step_cpu_s = threads * max(LEAST_STEP_CPU_S, TIMES_STARTING * time.process_time())
        # The log shows where it was, and the signal then ends the process as usual.
        faulthandler.register(signal.SIGPROF, chain=True)

    def hear(self, samples: Samples, *, spare: bool) -> list[Update]:
        updates = []
        for start in range(0, len(samples), STEP):
            end = start + STEP
            with self._step():
                updates += self._engine.hear(
                    samples[start:end], spare=spare and end >= len(samples)
                )
        return updates

    def flush(self) -> list[Update]:
        with self._step():
            return self._engine.flush()

    def expect(self, terms: Sequence[str]) -> list[str]:
        with self._step():
            return self._engine.expect(terms)

    @contextmanager
    def _step(self) -> Iterator[None]:
        # Left running afterwards, so it covers the code between steps too. Waiting uses no CPU.
        signal.setitimer(signal.ITIMER_PROF, self._step_cpu_s * self.leniency)
        began = time.process_time()
        yield
        cost_s = time.process_time() - began
        self._step_cpu_s = max(self._step_cpu_s, TIMES_DEAREST_STEP * cost_s)
