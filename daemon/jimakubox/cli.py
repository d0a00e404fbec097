"""The command line. A command's module loads only when it is asked for, so help is instant."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from jimakubox.errors import UserError

COMMANDS = {
    "run": "caption the microphone, or a recording at real speed",
    "transcribe": "caption a recording to standard output",
    "phrases": "cut lines of text into labelled phrases",
    "align": "merge human captions with recognition",
    "setup": "download the models and choose the engine for this machine",
    "doctor": "check the devices, models, disk, clock and speed",
    "course": "manage courses, their materials and their terms",
    "search": "search past lectures by text or by sound",
    "export": "write out a lecture's transcript",
    "backup": "save everything that the box has stored",
    "restore": "put a backup in place",
    "train": "rebuild the trained models from a corpus",
    "evaluate": "measure accuracy, delay and triage on a corpus",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # What a Japanese input method gives for the space bar. argparse escapes it in some errors.
        if "\u3000" in message or r"\u3000" in message:
            message += ". Part the words with half-width spaces"
        super().error(message)


def build_parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="jimakubox", description="Live lecture captions, offline, in Japanese and English."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"jimakubox.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # numpy's matrices here are tiny; its idle threads would only spin against the recogniser.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = (sys.argv[1:] if argv is None else argv) or ["--help"]
    try:
        args = build_parser(words[0]).parse_args(words)
        return int(args.run(args) or 0)
    except UserError as error:
        print(f"jimakubox: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
