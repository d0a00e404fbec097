"""The models that are used just as their makers publish them: Vosk's and ReazonSpeech."""

import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from jimakubox_models.checksums import seal
from jimakubox_models.errors import ModelError
from jimakubox_models.fetch import fetch
from jimakubox_models.home import install_once, models_dir

VOSK_FILES = ("am/final.mdl", "conf/mfcc.conf", "conf/model.conf")
REAZON_FILES = {
    "tokens": "tokens.txt",
    "encoder": "encoder-epoch-99-avg-1.int8.onnx",
    "decoder": "decoder-epoch-99-avg-1.onnx",
    "joiner": "joiner-epoch-99-avg-1.int8.onnx",
}
NEEDED = {"vosk": VOSK_FILES, "reazonspeech": tuple(REAZON_FILES.values())}


@dataclass(frozen=True)
class Published:
    name: str
    site: str
    # With none, the model is one zip that holds a folder of its name.
    files: tuple[str, ...] = ()

    @property
    def downloads(self) -> tuple[str, ...]:
        return self.files or (f"{self.name}.zip",)


VOSK_SITE = "https://alphacephei.com/vosk/models"
CATALOGUE = {
    ("vosk", "ja"): Published("vosk-model-small-ja-0.22", VOSK_SITE),
    ("vosk", "en"): Published("vosk-model-small-en-us-0.15", VOSK_SITE),
    ("reazonspeech", "ja"): Published(
        "reazonspeech-k2-v2",
        "https://huggingface.co/reazon-research/reazonspeech-k2-v2/resolve/main",
        NEEDED["reazonspeech"],
    ),
}


def model_folder(name: str, lang: str) -> Path:
    """The checked folder of an engine's name: `vosk`, or `vosk:FOLDER` for the owner's own."""
    engine, _, own = name.partition(":")
    folder = Path(own).expanduser() if own else models_dir() / _published(engine, lang).name
    if not own and not folder.exists():
        raise ModelError(f"{engine} is not set up. Run `jimakubox setup --lang {lang}`.")
    _check(engine, folder)
    return folder


def install_published(name: str, lang: str, source: Path | None = None) -> None:
    """The folder appears whole or not at all. `source` holds the downloads, packed or not."""
    engine, _, own = name.partition(":")
    if own:
        model_folder(name, lang)
        return
    model = _published(engine, lang)
    folder = models_dir() / model.name
    install_once(folder, lambda _: _install(engine, model, folder, source))


def _published(engine: str, lang: str) -> Published:
    if (engine, lang) not in CATALOGUE:
        raise ModelError(f"{engine} has no model for --lang {lang}. Choose another engine.")
    return CATALOGUE[engine, lang]


def _install(engine: str, model: Published, folder: Path, source: Path | None) -> None:
    downloads = folder.with_name(f"{model.name}.downloads")
    unfinished = folder.with_name(f"{model.name}.unfinished")
    if source is None:
        downloads.mkdir(exist_ok=True)
        for name in model.downloads:
            fetch(f"{model.site}/{name}", downloads / name)
    try:
        shutil.rmtree(unfinished, ignore_errors=True)
        _gather(model, source or downloads, unfinished)
        _check(engine, unfinished / model.name)
        seal(unfinished / model.name)
        (unfinished / model.name).rename(folder)
    finally:
        # Damaged downloads too, or every later try would stumble on them.
        for scratch in (unfinished, downloads):
            shutil.rmtree(scratch, ignore_errors=True)


def _gather(model: Published, source: Path, into: Path) -> None:
    if (source / model.name).is_dir():
        shutil.copytree(source / model.name, into / model.name, copy_function=shutil.copyfile)
    elif missing := [name for name in model.downloads if not (source / name).is_file()]:
        raise ModelError(f"{source} has no {missing[0]}. Get it from {model.site}/{missing[0]}")
    elif model.files:
        (into / model.name).mkdir(parents=True)
        for name in model.files:
            shutil.copyfile(source / name, into / model.name / name)
    else:
        try:
            with zipfile.ZipFile(source / model.downloads[0]) as archive:
                archive.extractall(into)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise ModelError(f"{model.downloads[0]} is damaged. Download it again.") from error


def _check(engine: str, folder: Path) -> None:
    # sherpa-onnx ends the whole process on a missing file, so this comes first.
    for name in NEEDED[engine]:
        if not (folder / name).is_file():
            raise ModelError(f"{folder} has no {name}. Give the whole folder of a {engine} model.")
