"""Downloading a Whisper checkpoint by name and converting it, once."""

import logging
import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from jimakubox_models.checksums import seal
from jimakubox_models.errors import ModelError
from jimakubox_models.home import install_once, models_dir
from jimakubox_models.whisper.mel import Floats

REPOSITORIES = {"whisper-small": "openai/whisper-small", "whisper-base": "openai/whisper-base"}
FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
# Raised whenever the converted files change, so that stale ones are never opened.
FORMAT = 2


def whisper_folder(name: str) -> Path:
    return models_dir() / f"{name}-{FORMAT}"


def install_whisper(
    name: str, speech: Callable[[], Mapping[str, Sequence[Floats]]], source: Path | None = None
) -> None:
    """The folder appears whole or not at all. `source` holds the published files, if at hand."""
    folder = whisper_folder(name)

    def install(lock: int) -> None:
        files = source or _download(name)
        if missing := [file for file in FILES if not (files / file).is_file()]:
            raise ModelError(f"{files} has no {missing[0]}. Copy it from {REPOSITORIES[name]}.")
        unfinished = folder.with_name(f"{folder.name}.unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        _convert((name, files, unfinished, speech()), lock)
        seal(unfinished)
        unfinished.rename(folder)

    install_once(folder, install)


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


def _convert(job: tuple[str, Path, Path, Mapping[str, Sequence[Floats]]], lock: int) -> None:
    """In a process of its own, so that running out of memory ends in a message.

    That process shares the lock, so no other conversion starts even if this one's parent is killed.
    """
    ended = subprocess.run(
        [sys.executable, "-P", "-m", "jimakubox_models.whisper.convert_process"],
        input=pickle.dumps(job),
        stdout=subprocess.PIPE,
        pass_fds=[lock],
        # Left to itself, glibc keeps a gigabyte of freed arrays in its heap. See mallopt(3).
        env=os.environ | {"MALLOC_MMAP_THRESHOLD_": "131072"},
    )
    if ended.returncode:
        raise ModelError(
            f"Converting {job[0]} crashed, most likely for want of memory. "
            "Close other programs, or choose a smaller engine."
        )
    if ended.stdout:
        raise pickle.loads(ended.stdout)
