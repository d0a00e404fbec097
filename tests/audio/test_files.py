import tracemalloc

import av
import numpy as np
import pytest

from jimakubox.audio.files import load_audio, read_audio
from jimakubox.audio.level import rms
from jimakubox.audio.wav import wav_of
from jimakubox.errors import UserError
from tests.recordings import write_recording
from tests.sounds import RATE, hiss, silence

TONE = (0.2 * np.sin(2 * np.pi * 440 * np.arange(3 * RATE) / RATE)).astype(np.float32)


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


@pytest.mark.parametrize(
    ("suffix", "rate"),
    [
        ("wav", 8000),
        ("wav", 96000),
        ("flac", 22050),
        ("mp3", 44100),
        ("m4a", 44100),
        ("ogg", 48000),
        ("mp4", 48000),
    ],
)
def test_every_format_and_rate_gives_the_same_sound(tmp_path, suffix, rate):
    samples = load_audio(write_recording(tmp_path / f"第1回: a b.{suffix}", [TONE, TONE], rate))
    assert len(samples) == pytest.approx(len(TONE), abs=0.1 * RATE)
    assert pitch(samples) == pytest.approx(440, abs=1)
    assert rms(samples) == pytest.approx(rms(TONE), rel=0.1)


@pytest.mark.parametrize(("left", "right"), [(1, 0), (0, 1), (1, -1)])
def test_a_voice_on_either_side_or_in_opposite_phase_is_heard(tmp_path, left, right):
    samples = load_audio(write_recording(tmp_path / "a.wav", [TONE * left, TONE * right]))
    assert rms(samples) > 0.45 * rms(TONE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"Notes, not sound.\n" * 99, "not a recording"), (b"RIFF", "cut short")],
)
def test_what_is_not_a_recording_is_refused_at_once(tmp_path, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_audio(tmp_path / "a.wav")


def test_a_tag_in_shift_jis_is_no_obstacle(tmp_path):
    title = b"INAM\4\0\0\0" + "講義".encode("cp932")
    content = wav_of(TONE)
    (tmp_path / "a.wav").write_bytes(content[:36] + b"LIST\x10\0\0\0INFO" + title + content[36:])
    assert len(load_audio(tmp_path / "a.wav")) == len(TONE)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.wav: No such file"):
        read_audio(tmp_path / "a.wav")
    with pytest.raises(UserError, match="Is a directory"):
        read_audio(tmp_path)


@pytest.mark.parametrize(
    ("suffix", "rate", "options"),
    [
        *((suffix, RATE, {}) for suffix in ["wav", "flac", "aiff", "mp3", "ogg", "webm"]),
        ("mp3", 44100, {}),
        ("wav", RATE, {"rf64": "always"}),
        ("m4a", RATE, {"movflags": "faststart"}),
    ],
)
def test_a_file_that_breaks_off_gives_what_it_has_and_says_so(tmp_path, suffix, rate, options):
    path = write_recording(tmp_path / f"a.{suffix}", hiss(10, 0.1), rate, **options)
    assert len(load_audio(path)) > 9.9 * RATE
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    blocks = []
    with pytest.raises(UserError, match="cut short after"):
        blocks.extend(read_audio(path))
    assert sum(map(len, blocks)) > 4 * RATE


def test_a_damaged_moment_does_not_lose_the_rest(tmp_path):
    path = write_recording(tmp_path / "a.mp3", hiss(10, 0.1))
    content = bytearray(path.read_bytes())
    content[9000:9400] = bytes(range(200)) * 2
    path.write_bytes(content + b"APETAGEX" + bytes(900))
    assert len(load_audio(path)) > 9.5 * RATE


@pytest.mark.parametrize("suffix", ["flac", "ogg"])
def test_a_damaged_stretch_is_reported_and_moves_nothing_after_it(tmp_path, suffix):
    path = write_recording(tmp_path / f"a.{suffix}", hiss(10, 0.1))
    content, quarter = bytearray(path.read_bytes()), path.stat().st_size // 4
    content[quarter : 2 * quarter] = bytes(quarter)
    path.write_bytes(content)
    blocks = []
    with pytest.raises(UserError, match="are damaged"):
        blocks.extend(read_audio(path))
    assert sum(map(len, blocks)) == pytest.approx(10 * RATE, rel=0.01)


@pytest.mark.parametrize(("suffix", "rates"), [("mp3", [32000, 48000]), ("ogg", [48000] * 2)])
def test_files_joined_end_to_end_and_tagged_are_whole(tmp_path, suffix, rates):
    parts = [write_recording(tmp_path / f"{rate}.{suffix}", TONE, rate) for rate in rates]
    joined = tmp_path / f"joined.{suffix}"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts) + b"TAG".ljust(128))
    assert len(load_audio(joined)) == pytest.approx(2 * len(TONE), rel=0.03)


@pytest.mark.parametrize(
    "stated",
    [0xFFFFFF00, 0, 2000, 2 * len(TONE) + 44],
    ids=["streamed", "never closed", "battery died", "miscounted"],
)
def test_a_wav_with_a_wrong_length_is_whole(tmp_path, stated):
    content = bytearray(wav_of(TONE))
    content[4:8] = (stated + 36).to_bytes(4, "little")
    content[40:44] = stated.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(content)
    assert len(load_audio(tmp_path / "a.wav")) == len(TONE)


def test_a_video_gives_the_track_that_a_player_would_from_the_time_that_it_starts(tmp_path):
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        spare, main = (container.add_stream("flac", rate=RATE, layout="mono") for _ in range(2))
        main.disposition = av.stream.Disposition.default
        for stream, sound, start in [(spare, silence(5), 0), (main, TONE, 2 * RATE)]:
            frame = av.AudioFrame.from_ndarray(sound[None], format="fltp", layout="mono")
            frame.sample_rate, frame.pts = RATE, start
            container.mux([*stream.encode(frame), *stream.encode(None)])
    samples = load_audio(tmp_path / "a.mkv")
    assert not samples[: 2 * RATE].any()
    assert samples[2 * RATE :] == pytest.approx(TONE, abs=1e-3)


def test_a_long_file_streams_in_constant_memory(tmp_path):
    path = write_recording(tmp_path / "a.flac", silence(300))
    tracemalloc.start()
    length = sum(map(len, read_audio(path)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length == 300 * RATE
    assert peak < 1_000_000
