"""Whisper's input: 80 log-mel bands every 10 ms, two to an encoder frame."""

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float32]

RATE = 16_000
FRAME = 320
HOP = 160
SPAN = 400
BANDS = 80
# The convolutions read two hops before a frame, and each hop's span is centred on it.
REACH = 2 * HOP + SPAN // 2
DYNAMIC_RANGE = 8.0


def _filters() -> Floats:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz, logarithmic above."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / growth, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(growth * (mels - 15)))
    bins = np.fft.rfftfreq(SPAN, 1 / RATE)
    rows = [
        np.interp(bins, edges[band : band + 3], [0, 2 / (edges[band + 2] - edges[band]), 0])
        for band in range(BANDS)
    ]
    return np.array(rows, np.float32).T


FILTERS = _filters()
TAPER = np.hanning(SPAN + 1)[:-1].astype(np.float32)


def log_mel(samples: Floats, first: int, end: int, peak: float) -> tuple[Floats, float]:
    """What the encoder needs for frames `first` to `end`, with silence beyond the samples.

    Whisper's floor lies a fixed way below the loudest band, so `peak` carries that between calls.
    """
    start, stop = first * FRAME - REACH, end * FRAME + SPAN // 2
    inside = samples[max(0, start) : stop]
    before = max(0, -start)
    padded = np.pad(inside, (before, stop - start - before - len(inside)))
    spans = np.lib.stride_tricks.sliding_window_view(padded, SPAN)[::HOP]
    power = np.square(np.abs(np.fft.rfft(spans * TAPER)))
    bands = np.log10(np.maximum(power @ FILTERS, 1e-10))
    peak = max(peak, float(bands.max()))
    return (np.maximum(bands, peak - DYNAMIC_RANGE) + 4) / 4, peak
