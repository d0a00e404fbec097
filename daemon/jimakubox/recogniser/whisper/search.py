"""Beam search that stops short of the audio's ragged edge."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jimakubox.recogniser.whisper.terms import TermModel
from jimakubox.recogniser.whisper.tree import Node, Prediction, Reading
from jimakubox.speech import to_samples

WIDTH = 4
MARGIN = 3.0
TAIL = 160
# Ending with speech left unwritten is charged for, as Whisper likes to stop at any full stop.
UNWRITTEN_ALLOWED_S = 0.5
UNWRITTEN_COST_PER_S = 8.0
MOST_UNWRITTEN_COST = 8.0
LONG_TOKEN = to_samples(0.4)
# Matched on reversed text: a character seven times, a digit thirteen, a short phrase four or a
# long one three. Numbers such as 1,000,000,000,000 are not phrases.
LOOP = re.compile(r"(\D)\1{6}|(\d)\2{12}|(?![\d,]{8})(?:(.{2,7})\3{3}|(.{8,50}?)\4{2})")


@dataclass(frozen=True, slots=True)
class Search:
    pieces: Sequence[bytes]
    terms: TermModel
    # Tokens that sound at or after this stream time are not considered.
    horizon: int
    most_tokens: int
    voiced_seconds: Callable[[int, int], float]

    def run(self, root: Node, predict: Callable[[list[Node]], None]) -> list[Reading]:
        """The readings, best first. `predict` fills in the nodes' predictions, in one call."""
        while True:
            endings, wanted = self._survey(root)
            if not wanted:
                break
            predict(wanted)
        endings.sort(key=lambda ending: -ending[0])
        weights = [math.exp(score - endings[0][0]) for score, _ in endings]
        total = sum(weights)
        return [Reading(node, w / total) for w, (_, node) in zip(weights, endings, strict=True)]

    def _survey(self, root: Node) -> tuple[list[tuple[float, Node]], list[Node]]:
        """Run the beam as far as predictions exist. Returns where it ends, and what it lacks."""
        endings, wanted = [], []
        beam, best = [root], -math.inf
        while beam:
            children = []
            for node in beam:
                if node.prediction is None:
                    wanted.append(node)
                    best = max(best, node.score)
                    continue
                score = node.score - self.terms.unearned(node.tail)
                score -= self._unwritten_cost(node.time, self.horizon)
                if node.prediction.time < self.horizon and len(node.rows) < self.most_tokens:
                    score += node.prediction.ending
                    children += self._children(node, node.prediction)
                endings.append((score, node))
                best = max(best, score)
            children.sort(key=lambda child: -child.score)
            floor = max(best, children[0].score if children else best) - MARGIN
            beam = [child for child in children[:WIDTH] if child.score > floor]
        return endings, wanted

    def _unwritten_cost(self, start: int, end: int) -> float:
        unwritten = max(0.0, self.voiced_seconds(start, end) - UNWRITTEN_ALLOWED_S)
        return min(MOST_UNWRITTEN_COST, unwritten * UNWRITTEN_COST_PER_S)

    def _children(self, node: Node, expected: Prediction) -> list[Node]:
        if node.children is not None:
            return node.children
        node.children = []
        base = node.score - self._unwritten_cost(node.time + LONG_TOKEN, expected.time)
        for row, log_chance in expected.options:
            piece = self.pieces[row]
            tail = (node.tail + piece)[-TAIL:]
            gain = self.terms.gain(node.tail, piece)
            if (len(node.children) < WIDTH or gain > 0) and _writable(tail):
                score = base + log_chance + gain
                rows = (*node.rows, row)
                node.children.append(Node(row, piece, node, expected, score, rows, tail))
        return node.children


def _writable(tail: bytes) -> bool:
    """Whether the text is whole characters, but for its two ends, and not going round."""
    text = tail.decode(errors="replace").strip("\ufffd")
    return "\ufffd" not in text[-8:] and not LOOP.match(text[::-1])
