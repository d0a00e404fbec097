"""Reading a run of speech with Whisper: which window, and which words are settled."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from jimakubox.recogniser.track import Track
from jimakubox.recogniser.whisper import words as wording
from jimakubox.recogniser.whisper.search import Search
from jimakubox.recogniser.settling import Evidence, count_settled
from jimakubox.recogniser.whisper.terms import TermModel
from jimakubox.recogniser.whisper.tree import Node, Reading, bare
from jimakubox.recogniser.whisper.window import Window
from jimakubox.speech import Heard, Update, to_samples, to_seconds
from jimakubox_models.whisper.model import Whisper

# Words this near the end of the audio are guesses.
RAGGED_EDGE = to_samples(0.2)
LONGEST_WINDOW = to_samples(9)
OVERLAP = (to_samples(3.0), to_samples(1.5))
TOKENS_PER_S = 16
UNWRITTEN_S = 1.5
# A token's attention peaks about this long before its sound ends.
SOUND_AFTER_PEAK = to_samples(0.06)
SENTENCE_END = re.compile("[。？！.?!]$")
CUT = "never"
EARLIER = 0
TRACE = None


class WhisperReader:
    def __init__(self, model: Whisper) -> None:
        self._model = model
        self._pieces = model.vocabulary.pieces
        self._terms = TermModel()
        self._earlier: list[int] = []
        self.begin(0)

    def begin(self, start: int) -> None:
        self._open(start)
        self._written_to = start
        self._closing: tuple[Heard, ...] = ()

    def expect(self, terms: Sequence[str]) -> list[str]:
        self._terms = TermModel(terms)
        return self._terms.refused

    def _open(self, start, settled=()):
        earlier = self._earlier[: len(self._earlier) - len(settled)][-EARLIER:] if EARLIER else ()
        self._window = Window(self._model, start, settled, earlier)
        self._likely: list[tuple[int, ...]] = []
        self._history: list[bytes] = []

    def close(self) -> list[Update]:
        closing, self._closing = self._closing, ()
        return [Update(closing, pause=True)] if closing else []

    def read(self, track: Track, end: int, *, paused: bool) -> list[Update]:
        self._slide(track, end)
        readings = self._search(track, end, paused)
        if self._window.settled and self._unwritten(track, readings, end):
            # Whisper takes up a voice that it passed over if the window starts there.
            self._open(track.quietest(self._written_to, self._written_to + to_samples(0.5)))
            readings = self._search(track, end, paused)
        words = wording.group(readings[0].last.path())
        evidence = [self._evidence(word, readings, end) for word in words]
        count = count_settled(evidence, paused=paused)
        if TRACE is not None:
            TRACE.append((evidence, count, paused))
        heard = self._describe(track, words, evidence, readings, count)
        gap = self._unwritten(track, readings, end)
        self._settle(words[:count], readings)
        if count:
            self._written_to = heard[count - 1].end
        self._closing = tuple(heard[count:]) if paused else ()
        updates = [Update(tuple(heard[:count]), () if paused else tuple(heard[count:]), paused)]
        if gap and not count and (paused or end - self._written_to > to_samples(4)):
            restart = end if paused else end - to_samples(1)
            updates = [Update(pause=True, gap=(self._written_to, restart))]
            self.begin(restart)
        elif paused and (CUT == "always" or (CUT == "stop" and self._closing and SENTENCE_END.search(self._closing[-1].text))):
            updates = [Update(tuple(heard), pause=True)]
            self._settle(words[count:], readings)
            self.begin(end - to_samples(0.15))
        return updates

    def _slide(self, track: Track, end: int) -> None:
        """Start a new window inside the settled text, so that no word lies on a cut."""
        window = self._window
        if end - window.start > LONGEST_WINDOW and window.settled_to - OVERLAP[0] > window.start:
            cut = track.quietest(window.settled_to - OVERLAP[0], window.settled_to - OVERLAP[1])
            words = [word for word in wording.group(window.settled) if word[-1].time > cut]
            while words and not bare(words[0][0].piece):
                del words[0]
            likely, history = self._likely, self._history
            self._open(cut, [node for word in words for node in word])
            self._likely, self._history = likely, history

    def _search(self, track: Track, end: int, paused: bool) -> list[Reading]:
        window = self._window
        window.listen(track.samples(window.start, end))
        horizon = end + to_samples(1) if paused else end - RAGGED_EDGE
        search = Search(
            self._pieces,
            self._terms,
            horizon,
            6 + round(TOKENS_PER_S * to_seconds(end - window.settled_to)),
            lambda time: track.voiced_seconds(time, min(end, horizon)),
        )
        return search.run(window.begin_pass(self._likely), window.predict)

    def _unwritten(self, track: Track, readings: list[Reading], end: int) -> bool:
        path = [node for node in readings[0].last.path() if bare(node.piece)]
        return track.voiced_seconds(self._written_to, path[0].time if path else end) > UNWRITTEN_S

    def _evidence(self, word: list[Node], readings: list[Reading], end: int) -> Evidence:
        text = bare(word[-1].text())
        agreed = 0
        while agreed < len(self._history) and self._history[-1 - agreed].startswith(text):
            agreed += 1
        changes = sum(len(old) >= len(text) and not old.startswith(text) for old in self._history)
        return Evidence(
            text=wording.spell(word),
            age_s=to_seconds(end - word[-1].time),
            confidence=math.prod(wording.chance_of(node, self._pieces) for node in word),
            support=wording.support(word, readings),
            agreed=agreed,
            changes=changes,
        )

    def _describe(self, track, words, evidence, readings, count) -> list[Heard]:
        heard, start = [], self._written_to
        for index, (word, known) in enumerate(zip(words, evidence, strict=True)):
            end = max(start, word[-1].time + SOUND_AFTER_PEAK) if bare(word[-1].piece) else start
            start = track.voice_start(start, min(end, word[0].time))
            item = Heard(known.text.replace("\ufffd", ""), start, end, known.confidence)
            if index < count:
                cues = {
                    "support": known.support,
                    "changes": known.changes,
                    "entropy": max(node.origin.entropy for node in word),
                    "focus": min(node.origin.focus for node in word),
                    "no_speech": self._window.no_speech,
                }
                item = replace(item, rivals=wording.rivals_of(word, readings, self._pieces), cues=cues)
            heard.append(item)
            start = end
        return heard

    def _settle(self, words: list[list[Node]], readings: list[Reading]) -> None:
        nodes = [node for word in words for node in word]
        rows, text = tuple(node.row for node in nodes), bare(b"".join(n.piece for n in nodes))
        self._earlier = [*self._earlier, *rows][-200:]
        # Cut loose from their tree, which would otherwise be kept alive.
        self._window.settled += [replace(node, parent=None, children=None) for node in nodes]
        self._likely = [
            reading.last.rows[len(rows) :]
            for reading in readings
            if reading.chance > 0.03 and reading.last.rows[: len(rows)] == rows
        ]
        history = [*self._history[-7:], bare(readings[0].last.text())]
        self._history = [
            old[len(text) :] if old.startswith(text) else b"" for old in history
        ]
