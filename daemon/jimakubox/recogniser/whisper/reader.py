"""Reading a run of speech with Whisper: which window, and which words are settled."""

from collections.abc import Sequence
from dataclasses import replace

from jimakubox.recogniser.settling import Evidence, History, count_settled
from jimakubox.recogniser.streaming import UNWRITTEN_S
from jimakubox.recogniser.track import Track
from jimakubox.recogniser.whisper import phantoms
from jimakubox.recogniser.whisper.search import Search
from jimakubox.recogniser.whisper.terms import TermModel
from jimakubox.recogniser.whisper.tree import Reading
from jimakubox.recogniser.whisper.window import Window
from jimakubox.recogniser.whisper.words import (
    BROKEN,
    Word,
    confidence,
    group,
    rivals,
    spell,
    spoken,
    support,
)
from jimakubox.speech import Heard, Update, to_samples, to_seconds
from jimakubox_models.whisper.model import Whisper

# Words this near the end of the audio are guesses.
RAGGED_EDGE = to_samples(0.2)
LONGEST_WINDOW = to_samples(22)
# With nothing written for this long, the window starts again from its last second.
GIVE_UP_AFTER = to_samples(5)
STILL_OPEN = to_samples(1)
TOKENS_PER_S = 16
# A token's attention peaks about this long before its sound ends.
SOUND_AFTER_PEAK = to_samples(0.06)
# Readings this likely are computed at the start of the next pass, before they are asked for.
WORTH_KEEPING = 0.03


