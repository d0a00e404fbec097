"""How soon listening recovers from each fault, and what the fault does to the text.

Run as `python -m bench.recovery [ENGINE]`. The demo is played, in real time, into a real ALSA
device, and the real children hear it. The device waits while nobody reads it, so the text shows
the cost of a cut but not the words that a real microphone would miss.
"""

import asyncio
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soxr

from jimakubox.audio.files import load_audio
from jimakubox.demo import demo_recording
from jimakubox.evaluation.accuracy import error_rate
from jimakubox.pipeline.hearing import Hearing, Microphone, MicrophoneState
from jimakubox.pipeline.listener import Listener
from jimakubox.recogniser.registry import DEFAULT_ENGINE, prepare_engine
from jimakubox.speech import GAP_MARK, SAMPLE_RATE
from jimakubox_models.home import models_dir
from tests.alsa import RATE, Receiver
from tests.waiting import children, until

SPEECH_S, FAULT_AT_S = 16, 9.0
FAULTS = {
    "none": None,
    "kill the recogniser": ("recogniser_process", signal.SIGKILL),
    "freeze the recogniser": ("recogniser_process", signal.SIGSTOP),
    "kill capture": ("capture_process", signal.SIGKILL),
    "freeze capture": ("capture_process", signal.SIGSTOP),
    "replug the receiver": "replug",
}


class Run:
    def __init__(self, engine):
        self.listener = Listener(Microphone("testmic"), engine, "ja")
        self.hearing, self.text = Hearing(), ""

    async def follow(self):
        async for event in self.listener.events():
            if isinstance(event, Hearing):
                self.hearing = event
            else:
                self.text += "".join(word.text for word in event.words) + GAP_MARK * bool(event.gap)

    async def suffer(self, fault, receiver):
        """Seconds until sound from after the fault has been through the recogniser."""
        if fault == "replug":
            receiver.unplug()
            await until(lambda: self.hearing.microphone is MicrophoneState.NO_DEVICE)
            receiver.plug()
        else:
            os.kill(*children(os.getpid(), fault[0]), fault[1])
        began, now = time.monotonic(), self.hearing.now
        if "capture_process" in fault:
            await until(lambda: self.hearing.microphone is MicrophoneState.NO_DEVICE)
        await until(lambda: self.hearing.microphone is MicrophoneState.OK)
        now = self.hearing.now if "recogniser_process" not in fault else now + SAMPLE_RATE // 4
        await until(lambda: self.hearing.heard >= now)
        return time.monotonic() - began


async def measure(engine, fault, sound):
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home
        receiver, run = Receiver(Path(home)), Run(engine)
        receiver.plug()
        following = asyncio.create_task(run.follow())
        try:
            await until(lambda: run.hearing.heard)
            receiver.play(sound, sound)
            await asyncio.sleep(FAULT_AT_S)
            seconds = await run.suffer(fault, receiver) if fault else 0.0
            await until(lambda: not receiver.blocks)
            await until(lambda end=run.hearing.now: run.hearing.heard > end + 2 * SAMPLE_RATE)
        finally:
            following.cancel()
            await asyncio.wait([following])
            receiver.close()
    return seconds, run.text


def main():
    engine = sys.argv[1] if len(sys.argv) > 1 else DEFAULT_ENGINE
    prepare_engine(engine, "ja")
    os.environ["JIMAKUBOX_MODELS"] = str(models_dir())
    speech = load_audio(demo_recording("ja"))[: SPEECH_S * SAMPLE_RATE]
    sound = np.clip(soxr.resample(speech, SAMPLE_RATE, RATE), -1, 1)
    undisturbed = None
    print("fault                  back in  text changed")
    for name, fault in FAULTS.items():
        seconds, text = asyncio.run(measure(engine, fault, sound))
        undisturbed = undisturbed or text
        print(f"{name:22} {seconds:5.1f} s {error_rate(undisturbed, text, 'ja'):13.1%}  {text}")


if __name__ == "__main__":
    main()
