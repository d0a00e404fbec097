"""A lecture's sound in the store, for the courses that keep it."""

import io
import sqlite3

import av
import numpy as np

from jimakubox.speech import SAMPLE_RATE, Samples

_BITS_PER_SECOND = 20_000


def encode(samples: Samples) -> bytes:
    out = io.BytesIO()
    with av.open(out, "w", format="ogg") as container:
        # The lighter search costs a third of the CPU, which the recogniser needs.
        options = {"application": "voip", "compression_level": "3"}
        stream = container.add_stream("libopus", SAMPLE_RATE, options, layout="mono")
        stream.codec_context.bit_rate = _BITS_PER_SECOND
        frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="flt", layout="mono")
        frame.sample_rate = SAMPLE_RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return out.getvalue()


def _decode(opus: bytes) -> Samples:
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    with av.open(io.BytesIO(opus), "r") as container:
        frames = [*container.decode(audio=0), None]
        parts = [part.to_ndarray()[0] for frame in frames for part in resampler.resample(frame)]
    return np.concatenate(parts, dtype=np.float32)


def save_sound(db: sqlite3.Connection, lecture_id: int, start: int, end: int, opus: bytes) -> None:
    """Nothing is saved unless the lecture's course keeps sound at this moment."""
    db.execute(
        "REPLACE INTO sounds SELECT lectures.id, ?, ?, ? FROM lectures"
        " JOIN courses ON courses.id = course_id WHERE lectures.id = ? AND keep_sound",
        (start, end, opus, lecture_id),
    )


def has_sound(db: sqlite3.Connection, lecture_id: int) -> bool:
    return bool(db.execute("SELECT 1 FROM sounds WHERE lecture_id = ?", (lecture_id,)).fetchone())


def load_sound(db: sqlite3.Connection, lecture_id: int, start: int, end: int) -> Samples:
    """Silence wherever nothing was kept, as in a pause. It stops where the kept sound stops."""
    (last,) = db.execute(
        "SELECT max(end) FROM sounds WHERE lecture_id = ?", (lecture_id,)
    ).fetchone()
    end = max(start, min(end, last or 0))
    sound = np.zeros(end - start, np.float32)
    for row in db.execute(
        "SELECT start, end, opus FROM sounds WHERE lecture_id = ? AND start < ? AND end > ?",
        (lecture_id, end, start),
    ):
        piece = _decode(row["opus"])[
            max(0, start - row["start"]) : min(end, row["end"]) - row["start"]
        ]
        at = max(0, row["start"] - start)
        sound[at : at + len(piece)] = piece
    return sound
