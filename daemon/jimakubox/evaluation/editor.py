"""A simulated editor at the real board, with the study's costs. This editor never errs or tires."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from jimakubox.board.board import Board
from jimakubox.board.edits import Accept, Replace
from jimakubox.board.entry import Entry, Method
from jimakubox.corpus.cache import Recognised
from jimakubox.evaluation.accuracy import error_rate, letters
from jimakubox.evaluation.delay import delays
from jimakubox.language import Language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Phrase, to_samples

REVIEW = to_samples(0.5)
KEYSTROKE = to_samples(0.5)
_TICK = to_samples(0.05)
_EDITOR = "editor"


@dataclass(frozen=True, slots=True)
class Shift:
    """Delays are in seconds, from a character being spoken until its final text can be read."""

    mean_delay: float
    median_delay: float
    late_delay: float
    error_rate: float
    busy: float


def corrections(reference: str, texts: Sequence[str], space: str) -> list[str]:
    """The part of the reference that answers to each text."""
    meant = space.join(filter(None, map(letters, reference.replace("-", " ").split())))
    said = [space + space.join(map(letters, text.split())) for text in texts]
    place = [0] * (sum(map(len, said)) + 1)
    for step in Levenshtein.opcodes("".join(said), space + meant):
        for offset in range(step.src_end - step.src_start + 1):
            place[step.src_start + offset] = min(step.dest_start + offset, step.dest_end)
        place[step.src_end] = step.dest_end
    cuts = [0, *(place[end] for end in accumulate(map(len, said)))]
    return [(space + meant)[start:stop] for start, stop in pairwise(cuts)]


def simulate(
    lecture: Recognised,
    language: Language,
    captioner: Captioner,
    method: Method,
    answers: Sequence[tuple[str | None, bool]],
    *,
    taps: bool,
) -> Shift:
    """`answers` has, for each phrase, its correction if it is wrong, and whether that is offered.

    With `taps`, an offered correction costs one keystroke. The study's editor typed everything.
    """
    desk = _Desk(Board(method, language.space), answers, taps)
    for at, update in lecture.updates:
        desk.work_until(at)
        captioner.set_backlog(len(desk.board.queue()))
        desk.add(captioner.take(update))
    desk.add(captioner.flush())
    length = desk.board.now
    while desk.board.queue():
        desk.work_until(desk.board.now + _TICK)
    entries = [entry for entry in desk.board.entries() if not entry.dropped]
    times = [desk.readable[entry.id] for entry in entries]
    if method is Method.EDITED:
        times = list(accumulate(times, max))
    late = delays(lecture.sentences, zip(times, (entry.text for entry in entries), strict=True))
    reference = language.space.join(sentence.text for sentence in lecture.sentences)
    return Shift(
        mean_delay=float(late.mean()),
        median_delay=float(np.median(late)),
        late_delay=float(np.quantile(late, 0.95)),
        error_rate=error_rate(reference, "".join(entry.text for entry in entries), language.code),
        busy=desk.busy / length,
    )


class _Desk:
    def __init__(
        self, board: Board, answers: Sequence[tuple[str | None, bool]], taps: bool
    ) -> None:
        self.board = board
        self.busy = 0
        self.readable: dict[int, int] = {}
        self._answers = iter(answers)
        self._taps = taps
        self._answer_of: dict[int, tuple[str | None, bool]] = {}
        self._texts: dict[int, str] = {}
        self._in_hand: Entry | None = None
        self._done_at = 0
        board.join(_EDITOR)

    def add(self, phrases: Sequence[Phrase]) -> None:
        for phrase in phrases:
            (entry,) = self.board.add(phrase)
            self._answer_of[entry.id] = next(self._answers)
            self._note([entry])

    def work_until(self, until: int) -> None:
        while self.board.now < until:
            if self._in_hand is None and (queue := self.board.queue(_EDITOR)):
                self._begin(queue[0])
            step = min(until, self.board.now + _TICK, self._done_at if self._in_hand else until)
            self._note(self.board.tick(step))
            if self._in_hand and step == self._done_at:
                self._finish(self._in_hand)

    def _begin(self, entry: Entry) -> None:
        correction, is_offered = self._answer_of[entry.id]
        keystrokes = 0
        if correction is not None:
            keystrokes = Levenshtein.distance(letters(entry.text), letters(correction))
            if self._taps and is_offered and entry.candidates:
                keystrokes = 1
        cost = REVIEW + KEYSTROKE * keystrokes
        self._in_hand, self._done_at = entry, self.board.now + cost
        self.busy += cost
        self._note(self.board.touch(_EDITOR, entry.id))

    def _finish(self, entry: Entry) -> None:
        correction, seen = self._answer_of[entry.id][0], {entry.id: entry.version}
        edit = Accept(seen) if correction is None else Replace(seen, correction)
        self._note(self.board.edit(_EDITOR, edit) + self.board.touch(_EDITOR, None))
        self._in_hand = None

    def _note(self, changed: Sequence[Entry]) -> None:
        for entry in changed:
            is_hidden = {
                Method.TRIAGE: entry.held,
                Method.EDITED: entry.queued_for is not None,
                Method.DRAFT: False,
            }[self.board.method]
            if not is_hidden and self._texts.get(entry.id) != entry.text:
                self._texts[entry.id], self.readable[entry.id] = entry.text, self.board.now
