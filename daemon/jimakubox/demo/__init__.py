"""A minute of synthetic lecture in each language. `bench/make_demo.py` makes the recordings."""

from pathlib import Path

_FOLDER = Path(__file__).parent


def demo_recording(lang: str) -> Path:
    return _FOLDER / f"{lang}.ogg"


def demo_script(lang: str) -> str:
    """What the recording says, fillers included, one sentence a line."""
    return (_FOLDER / f"{lang}.txt").read_text(encoding="utf-8")
