"""Speech that can be checked exactly: each word is a beep whose pitch is its number."""

import os
import signal
import time
from collections import deque
from itertools import repeat
from pathlib import Path

import numpy as np

from jimakubox.errors import UserError
from jimakubox.pipeline import spin_guard
from jimakubox.speech import SAMPLE_RATE, Heard, Update

WORD_S = 0.2
FRAME = 160
# Words that end the engine, send the first one into an endless loop, and take it a long time.
FATAL, DIZZYING, DIFFICULT = 99, 98, 97


def speak(numbers, rate=SAMPLE_RATE, level=0.3):
    times = np.arange(round(WORD_S * rate)) / rate
    words = [np.sin(2 * np.pi * (400 + 50 * n) * times) * (times < 0.12) for n in numbers]
    return (level * np.concatenate(words)).astype(np.float32)


class ToneEngine:
    """Like a real engine, it keeps its newest word as a draft until more has been heard."""

    def __init__(self, lang):
        self.lang = lang
        self.rest = np.zeros(0, np.float32)
        self.now = 0
        self.beep = []
        self.draft = ()

    def hear(self, samples, *, spare):
        updates = []
        self.rest = np.concatenate([self.rest, samples])
        while len(self.rest) >= FRAME:
            frame, self.rest = self.rest[:FRAME], self.rest[FRAME:]
            if np.abs(frame).max() > 0.05:
                self.beep.append(frame)
            elif beep := self.beep:
                self.beep = []
                if len(beep) >= 7:
                    words, self.draft = self.draft, (self.word(np.concatenate(beep)),)
                    updates.append(Update(words, self.draft))
            elif self.draft and self.now - self.draft[0].end > SAMPLE_RATE // 2:
                updates += self.flush()
            self.now += FRAME
        return updates

    def word(self, beep):
        number = round((np.abs(np.fft.rfft(beep, SAMPLE_RATE)).argmax() - 400) / 50)
        if number == FATAL:
            os._exit(1)
        if number == DIZZYING and not (once := Path.home() / "has spun").exists():
            once.touch()
            # In C, where no Python signal handler or thread would ever get to run.
            deque(repeat(0), maxlen=0)
        if number == DIFFICULT:
            compute(1.2 * spin_guard.LEAST_STEP_CPU_S, guards_clock)
        return Heard(f"{self.lang}{number}", self.now - len(beep), self.now, 1.0)

    def flush(self):
        words, self.draft = self.draft, ()
        return [Update(words, pause=True)]

    def expect(self, terms):
        return [f"{term} {os.getpid()}" for term in terms]


def guards_clock():
    """It counts the kernel's ticks, so on a busy machine it drifts from `process_time`."""
    return -signal.getitimer(signal.ITIMER_PROF)[0]


def compute(seconds, clock=time.process_time):
    until = clock() + seconds
    while clock() < until:
        pass


def open_tones(name, lang, threads):
    if name == "damaged":
        raise UserError("The model is damaged. Run setup.")
    if name == "impatient":
        spin_guard.LEAST_STEP_CPU_S, spin_guard.TIMES_STARTING = 0.5, 0
    if name == "slow":
        compute(2.5)
    return ToneEngine(lang)
