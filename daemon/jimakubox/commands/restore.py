"""`jimakubox restore`."""

import argparse
import sys
from pathlib import Path

from jimakubox.archive.backup import finish_restore, holds_anything, stage_restore
from jimakubox.commands.options import add_state_dir
from jimakubox.errors import UserError
from jimakubox.state_lock import sole_use


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file that `jimakubox backup` wrote")
    parser.add_argument(
        "--replace", action="store_true", help="delete the courses and lectures that are here now"
    )
    add_state_dir(parser)


def run(args: argparse.Namespace) -> None:
    if not args.file.is_file():
        raise UserError(f"No such file: {args.file}. Give a zip file from `jimakubox backup`.")
    with sole_use(args.state_dir):
        if holds_anything(args.state_dir) and not args.replace:
            raise UserError(
                f"{args.state_dir} has courses or lectures, which restoring would delete. "
                "Back them up if you need them, and add --replace."
            )
        stage_restore(args.file, args.state_dir)
        finish_restore(args.state_dir)
    print(f"Restored {args.file} into {args.state_dir}.", file=sys.stderr)
