"""WhisperLiveKit fed a lecture at real speed. Runs in the peers' environment.

Usage: live_peer.py POLICY CT2_FOLDER TORCH_FOLDER LECTURE.npz WARMUP_AUDIO LANG.
Prints one JSON list of [seconds, text]: each piece of its final text, and when it first stood.
"""

import asyncio
import json
import os
import sys
import time

import numpy as np
from whisperlivekit import AudioProcessor, TranscriptionEngine

RATE = 16_000
BLOCK = 1024
MOST_OVERTIME_S = 60


async def listen(engine: TranscriptionEngine, samples: np.ndarray) -> list[tuple[float, str]]:
    processor = AudioProcessor(transcription_engine=engine)
    results = await processor.create_tasks()
    states, began = [(0.0, "")], time.monotonic()

    async def watch() -> None:
        async for result in results:
            text = "".join(line.text or "" for line in result.lines)
            states.append((time.monotonic() - began, "".join(filter(str.isalnum, text))))

    watching = asyncio.create_task(watch())
    pcm = (samples * 32767).astype("<i2")
    for end in range(BLOCK, len(pcm), BLOCK):
        await asyncio.sleep(began + end / RATE - time.monotonic())
        await processor.process_audio(pcm[end - BLOCK : end].tobytes())
    await processor.process_audio(b"")
    await asyncio.wait([watching], timeout=MOST_OVERTIME_S)
    final, arrivals, shown = states[-1][1], [], 0
    for seconds, text in states:
        agreed = len(os.path.commonprefix([text, final]))  # noqa: RUF071
        if agreed > shown:
            arrivals.append((seconds, final[shown:agreed]))
            shown = agreed
    return arrivals


def main() -> None:
    policy, ct2, weights, path, warmup, lang = sys.argv[1:]
    models = {
        "localagreement": {"model_dir": ct2},
        "simulstreaming": {"encoder_model_path": ct2, "decoder_model_path": weights},
    }
    engine = TranscriptionEngine(
        backend_policy=policy,
        backend="faster-whisper",
        lan=lang,
        pcm_input=True,
        # Its defaults add passes at every pause, and then one core falls a minute behind.
        vac=False,
        min_chunk_size=0.5,
        warmup_file=warmup,
        **models[policy],
    )
    with np.load(path) as lecture:
        print(json.dumps(asyncio.run(listen(engine, lecture["samples"]))))


if __name__ == "__main__":
    main()
