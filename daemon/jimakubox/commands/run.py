"""`jimakubox run`: the daemon."""

import argparse
from pathlib import Path

from jimakubox.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--input", type=Path, metavar="FILE", help="play this recording in place of the microphone"
    )
    source.add_argument("--demo", action="store_true", help="play a minute of synthetic lecture")
    parser.add_argument(
        "--port", type=options.between(0, 65535), metavar="N", help="for the pages (default: 8080)"
    )
    parser.add_argument(
        "--simulate", action="store_true", help="show the prompter, OLED and button on a page"
    )
    options.add_state_dir(parser)
    options.add_language(parser, default=None)
    options.add_engine(parser, default=None)
    options.add_threads(parser, default=None)


def run(args: argparse.Namespace) -> None:
    # Imported here so that `--help` does not wait for the web server to load.
    from jimakubox.room.launch import launch

    launch(args)
