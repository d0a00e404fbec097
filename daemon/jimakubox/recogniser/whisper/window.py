"""One growing window of audio and its text, computing only what is new."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from jimakubox.recogniser.whisper.guesses import Guesses
from jimakubox.recogniser.whisper.search import TAIL
from jimakubox.recogniser.whisper.tree import Node, Prediction
from jimakubox.speech import Samples, to_samples
from jimakubox_models.whisper.mel import FRAME, Floats, log_mel
from jimakubox_models.whisper.model import Whisper

PADDING_FRAMES = 8
# Frames are encoded again while their words are unsettled, within these distances of the end.
REENCODED = (to_samples(0.7), to_samples(2.0))
BEFORE_UNSETTLED = to_samples(0.2)
# Of the frames before those, only this much is still attended to.
ATTENDED = to_samples(3)
# Settled tokens, this far back, are run again against the new audio.
REDECODED_TOKENS = 4
OPTIONS = 10
NO_ROW = -1
# Attention may look this far back from the token before; further back is no token's own sound.
LOOK_BACK_FRAMES = 5
PEAK = np.array([1, 2, 3, 2, 1], np.float32)


class Window:
    def __init__(self, model: Whisper, start: int, settled: Sequence[Node] = ()) -> None:
        self._model = model
        self.start = start
        self.settled = list(settled)
        # The model's own chances that the window opens with no speech, and in our language.
        self.no_speech, self.language = 0.0, 1.0
        self._language_row = model.vocabulary.ids.index(model.vocabulary.opening[1])
        self._audio, self._frozen_frames, self._peak = model.no_audio, 0, -np.inf
        self._length = self._forgotten_frames = 0
        self._text = model.network.no_text()
        self._guesses = Guesses()
        # These describe the current pass.
        self._heard: dict[str, Floats] = {}
        self._trunk = self._horizon = 0
        self._places: dict[tuple[int, ...], int] = {}
        self._waiting: dict[tuple[int, ...], tuple[Floats, Floats]] = {}

    @property
    def settled_to(self) -> int:
        return self.settled[-1].time if self.settled else self.start

    def settle(self, nodes: Iterable[Node]) -> None:
        # Cut loose from their tree, which would otherwise be kept alive.
        self.settled += [replace(node, parent=None, children=None) for node in nodes]

    def listen(self, samples: Samples) -> None:
        """Take the window's audio so far."""
        self._forget_pass()
        network = self._model.network
        unsettled = self._length - (self.settled_to - self.start) + BEFORE_UNSETTLED
        again = min(max(unsettled, REENCODED[0]), REENCODED[1])
        first = self._frozen_frames = max(self._frozen_frames, (self._length - again) // FRAME)
        self._length = len(samples)
        mel, self._peak = log_mel(
            samples, first, len(samples) // FRAME + PADDING_FRAMES, self._peak
        )
        forgotten = max(self._forgotten_frames, first - ATTENDED // FRAME)
        kept = range(forgotten - self._forgotten_frames, first - self._forgotten_frames)
        self._audio, _ = network.encode(mel, first, self._audio, kept)
        self._forgotten_frames = forgotten
        self._heard = network.listening_to(self._audio)

    def begin_pass(self, likely: Iterable[tuple[int, ...]], horizon: int) -> Node:
        """The root. The `likely` paths from it are computed in the same call, which is cheaper."""
        vocabulary = self._model.vocabulary
        trunk = [*vocabulary.opening, *(vocabulary.ids[node.row] for node in self.settled)]
        kept, self._trunk, self._horizon = len(self._text), len(trunk), horizon
        self._guesses.forget_before(self.settled_to)
        states = self._decode(trunk[kept:], self._to_compute([*likely] or [()]))
        if not kept:
            chances = np.exp(self._model.scores(states[:1])[0])
            self.no_speech = float(chances[vocabulary.no_speech])
            self.language = float(chances[self._language_row])
        tail = b"".join(node.piece for node in self.settled)[-TAIL:]
        return Node(NO_ROW, b"", None, Prediction([], 0, 0, self.settled_to, 1), tail=tail)

    def predict(self, nodes: list[Node]) -> None:
        """Fill in what the model expects after each node. Those already computed cost nothing."""
        if not any(node.rows in self._waiting for node in nodes):
            self._decode([], self._to_compute(node.rows for node in nodes))
        for node in nodes:
            if node.rows in self._waiting:
                node.prediction = self._prediction(*self._waiting[node.rows], node.time)
                self._guesses.note(self._last_row(node.rows), node.prediction)

    def _forget_pass(self) -> None:
        """Before encoding, which is when memory peaks."""
        written = len(self._model.vocabulary.opening) + len(self.settled)
        self._text = self._text.first(max(0, min(self._trunk, written - REDECODED_TOKENS)))
        self._heard, self._places, self._waiting = {}, {}, {}

    def _last_row(self, path: tuple[int, ...]) -> int:
        if path:
            return path[-1]
        return self.settled[-1].row if self.settled else NO_ROW

    def _to_compute(self, paths: Iterable[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """What is missing of these paths and of their guessed continuations, parents first."""
        longer = [(*p, *self._guesses.following(self._last_row(p), self._horizon)) for p in paths]
        steps = {path[:end] for path in longer for end in range(1, len(path) + 1)}
        return sorted(steps - self._places.keys())

    def _decode(self, trunk: list[int], paths: list[tuple[int, ...]]) -> Floats:
        """Run the trunk's last tokens, then each path's last token. Parents come first."""
        known, count = len(self._text), len(trunk) + len(paths)
        follows = np.tri(count, known + count, known, dtype=np.bool_)
        follows[len(trunk) :, self._trunk :] = False
        for index, path in enumerate(paths, len(trunk)):
            self._places[path] = known + index
            follows[index, [self._places[path[:end]] for end in range(1, len(path) + 1)]] = True
        tokens = [*trunk, *(self._model.vocabulary.ids[path[-1]] for path in paths)]
        positions = [*range(known, known + len(trunk)), *(self._trunk + len(p) - 1 for p in paths)]
        self._text, outputs = self._model.network.decode(
            tokens, positions, follows, self._text, self._heard
        )
        ends = [(), *paths] if trunk else paths
        scores = self._model.scores(outputs["states"][-len(ends) :])
        attention = outputs["attention"][-len(ends) :, self._model.network.slots :]
        self._waiting.update(zip(ends, zip(scores, attention, strict=True), strict=True))
        return outputs["states"]

    def _prediction(self, scores: Floats, attention: Floats, after: int) -> Prediction:
        end = self._model.vocabulary.end
        rows = np.argpartition(scores[:end], -OPTIONS)[-OPTIONS:]
        rows = rows[np.argsort(-scores[rows])]
        start = self.start + self._forgotten_frames * FRAME
        first = min(max(0, (after - start) // FRAME - LOOK_BACK_FRAMES), len(attention) - 1)
        frame = first + int(np.convolve(attention, PEAK, "same")[first:].argmax())
        return Prediction(
            options=list(zip(rows.tolist(), scores[rows].tolist(), strict=True)),
            ending=float(scores[end]),
            entropy=-float(np.exp(scores) @ scores),
            time=max(after, start + frame * FRAME),
            focus=float(attention[max(0, frame - 4) : frame + 5].sum()),
        )
