"""`jimakubox setup`: get the models, choose the engine for this machine, and set the password."""

import argparse
from pathlib import Path

from jimakubox.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        action="append",
        dest="engines",
        metavar="NAME",
        help="audition only this engine; may be repeated (default: all for the language)",
    )
    parser.add_argument("--audio", type=Path, metavar="FILE", help="audition on this recording")
    parser.add_argument(
        "--transcript", type=Path, metavar="FILE", help="what is said in it: txt, srt or vtt"
    )
    parser.add_argument(
        "--from",
        type=Path,
        dest="source",
        metavar="FOLDER",
        help="take the published model files from FOLDER/ENGINE, not from the network",
    )
    parser.add_argument(
        "--keep", action="store_true", help="keep an earlier choice, and only ready its model"
    )
    parser.add_argument(
        "--password",
        action="store_true",
        help="only set the coordinator's password, from the keyboard or standard input",
    )
    options.add_language(parser, default=None)
    options.add_threads(parser, default=None)
    options.add_state_dir(parser)


def run(args: argparse.Namespace) -> None:
    from jimakubox.box import setting_up

    if args.password:
        setting_up.set_password(args.state_dir)
    else:
        setting_up.choose_engine(args)
        setting_up.offer_password(args.state_dir)
