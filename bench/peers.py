"""The peers, in an environment of their own, with the same published weights in int8."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download

from jimakubox.corpus.lecture import Lecture
from jimakubox.demo import demo_recording
from jimakubox.speech import to_samples

PACKAGES = ["faster-whisper", "whisperlivekit", "transformers"]
# Otherwise a third of the live peer's time goes on the kernel mapping its arrays afresh.
KEEP_FREED_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": "2000000000",
    "MALLOC_TRIM_THRESHOLD_": "4000000000",
    "MALLOC_ARENA_MAX": "1",
}
HERE = Path(__file__).parent


class Peers:
    def __init__(self, work: Path, environment: Path | None) -> None:
        self._work = work
        self._bin = (environment or work / "peers") / "bin"
        if not self._bin.exists():
            subprocess.run([sys.executable, "-m", "venv", self._bin.parent], check=True)
            subprocess.run([self._bin / "pip", "install", *PACKAGES], check=True)

    def offline(self, lecture: Lecture, model: str, lang: str) -> dict[str, Any]:
        """faster-whisper's text and CPU time, by method."""
        return self._run(
            "offline_peer.py", self._converted(model), self._saved(lecture, lang), lang
        )

    def live(self, lecture: Lecture, model: str, lang: str, policy: str) -> list[tuple[int, str]]:
        """WhisperLiveKit's text, piece by piece, with the stream time at which each arrived."""
        weights = snapshot_download(f"openai/{model}", allow_patterns=["*.json", "*.safetensors"])
        arrivals = self._run(
            "live_peer.py",
            policy,
            self._converted(model),
            weights,
            self._saved(lecture, lang),
            demo_recording(lang),
            lang,
        )
        return [(to_samples(seconds), text) for seconds, text in arrivals]

    def _converted(self, model: str) -> Path:
        folder = self._work / f"ct2-{model}"
        if not folder.exists():
            options = ["--quantization", "int8", "--copy_files", "tokenizer.json"]
            converter = self._bin / "ct2-transformers-converter"
            subprocess.run(
                [converter, "--model", f"openai/{model}", "--output_dir", folder, *options],
                check=True,
            )
        return folder

    def _saved(self, lecture: Lecture, lang: str) -> Path:
        path = self._work / f"lecture-{lang}-{len(lecture.samples)}.npz"
        spans = [(sentence.start, sentence.end) for sentence in lecture.sentences]
        np.savez(path, samples=lecture.samples, spans=spans)
        return path

    def _run(self, script: str, *arguments: object) -> Any:
        threads = str(len(os.sched_getaffinity(0)))
        done = subprocess.run(
            [self._bin / "python", HERE / script, *map(str, arguments)],
            env=os.environ | KEEP_FREED_MEMORY | {"OMP_NUM_THREADS": threads},
            stdout=subprocess.PIPE,
            check=True,
        )
        return json.loads(done.stdout.splitlines()[-1])
