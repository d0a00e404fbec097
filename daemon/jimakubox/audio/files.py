"""Reading any ordinary recording, a block at a time."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from jimakubox.audio.decoding import Decoder
from jimakubox.audio.headers import read_header
from jimakubox.errors import UserError
from jimakubox.speech import Samples, to_seconds

REMEDY = "Give a wav, flac, mp3, m4a, ogg or mp4 recording."
COPY_AGAIN = "Copy it again from its source."
# Lengths in headers are rough for lossy formats, which pad both ends.
LENGTH_SLACK_S = 1.0
# A playlist is a file too, and may name any URL.
LOCAL_ONLY = {"protocol_whitelist": "file"}


def read_audio(path: Path) -> Iterator[Samples]:
    """Mono 16 kHz blocks in constant memory.

    A file that cannot be played at all is refused here, before the first block is asked for.
    One that breaks off gives everything up to the break, and then the error.
    """
    blocks = _decode(path)
    first = next(blocks, None)
    if first is None:
        raise UserError(f"{path} holds no sound. {REMEDY}")
    return chain([first], blocks)


def load_audio(path: Path) -> Samples:
    return np.concatenate(list(read_audio(path)))


def _decode(path: Path) -> Iterator[Samples]:
    count = 0
    try:
        if path.is_file() and path.stat().st_size == 0:
            raise UserError(f"{path} is empty. {REMEDY}")
        # Opened here, so that FFmpeg never takes its name for a URL.
        with path.open("rb") as file:
            header = read_header(file)
            options = LOCAL_ONLY | ({"ignore_length": "1"} if header.is_stale else {})
            with av.open(file, "r", container_options=options) as container:
                # The track that a player would choose.
                stream = container.streams.best("audio")
                if not isinstance(stream, av.AudioStream):
                    raise UserError(f"{path} has no sound track. {REMEDY}")
                stated_s, decoder = header.seconds(container, stream), Decoder(container, stream)
                for block in decoder.blocks():
                    count += len(block)
                    yield block
    except av.FFmpegError as error:
        if not count:
            raise UserError(f"{path} is not a recording, or is cut short. {REMEDY}") from error
        raise _broken_off(path, count) from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if count and (header.is_cut or to_seconds(count) < stated_s - LENGTH_SLACK_S):
        raise _broken_off(path, count)
    if decoder.damaged_s > LENGTH_SLACK_S:
        raise UserError(
            f"{decoder.damaged_s:.0f} s of {path} are damaged and were skipped. {COPY_AGAIN}"
        )


def _broken_off(path: Path, count: int) -> UserError:
    return UserError(f"{path} is cut short after {to_seconds(count):.1f} s. {COPY_AGAIN}")
