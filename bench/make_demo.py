"""Synthesise the demo recordings from their scripts: `python -m bench.make_demo`."""

from pathlib import Path

import numpy as np

from bench.synthesis import RATE, english_voice, japanese_voice, write_opus

DEMO = Path(__file__).parents[1] / "daemon" / "jimakubox" / "demo"
PAUSE = np.zeros(int(0.7 * RATE), dtype=np.float32)


def main() -> None:
    for lang, speak in (("ja", japanese_voice()), ("en", english_voice())):
        sentences = (DEMO / f"{lang}.txt").read_text(encoding="utf-8").splitlines()
        parts = [PAUSE, *(part for line in sentences for part in (speak(line), PAUSE))]
        samples = np.concatenate(parts)
        write_opus(DEMO / f"{lang}.ogg", samples, bit_rate=24_000)
        print(f"{lang}: {len(samples) / RATE:.1f} s")


if __name__ == "__main__":
    main()
