"""From the listener, through the captioner, into the room; and the room's wishes back."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import aclosing

from jimakubox.course.retrained import retrained_folder
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.hearing import Hearing, Source
from jimakubox.pipeline.listener import Listener
from jimakubox.recogniser.registry import prepare_engine, verify_engine
from jimakubox.room.faults import damaged_model_fault, recogniser_fault
from jimakubox.room.room import Room
from jimakubox.speech import GAP_MARK, Label, Phrase, Update

log = logging.getLogger(__name__)

# The engine's name and thread count for a language.
ChooseEngine = Callable[[str], tuple[str, int]]


class Feed:
    def __init__(self, room: Room, source: Source, choose_engine: ChooseEngine) -> None:
        self._room, self._choose_engine = room, choose_engine
        self._language = room.lectern.language
        room.engine, threads = choose_engine(self._language)
        self.listener = Listener(source, room.engine, self._language, threads)
        self._captioner: Captioner | None = None
        self._course_id = room.status.course_id
        self._broken = self._paused = False
        self._paused_at = 0
        self._language_changed = asyncio.Event()
        room.replay = self.listener.replay
        room.expected.connect(self.listener.expect)
        room.lectern.ended.connect(lambda _: self._start_afresh())
        room.retrained.connect(lambda _: None if room.lectern.lecture else self._start_afresh())
        room.status_changed.connect(lambda _: self._follow_room())
        self._follow_room()

    async def run(self) -> None:
        async with aclosing(self.listener.events()) as events:
            async for event in events:
                self._follow_course()
                if isinstance(event, Hearing):
                    self._room.hear(event)
                    # Built here, it loads while the recogniser's process is loading too.
                    self._open_captioner()
                    if event.finished or (event.paused and event.heard >= self._paused_at):
                        self._caption(None)
                else:
                    self._caption(event)

    async def follow_language(self) -> None:
        while True:
            await self._language_changed.wait()
            self._language_changed.clear()
            language = self._room.lectern.language
            if language == self._language:
                continue
            self._caption(None)
            self._language, self._room.engine = language, self._choose_engine(language)[0]
            self._start_afresh()
            try:
                # Nothing to do unless this language needs a model of its own.
                await asyncio.to_thread(prepare_engine, self._room.engine, language)
                self._room.set_faults("language")
            except UserError as error:
                self._room.set_faults("language", recogniser_fault(str(error)))
            self.listener.set_language(language, self._room.engine)

    async def verify_models(self) -> None:
        """Each one after it has loaded, so that captions do not wait for this."""
        changed, verified = asyncio.Event(), None
        self._room.status_changed.connect(lambda _: changed.set())
        while True:
            changed.clear()
            if (model := self.listener.loaded) and model != verified:
                try:
                    await asyncio.to_thread(verify_engine, model.name, model.lang)
                    self._room.set_faults("model")
                except UserError as error:
                    self._room.set_faults("model", damaged_model_fault(str(error)))
                verified = model
            await changed.wait()

    def _follow_course(self) -> None:
        """Each course has a retrained triage of its own."""
        if self._room.status.course_id != self._course_id:
            if self._captioner:
                self._caption(None)
            self._course_id = self._room.status.course_id
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._captioner, self._broken = None, False

    def _follow_room(self) -> None:
        if self._room.paused != self._paused:
            self._paused, self._paused_at = self._room.paused, self._room.status.hearing.now
            (self.listener.pause if self._paused else self.listener.resume)()
        if self._room.lectern.language != self._language:
            self._language_changed.set()

    def _open_captioner(self) -> Captioner | None:
        if self._captioner is None and not self._broken:
            try:
                self._captioner = Captioner(
                    get_language(self._language),
                    self._room.engine,
                    check_share=self._room.settings.check_share,
                    models=retrained_folder(self._room.store.state_dir, self._course_id),
                    respell=lambda words, draft: self._room.respell(words, draft),
                )
                self._room.set_faults("captioner")
            except Exception as error:
                # The pages must stay up, to say so and to let the editor type.
                log.exception("The captioner cannot start")
                self._broken = True
                self._room.set_faults("captioner", recogniser_fault(f"({error})"))
        return self._captioner

    def _caption(self, update: Update | None) -> None:
        """With no update, closes the sentence in progress."""
        room, captioner = self._room, self._open_captioner()
        if captioner is None:
            return
        try:
            captioner.set_backlog(len(room.board.queue()))
            phrases = captioner.flush() if update is None else captioner.take(update)
        except Exception:
            # One sentence that trips the captioner must not end the lecture.
            log.exception("The captioner failed")
            self._captioner, now = None, room.clock.now()
            phrases = [Phrase(GAP_MARK, Label.VALID, now, now)]
        if captioner.collapsed != room.board.collapsed:
            room.publish(room.board.set_collapsed(captioner.collapsed))
        for phrase in phrases:
            room.take(phrase)
        room.set_draft(captioner.draft)
