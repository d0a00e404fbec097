"""What a recording says of its own length. FFmpeg plays what it finds, and never compares."""

import re
from dataclasses import dataclass
from typing import BinaryIO

import av

# Writers miscount a WAV header by a few bytes, and taggers add to the end without counting.
WAV_SLACK_BYTES = 65_536
WAV_MISCOUNT_BYTES = 64
# Streaming recorders state a huge size, meaning none.
WAV_SIZE_UNKNOWN = 0x7FFF0000
OGG_HEADER_BYTES = 27
LONGEST_OGG_PAGE = OGG_HEADER_BYTES + 255 * 256
ID3_HEADER_BYTES = 10
# An encoder's first frame may hold no sound, only the number of frames that follow.
MP3_FRAME_COUNT = re.compile(
    rb"\xff.{12,37}?(?:(?:Xing|Info)\0\0\0[\1\3\5\7\x09\x0b\x0d\x0f]|VBRI.{10})(.{4})", re.S
)


@dataclass(frozen=True, slots=True)
class Header:
    """The defaults are for a file that says nothing."""

    is_cut: bool = False
    # A recorder that loses power leaves the length that it last wrote, and sound beyond it.
    is_stale: bool = False
    mp3_frames: int = 0
    is_rf64: bool = False

    def seconds(self, container: av.container.InputContainer, stream: av.AudioStream) -> float:
        """The stated length, or 0 where FFmpeg's would be a guess from the bit rate."""
        kinds = set(container.format.name.split(","))
        if self.mp3_frames and "mp3" in kinds and (rate := stream.codec_context.sample_rate):
            return self.mp3_frames * (1152 if rate >= 32_000 else 576) / rate
        if stream.duration and stream.time_base:
            exact = self.is_rf64 or kinds & {"aiff", "flac", "mp4"}
            return float(stream.duration * stream.time_base) if exact else 0.0
        # Matroska states only its longest track's.
        if "matroska" in kinds and len(container.streams) == 1:
            return ((container.duration or 0) - (container.start_time or 0)) / av.time_base
        return 0.0


def read_header(file: BinaryIO) -> Header:
    """Leaves the file at its start."""
    if not file.seekable():
        return Header()
    size = file.seek(0, 2)
    try:
        opening = _read(file, 0, ID3_HEADER_BYTES)
        if opening.startswith(b"RIFF"):
            stated = int.from_bytes(opening[4:8], "little")
            is_cut = size + WAV_MISCOUNT_BYTES < stated < WAV_SIZE_UNKNOWN
            return Header(is_cut, is_stale=size > stated + WAV_SLACK_BYTES)
        if opening.startswith(b"OggS"):
            tail = _read(file, max(0, size - 2 * LONGEST_OGG_PAGE), 2 * LONGEST_OGG_PAGE)
            return Header(_ends_inside_a_page(tail))
        count = MP3_FRAME_COUNT.match(_read(file, _id3_length(opening), 64))
        frames = int.from_bytes(count[1], "big") if count else 0
        return Header(mp3_frames=frames, is_rf64=opening.startswith(b"RF64"))
    finally:
        file.seek(0)


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)


def _ends_inside_a_page(tail: bytes) -> bool:
    """Not the end-of-stream flag, which many recorders never set."""
    if (page := tail.rfind(b"OggS\0")) < 0:
        return False
    table = page + OGG_HEADER_BYTES
    segments = sum(tail[table - 1 : table])
    return table + segments + sum(tail[table : table + segments]) > len(tail)


def _id3_length(opening: bytes) -> int:
    if not opening.startswith(b"ID3"):
        return 0
    # Seven bits to a byte.
    return ID3_HEADER_BYTES + sum(byte << 7 * n for n, byte in enumerate(reversed(opening[6:])))
