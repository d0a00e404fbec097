"""A real ALSA capture device with no sound card: the `file` plug-in, fed through a FIFO."""

import fcntl
import os
import termios
import threading
import time
from contextlib import suppress

import numpy as np

from jimakubox_hw.microphone import BLOCK_S

RATE = 48_000
# The plug-in does not wait for the rest of a short read, so this must match what is asked for.
BLOCK = round(RATE * BLOCK_S)


def device_config(source):
    return (
        'pcm.testmic { type file; slave.pcm { type null }; file "/dev/null"; '
        f'infile "{source}"; format raw }}'
    )


def stereo(left, right):
    return (np.stack([left, right], axis=1).clip(-1, 1) * 32767).astype("<i2")


class Receiver:
    """A 48 kHz stereo receiver, for processes whose HOME is `home`."""

    def __init__(self, home):
        self.config = home / ".asoundrc"
        self.fifo = home / "receiver.fifo"
        os.mkfifo(self.fifo)
        self.pipe = os.open(self.fifo, os.O_RDWR | os.O_NONBLOCK)
        self.sending = False
        self.blocks = []
        # When each block that has been played went out.
        self.played_at = []
        self.stopped = threading.Event()
        self.thread = threading.Thread(target=self.stream)
        self.thread.start()

    def plug(self):
        self.config.write_text(device_config(self.fifo))
        self.sending = True

    def unplug(self):
        """As with real USB, the open stream just stops, with no error."""
        self.sending = False
        self.config.unlink()

    def play(self, left, right):
        frames = np.pad(stereo(left, right), [(0, -len(left) % BLOCK), (0, 0)])
        self.blocks += [block.tobytes() for block in frames.reshape(-1, BLOCK, 2)]

    def stream(self):
        due = time.monotonic()
        while not self.stopped.wait(due - time.monotonic()):
            due += BLOCK_S
            # Whole blocks only, and only while somebody reads: a card keeps no backlog either.
            if self.sending and self.unread() < 3 * BLOCK * 4:
                with suppress(BlockingIOError):
                    os.write(self.pipe, self.next_block())

    def next_block(self):
        if not self.blocks:
            return bytes(BLOCK * 4)
        self.played_at.append(time.monotonic())
        return self.blocks.pop(0)

    def unread(self):
        return int.from_bytes(fcntl.ioctl(self.pipe, termios.FIONREAD, bytes(4)), "little")

    def close(self):
        self.stopped.set()
        self.thread.join()
        os.close(self.pipe)
