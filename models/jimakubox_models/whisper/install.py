"""Downloading a Whisper checkpoint by name and converting it, once."""

import fcntl
import logging
import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from jimakubox_models.errors import ModelError
from jimakubox_models.home import models_dir
from jimakubox_models.whisper.mel import Floats

REPOSITORIES = {"whisper-small": "openai/whisper-small", "whisper-base": "openai/whisper-base"}
FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
# Raised whenever the converted files change, so that stale ones are never opened.
FORMAT = 1


def whisper_folder(name: str) -> Path:
    return models_dir() / f"{name}-{FORMAT}"


def install_whisper(
    name: str, speech: Callable[[], Mapping[str, Sequence[Floats]]], source: Path | None = None
) -> None:
    """The folder appears whole or not at all. `source` holds the published files, if at hand."""
    folder = whisper_folder(name)
    if folder.is_dir():
        return
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                source = source or _download(name)
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                _convert(name, source, unfinished, speech())
                unfinished.rename(folder)
    except OSError as error:
        raise ModelError(
            f"Cannot set up {name} in {folder.parent}: {error.strerror}. "
            "Make 2 GB of room there, or set JIMAKUBOX_MODELS to another folder."
        ) from error


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    # Its retries would each add lines to what should be one.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(snapshot_download(REPOSITORIES[name], allow_patterns=FILES))
    # The hub's client passes on its HTTP library's errors as well as its own.
    except Exception as error:
        raise ModelError(
            f"Cannot download {REPOSITORIES[name]} from huggingface.co "
            f"({type(error.__cause__ or error).__name__}). Check the network and the free disk "
            "space, then try again."
        ) from error


def _convert(name: str, source: Path, folder: Path, speech: Mapping[str, Sequence[Floats]]) -> None:
    from safetensors import SafetensorError
    from tqdm import tqdm

    from jimakubox_models.whisper.convert import convert

    if missing := [file for file in FILES if not (source / file).is_file()]:
        raise ModelError(f"{source} has no {missing[0]}. Copy it from {REPOSITORIES[name]}.")
    steps = 2 + sum(map(len, speech.values()))
    with tqdm(total=steps, desc=f"Converting {name}", unit="step", file=sys.stderr) as bar:
        try:
            convert(source, folder, speech, bar.update)
        except (SafetensorError, ValueError, KeyError) as error:
            raise ModelError(
                f"The files in {source} are damaged ({error}). Delete them and try again."
            ) from error
    # The box is often unplugged, and the folder's name promises that its files are whole.
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
