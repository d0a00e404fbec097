"""Keeps a recogniser child working through the tape, and replaces it when it fails."""

import asyncio
import logging
import math
from collections.abc import Callable, Sequence

from jimakubox.children.child import Child, ChildLostError, start_child
from jimakubox.errors import UserError
from jimakubox.pipeline.bookmark import Bookmark
from jimakubox.pipeline.hearing import EngineChoice, RecogniserState, Reply, Request
from jimakubox.pipeline.tape import Tape
from jimakubox.speech import Update, to_samples

PATIENCE_S = 1.0
STARTING_PATIENCE_S = 2.0
STARTING_CPU_S = 300.0
# After this many deaths on the same sound, the sound is blamed and skipped.
TRIES = 3
RETRY_S = 5.0
FAR_BEHIND = to_samples(8)
# Kept clear of the tape's oldest end, which is being overwritten.
TAPE_MARGIN = to_samples(5)
RECOGNISER = "jimakubox.pipeline.recogniser_process"
# Each pass reads all the weights, which is 5% quicker from huge pages where the kernel has them.
HUGE_PAGES = "glibc.malloc.hugetlb=1"

log = logging.getLogger(__name__)


class Recognition:
    def __init__(
        self,
        choice: EngineChoice,
        tape: Tape,
        grown: asyncio.Event,
        give: Callable[[Update], None],
    ) -> None:
        self.state = RecogniserState.STARTING
        self.detail = ""
        self.heard = 0
        self.load = 0.0
        self.unfavoured: tuple[str, ...] = ()
        self.choice = choice
        # Set once the first child has loaded its model, or has failed to.
        self.tried = asyncio.Event()
        self._tape = tape
        self._grown = grown
        self._give = give
        self._bookmark = Bookmark()
        self._terms: tuple[str, ...] = ()
        self._failures = 0
        self._failed_before = 0
        self._attempt: asyncio.Task[None] | None = None

    @property
    def behind(self) -> bool:
        return self.state is RecogniserState.OK and self._tape.end - self.heard > FAR_BEHIND

    def expect(self, terms: Sequence[str]) -> None:
        self._terms = tuple(terms)

    def change(self, choice: EngineChoice) -> None:
        """Speech that is not settled yet is heard again by the new engine."""
        if choice != self.choice:
            self.choice = choice
            self.state, self.detail, self._failures = RecogniserState.STARTING, "", 0
            if self._attempt:
                self._attempt.cancel()

    async def run(self) -> None:
        while True:
            # A task of its own, so that `change` can cancel it alone.
            async with asyncio.TaskGroup() as group:
                self._attempt = group.create_task(self._try_a_child())

    async def _try_a_child(self) -> None:
        try:
            async with start_child(RECOGNISER, GLIBC_TUNABLES=HUGE_PAGES) as child:
                child.send(self.choice)
                await child.receive(STARTING_PATIENCE_S, STARTING_CPU_S)
                self.state, self.detail = RecogniserState.OK, ""
                self.tried.set()
                await self._feed(child)
        except UserError as error:
            await self._rest(str(error))
        except ChildLostError as error:
            self._failures += 1
            if self._failures <= TRIES:
                log.warning("The recogniser %s; starting it again", error)
                self.state = RecogniserState.RESTARTING
            else:
                await self._rest(f"The recogniser {error} repeatedly. Run `jimakubox doctor`.")

    async def _rest(self, problem: str) -> None:
        if problem != self.detail:
            log.error("%s", problem)
        self.state, self.detail = RecogniserState.FAILED, problem
        self.tried.set()
        await asyncio.sleep(RETRY_S)

    async def _feed(self, child: Child) -> None:
        position = self._find_place()
        terms: tuple[str, ...] = ()
        while True:
            while self._tape.end <= position and not self._tape.cuts:
                self._grown.clear()
                await self._grown.wait()
            if position < self._tape.start:
                position = self._skip(position, self._tape.start + TAPE_MARGIN)
            cut = self._tape.cuts[0] if self._tape.cuts else None
            end = max(position, cut.position) if cut else self._tape.end
            new_terms, terms = (None if terms is self._terms else self._terms), self._terms
            samples = self._tape.read(position, end)
            child.send(Request(samples, cut is not None, new_terms, self._failures))
            self._failed_before = max(self._failed_before, end)
            # A child that spins ends itself: see `SpinGuard`.
            self._take(await child.receive(PATIENCE_S, math.inf))
            position, self.heard = end, max(self.heard, end)
            if end >= self._failed_before:
                self._failures = 0
            if cut:
                self._tape.cuts.popleft()
                if cut.lost:
                    self._give(self._bookmark.lose(end, end))
                self._bookmark.settle(end)

    def _find_place(self) -> int:
        position = self._bookmark.resume_point(self.heard)
        self._bookmark.restart(position)
        if self._failures >= TRIES and position < self._failed_before:
            return self._skip(position, self._failed_before)
        return position

    def _skip(self, start: int, end: int) -> int:
        self._give(self._bookmark.lose(start, end))
        self._bookmark.skip(end - start)
        return end

    def _take(self, reply: Reply) -> None:
        self.load = reply.load
        if reply.unfavoured is not None:
            self.unfavoured = reply.unfavoured
        for update in reply.updates:
            self._give(self._bookmark.take(update))
