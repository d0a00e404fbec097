"""Reading any ordinary recording, a block at a time."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from jimakubox.audio.level import Mixer
from jimakubox.errors import UserError
from jimakubox.speech import SAMPLE_RATE, Samples, to_seconds

REMEDY = "Give a wav, flac, mp3, m4a, ogg or mp4 recording."
COPY_AGAIN = "Copy it again from its source."
# Lengths in headers are rough for lossy formats, which pad both ends.
LENGTH_SLACK_S = 1.0


def read_audio(path: Path) -> Iterator[Samples]:
    """Mono 16 kHz blocks in constant memory.

    A file that cannot be played at all is refused here, before the first block is asked for.
    One that breaks off gives everything up to the break, and then the error.
    """
    blocks = _decode(path)
    first = next(blocks, None)
    if first is None:
        raise UserError(f"{path} holds no sound. {REMEDY}")

    def all_blocks() -> Iterator[Samples]:
        yield first
        yield from blocks

    return all_blocks()


def load_audio(path: Path) -> Samples:
    return np.concatenate(list(read_audio(path)))


def _decode(path: Path) -> Iterator[Samples]:
    count = 0
    damaged: list[float] = []
    try:
        if path.is_file() and path.stat().st_size == 0:
            raise UserError(f"{path} is empty. {REMEDY}")
        # So that FFmpeg never takes the file's name, or a playlist in it, for a URL.
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"protocol_whitelist": "file"}) as container,
        ):
            if not container.streams.audio:
                raise UserError(f"{path} has no sound track. {REMEDY}")
            stream = container.streams.audio[0]
            is_short_wav = container.format.name == "wav" and _is_short_wav(path)
            promised = _promised_seconds(container, stream)
            for block in _mono_blocks(_frames(container.demux(stream), damaged)):
                count += len(block)
                yield block
    except av.FFmpegError as error:
        if not count:
            raise UserError(f"{path} is not a recording, or is cut short. {REMEDY}") from error
        raise _broken_off(path, count) from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if count and (is_short_wav or to_seconds(count) < promised - LENGTH_SLACK_S):
        raise _broken_off(path, count)
    if sum(damaged) > LENGTH_SLACK_S:
        raise UserError(
            f"{sum(damaged):.0f} s of {path} are damaged and were skipped. {COPY_AGAIN}"
        )


def _promised_seconds(container: av.container.InputContainer, stream: av.AudioStream) -> float:
    """The length that the header states, in the formats where it is no estimate."""
    exact = {"flac", "mp4"} & set(container.format.name.split(","))
    if exact and stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return 0.0


def _is_short_wav(path: Path) -> bool:
    """FFmpeg quietly plays what there is. Streaming recorders state a huge size, meaning none."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        stated = int.from_bytes(file.read(8)[4:], "little")
    return path.stat().st_size < stated < 0x7FFF0000


def _broken_off(path: Path, count: int) -> UserError:
    return UserError(f"{path} is cut short after {to_seconds(count):.1f} s. {COPY_AGAIN}")


def _frames(
    packets: "Iterator[av.Packet[av.AudioStream]]", damaged: list[float]
) -> Iterator[av.AudioFrame]:
    """A bad packet costs only its own moment, whose length is added to `damaged`."""
    for packet in packets:
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            damaged.append(float((packet.duration or 0) * (packet.time_base or 0)))


def _mono_blocks(frames: Iterator[av.AudioFrame]) -> Iterator[Samples]:
    mixer = Mixer()
    for frame in _resampled(frames):
        yield mixer.mix(np.asarray(frame.to_ndarray(), dtype=np.float32))


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    # Joined recordings may change rate or channels part-way, which one resampler refuses.
    shape = None
    resampler = av.AudioResampler()
    for frame in frames:
        if shape != (now := (frame.format.name, frame.layout.name, frame.sample_rate)):
            yield from resampler.resample(None)
            shape, resampler = now, av.AudioResampler("fltp", rate=SAMPLE_RATE)
        yield from resampler.resample(frame)
    yield from resampler.resample(None)
