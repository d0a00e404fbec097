"""The whole daemon with everything switched on: devices, a course, an editor and viewers."""

import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from jimakubox.recogniser.registry import DEFAULT_ENGINE, prepare_engine
from jimakubox_models.home import models_dir
from tests.audience import audience_of
from tests.daemons import running_daemon
from tests.waiting import until

MATERIALS = {"ja": "text/lecture_notes_ja/md2019/*", "en": "text/earnings22_pairs/*.clean.txt"}


def environment(home: Path, lang: str, **rigging: str) -> dict[str, str]:
    """ALSA reads its devices from `home`. See `rigged.py` for the rigging."""
    prepare_engine(DEFAULT_ENGINE, lang)
    paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]
    return {
        **os.environ,
        **rigging,
        "HOME": str(home),
        "TMPDIR": str(home),
        "JIMAKUBOX_MODELS": str(models_dir()),
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
    }


def create_course(state: Path, corpus: Path, lang: str) -> int:
    """Returns how many terms it has."""

    def course(*words: object) -> str:
        command = [sys.executable, "-m", "jimakubox", "course", *words, "--state-dir", state]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    course("create", "Course", "--lang", lang, "--keep-days", "30")
    course("add", "Course", *sorted(corpus.glob(MATERIALS[lang])))
    return len(course("terms", "Course").splitlines())


@asynccontextmanager
async def full_box(state: Path, lang: str, env: dict[str, str], viewers: int):
    options = "--simulate", "--lang", lang, "--engine", DEFAULT_ENGINE, "--threads", 1
    async with (
        running_daemon(state, *options, module="bench.rigged", stderr=None, env=env) as daemon,
        audience_of(daemon, viewers) as audience,
    ):
        await until(lambda: audience.editor.status)
        await start_lecture(audience.editor)
        yield daemon, audience


async def start_lecture(editor) -> None:
    await editor.send("start")
    await editor.send("course", course=editor.status["courses"][0][0])
