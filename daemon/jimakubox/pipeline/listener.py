"""Live recognition: sound from a source, through two supervised children, to updates."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from jimakubox.pipeline.capture import Capture
from jimakubox.pipeline.hearing import (
    EngineChoice,
    Hearing,
    MicrophoneState,
    RecogniserState,
    Recording,
    Source,
)
from jimakubox.pipeline.recognition import Recognition
from jimakubox.pipeline.tape import Tape
from jimakubox.recogniser.engine import Engine
from jimakubox.recogniser.registry import open_engine
from jimakubox.speech import Samples, Update

# A report follows each block of sound, and comes this often when there is none.
REPORT_EVERY_S = 0.5


class Listener:
    """All times are on one stream clock, which starts at 0 and survives restarts of the children.

    The engine must have been prepared. Its methods are for the event loop's thread.
    """

    def __init__(
        self,
        source: Source,
        engine: str,
        lang: str,
        threads: int = 1,
        opener: Callable[[str, str, int], Engine] = open_engine,
    ) -> None:
        # Set when there is more sound, or an update.
        self._news = asyncio.Event()
        self._source = source
        self._updates: deque[Update] = deque()
        self._tape = Tape()
        self._capture = Capture(source, self._tape, self._news)
        choice = EngineChoice(engine, lang, threads, opener)
        self._recognition = Recognition(choice, self._tape, self._news, self._give)

    async def events(self) -> AsyncGenerator[Update | Hearing, None]:
        """Runs the children until closed or cancelled. Silence follows the end of a recording.

        Raises `UserError` for a recording that cannot be played, after any part that can.
        """
        tasks = [asyncio.create_task(self._recognition.run()), asyncio.create_task(self._record())]
        try:
            while True:
                while self._updates:
                    yield self._updates.popleft()
                for task in filter(asyncio.Task.done, tasks):
                    task.result()
                self._capture.keep_time()
                hearing = self._hearing()
                if hearing.finished and self._capture.error:
                    raise self._capture.error
                yield hearing
                if not self._updates:
                    self._news.clear()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(REPORT_EVERY_S):
                            await self._news.wait()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    @property
    def loaded(self) -> EngineChoice | None:
        recognition = self._recognition
        return recognition.choice if recognition.state is RecogniserState.OK else None

    def pause(self) -> None:
        """What was said before is still captioned. Until `resume`, sound is dropped on arrival."""
        self._capture.pause()

    def resume(self) -> None:
        self._capture.resume()

    def set_language(self, lang: str, engine: str | None = None) -> None:
        choice = self._recognition.choice
        self._recognition.change(replace(choice, lang=lang, name=engine or choice.name))

    def expect(self, terms: Sequence[str]) -> None:
        """Favour these terms, in this recogniser and in any that replaces it."""
        self._recognition.expect(terms)

    def replay(self, start: int, end: int) -> Samples:
        """As much of the span as lies within the last minute; a pause is silence."""
        return self._tape.read(start, end)

    def _give(self, update: Update) -> None:
        self._updates.append(update)
        self._news.set()

    async def _record(self) -> None:
        if isinstance(self._source, Recording):
            # A lecturer cannot be asked to wait for the model to load, but a file can.
            await self._recognition.tried.wait()
        await self._capture.run()

    def _hearing(self) -> Hearing:
        capture, recognition = self._capture, self._recognition
        return Hearing(
            now=self._tape.end,
            heard=recognition.heard,
            level=capture.level,
            microphone=capture.state,
            microphone_detail=capture.detail,
            recogniser=recognition.state,
            recogniser_detail=recognition.detail,
            load=recognition.load,
            behind=recognition.behind,
            paused=capture.paused,
            finished=capture.state is MicrophoneState.ENDED and not self._tape.cuts,
            unfavoured=recognition.unfavoured,
        )
