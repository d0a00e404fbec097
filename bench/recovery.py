"""How soon the full box recovers from each fault: `python -m bench.recovery CORPUS`.

The same speech is played once for each fault, in real time, into a real ALSA device. The device
waits while nobody reads it, so the text shows the cost of a cut but not the words that a real
microphone would miss.
"""

import argparse
import asyncio
import os
import signal
import time
from functools import partial
from pathlib import Path

import numpy as np

from bench.stage import open_stage
from jimakubox.audio.files import load_audio
from jimakubox.demo import demo_recording
from jimakubox.evaluation.accuracy import error_rate
from jimakubox.pipeline.hearing import MicrophoneState
from jimakubox.speech import GAP_MARK, to_samples
from tests.waiting import until

SPEECH_S, FAULT_AT_S = 16, 9.0


async def heard_past(stage, position):
    await until(lambda: stage.hearing.heard >= position)


async def sound_is(stage, state):
    await until(lambda: stage.hearing.microphone is state)


async def no_fault(_):
    return time.monotonic()


async def harm_recogniser(how, stage):
    """Like each fault, it returns when it struck, once the box is over it."""
    struck = time.monotonic()
    os.kill(stage.child("recogniser"), how)
    await heard_past(stage, stage.hearing.now + to_samples(0.25))
    return struck


async def harm_capture(how, stage):
    struck = time.monotonic()
    os.kill(stage.child("capture"), how)
    await sound_is(stage, MicrophoneState.NO_DEVICE)
    await sound_is(stage, MicrophoneState.OK)
    await heard_past(stage, stage.hearing.now)
    return struck


async def replug(stage):
    stage.receiver.unplug()
    await sound_is(stage, MicrophoneState.NO_DEVICE)
    stage.receiver.plug()
    struck = time.monotonic()
    await sound_is(stage, MicrophoneState.OK)
    await heard_past(stage, stage.hearing.now)
    return struck


async def harm_prompter(how, stage):
    (display,) = stage.state.glob("jimakubox-*/fb0")
    pixels = np.memmap(display, np.uint64)
    struck = time.monotonic()
    os.kill(stage.child("prompter"), how)
    # Once the signal has landed, the screen is wiped, so that the next pixel is its successor's.
    await asyncio.sleep(0.1)
    pixels[:] = 0
    await until(pixels.any)
    return struck


FAULTS = {
    "None": no_fault,
    "Recogniser killed": partial(harm_recogniser, signal.SIGKILL),
    "Recogniser frozen": partial(harm_recogniser, signal.SIGSTOP),
    "Recogniser spinning": partial(harm_recogniser, signal.SIGUSR1),
    "Capture killed": partial(harm_capture, signal.SIGKILL),
    "Capture frozen": partial(harm_capture, signal.SIGSTOP),
    "Receiver put back": replug,
    "Prompter killed": partial(harm_prompter, signal.SIGKILL),
    "Prompter frozen": partial(harm_prompter, signal.SIGSTOP),
}


async def measure(corpus: Path) -> None:
    speech, undisturbed = load_audio(demo_recording("ja"))[: to_samples(SPEECH_S)], None
    print("| Fault | Back in | Text changed | Gap marks | Text |\n|---|---|---|---|---|")
    async with open_stage(corpus, "ja", viewers=6) as stage:
        for name, fault in FAULTS.items():
            stage.play(speech)
            await asyncio.sleep(FAULT_AT_S)
            struck = await fault(stage)
            seconds = time.monotonic() - struck
            await stage.played()
            text = "".join(text for _, text in stage.arrivals())
            undisturbed = undisturbed or text
            changed = error_rate(undisturbed, text, "ja")
            print(f"| {name} | {seconds:.1f} s | {changed:.0%} | {text.count(GAP_MARK)} | {text} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="for the course's materials")
    asyncio.run(measure(parser.parse_args().corpus))
