"""faster-whisper on a finished lecture, whole and clip by clip. Runs in the peers' environment.

Usage: offline_peer.py MODEL_FOLDER LECTURE.npz LANG. Prints one JSON object.
"""

import json
import sys
import time

import numpy as np
from faster_whisper import WhisperModel


def main() -> None:
    folder, path, lang = sys.argv[1:]
    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=1)
    with np.load(path) as lecture:
        samples, spans = lecture["samples"], lecture["spans"]
    results = {}
    for name, pieces in {
        "whole file": [samples],
        "clip by clip": [samples[start:end] for start, end in spans],
    }.items():
        began = time.process_time()
        texts = [s.text for piece in pieces for s in model.transcribe(piece, language=lang)[0]]
        results[name] = {"text": " ".join(texts), "cpu_s": time.process_time() - began}
    print(json.dumps(results))


if __name__ == "__main__":
    main()
