"""Writing recordings in the formats that people have."""

import av
import numpy as np
import soxr

CODECS = {"wav": "pcm_s16le", "flac": "flac", "mp3": "mp3", "m4a": "aac", "mp4": "aac"}
CODECS["aiff"] = "pcm_s16be"


def write_recording(path, channels, rate=16_000, codec=None, **options):
    """`channels` is one or two arrays at 16 kHz."""
    samples = soxr.resample(np.atleast_2d(channels).T.astype(np.float32), 16_000, rate).T
    layout = "stereo" if len(samples) == 2 else "mono"
    with av.open(str(path), "w", container_options=options) as container:
        codec = codec or CODECS.get(path.suffix[1:], "libopus")
        # At its default bit rate, the LAME in PyAV 19.2 fails to finish some 44.1 kHz files.
        quality = {"b": "96k"} if codec == "mp3" else {}
        stream = container.add_stream(codec, rate=rate, layout=layout, options=quality)
        for start in range(0, samples.shape[1], 4096):
            block = np.ascontiguousarray(samples[:, start : start + 4096])
            frame = av.AudioFrame.from_ndarray(block, format="fltp", layout=layout)
            frame.sample_rate, frame.pts = rate, start
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path
