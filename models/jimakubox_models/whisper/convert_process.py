"""The converting process. It reads its job from standard input, and writes any error back."""

import pickle
import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from safetensors import SafetensorError
from tqdm import tqdm

from jimakubox_models.errors import ModelError
from jimakubox_models.whisper.convert import convert
from jimakubox_models.whisper.mel import Floats


def run(name: str, source: Path, folder: Path, speech: Mapping[str, Sequence[Floats]]) -> None:
    steps = 2 + sum(map(len, speech.values()))
    with tqdm(total=steps, desc=f"Converting {name}", unit="step", file=sys.stderr) as bar:
        try:
            convert(source, folder, speech, bar.update)
        except (SafetensorError, ValueError, KeyError) as error:
            raise ModelError(
                f"The files in {source} are damaged ({error}). Delete them and try again."
            ) from error


if __name__ == "__main__":
    # Ctrl-C is the parent's to report.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        run(*pickle.load(sys.stdin.buffer))
    except (ModelError, OSError) as error:
        pickle.dump(error, sys.stdout.buffer)