class WhisperReader:
    def __init__(self, model: Whisper) -> None:
        self._model = model
        self._pieces = model.vocabulary.pieces
        self._terms = TermModel()
        self.begin(0)

    def begin(self, start: int) -> None:
        self._window = Window(self._model, start)
        self._written_to = start
        self._likely: list[tuple[int, ...]] = []
        self._history = History()
        self._closing_marks: tuple[Heard, ...] = ()
        # The window opens on a voice that runs straight on from written words.
        self._in_mid_speech = False

    def expect(self, terms: Sequence[str]) -> list[str]:
        self._terms = TermModel(terms)
        return self._terms.refused

    def close(self) -> list[Update]:
        marks = self._closing_marks
        self.begin(self._written_to)
        return [Update(marks, pause=True)] if marks else []

    def read(self, track: Track, end: int, *, paused: bool) -> list[Update]:
        if end - self._window.start > LONGEST_WINDOW:
            self._slide(track)
        readings = self._search(track, end, paused)
        words = phantoms.believed(group(readings[0].last.path()), self._window.no_speech)
        skipped = self._first_skip(track, words, end)
        updates = []
        evidence = [self._evidence(word, readings, end) for word in words]
        count = count_settled(evidence, paused=paused)
        if skipped is not None and (min(count, skipped) or self._window.settled):
            # Whisper takes up speech that it passed over if a window starts there.
            settled = self._settle(track, end, readings, words, evidence, min(count, skipped))[0]
            self.begin(track.quietest(self._written_to, self._written_to + to_samples(0.3)))
            self._in_mid_speech = True
            return [Update(settled), *self.read(track, end, paused=paused)]
        if skipped is not None and count:
            updates.append(Update(gap=(self._written_to, words[0][0].time)))
            self._written_to = words[0][0].time
        settled, draft = self._settle(track, end, readings, words, evidence, count)
        self._closing_marks = draft if paused and self._window.settled else ()
        if not count and (paused or end - self._written_to > GIVE_UP_AFTER):
            return self._give_up(track, end, paused)
        return [*updates, Update(settled, () if paused else draft, paused)]

    def _slide(self, track: Track) -> None:
        """Start a new window inside the settled text, which it is then made to begin with."""
        cut = track.overlap_start(self._window.settled_to)
        words = [word for word in group(self._window.settled) if word[-1].time > cut]
        while words and not spoken(words[0]):
            del words[0]
        self._window = Window(self._model, cut, [node for word in words for node in word])

    def _search(self, track: Track, end: int, paused: bool) -> list[Reading]:
        window = self._window
        window.listen(track.samples(window.start, end))
        horizon = end + STILL_OPEN if paused else end - RAGGED_EDGE
        search = Search(
            self._pieces,
            self._terms,
            horizon,
            most_tokens=6 + round(TOKENS_PER_S * to_seconds(end - window.settled_to)),
            voiced_seconds=lambda start, stop: track.voiced_seconds(start, min(stop, end)),
        )
        return search.run(window.begin_pass(self._likely, horizon), window.predict)

    def _first_skip(self, track: Track, words: list[Word], end: int) -> int | None:
        """How many of the words come before a stretch of voice that has no text."""
        written_to, count = self._written_to, 0
        for index, word in enumerate(words):
            if spoken(word):
                if track.voiced_seconds(written_to, word[0].time) > UNWRITTEN_S:
                    return count
                written_to, count = word[-1].time, index + 1
        return count if track.voiced_seconds(written_to, end) > UNWRITTEN_S else None

    def _give_up(self, track: Track, end: int, paused: bool) -> list[Update]:
        """Nothing was settled. A voice left unwritten is a gap, unless it was not speech at all."""
        until = end if paused else end - STILL_OPEN
        is_lost = track.voiced_seconds(self._written_to, until) > UNWRITTEN_S / 2
        is_speech = self._in_mid_speech or self._window.no_speech <= phantoms.NO_SPEECH
        # After settled words, so short a voice is more likely a drawl or a filler.
        is_gap = is_lost and is_speech and not self._window.settled
        gap = (self._written_to, until) if is_gap else None
        if not self._window.settled or end - self._written_to > GIVE_UP_AFTER:
            self.begin(until)
        return [Update(pause=True, gap=gap)]

    def _evidence(self, word: Word, readings: list[Reading], end: int) -> Evidence:
        text = spoken(word[-1].path())
        return Evidence(
            text=spell(word).replace(BROKEN, ""),
            age_s=to_seconds(end - word[-1].time),
            confidence=confidence(word, self._pieces),
            support=support(word, readings),
            agreed=self._history.agreed(text),
            changes=self._history.changes(text),
        )

    def _settle(
        self,
        track: Track,
        end: int,
        readings: list[Reading],
        words: list[Word],
        evidence: list[Evidence],
        count: int,
    ) -> tuple[tuple[Heard, ...], tuple[Heard, ...]]:
        """Make the first `count` words final. Returns them and the draft."""
        heard, start = [], self._written_to
        for index, (word, known) in enumerate(zip(words, evidence, strict=True)):
            stop = start
            if spoken(word):
                stop = max(start, min(end, word[-1].time + SOUND_AFTER_PEAK))
                start = min(stop, track.voice_start(start, word[0].time))
            heard.append(Heard(known.text, start, stop, known.confidence))
            if index < count:
                found = rivals(word, readings, self._pieces)
                heard[-1] = replace(heard[-1], rivals=found, cues=self._cues(word, known))
                self._written_to = stop
            start = stop
        nodes = [node for word in words[:count] for node in word]
        rows = tuple(node.row for node in nodes)
        self._window.settle(nodes)
        self._terms.note(b"".join(node.piece for node in nodes))
        self._likely = [
            reading.last.rows[len(rows) :]
            for reading in readings
            if reading.chance > WORTH_KEEPING and reading.last.rows[: len(rows)] == rows
        ]
        self._history.add(spoken(nodes), "".join(map(spoken, words[count:])))
        return tuple(heard[:count]), tuple(heard[count:])

    def _cues(self, word: Word, known: Evidence) -> dict[str, float]:
        return {
            "support": known.support,
            "changes": known.changes,
            "entropy": max(node.origin.entropy for node in word),
            "focus": min(node.origin.focus for node in word),
            "no_speech": self._window.no_speech,
            "language": self._window.language,
        }
