"""The neural voice detector (Silero)."""

import numpy as np

from jimakubox.speech import Samples
from jimakubox_models.runtime import VOICE_DETECTOR, open_session

FRAME = 512
CONTEXT = 64


class VoiceDetector:
    def __init__(self) -> None:
        self._session = open_session(VOICE_DETECTOR)
        self.reset()

    def reset(self) -> None:
        self._waiting = np.zeros(CONTEXT, np.float32)
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)

    def probabilities(self, samples: Samples) -> Samples:
        """The chance of a voice in each frame that these samples complete."""
        waiting = np.concatenate([self._waiting, samples])
        count = (len(waiting) - CONTEXT) // FRAME
        self._waiting = waiting[count * FRAME :]
        if not count:
            return np.zeros(0, np.float32)
        frames = np.lib.stride_tricks.sliding_window_view(waiting, CONTEXT + FRAME)[::FRAME]
        chances, self._hidden, self._cell = self._session.run(
            ["speech_probs", "hn", "cn"],
            {"input": np.ascontiguousarray(frames), "h": self._hidden, "c": self._cell},
        )
        return np.asarray(chances, np.float32).reshape(-1)
