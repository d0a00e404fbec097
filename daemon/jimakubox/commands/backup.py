"""`jimakubox backup`."""

import argparse
import sys
import time
from pathlib import Path

from jimakubox.archive.backup import save_backup
from jimakubox.commands.options import add_state_dir
from jimakubox.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, default=Path(), help="a new zip file, or a folder for one"
    )
    add_state_dir(parser)


def run(args: argparse.Namespace) -> None:
    path = args.file
    if path.is_dir():
        path /= time.strftime("jimakubox-%Y%m%d-%H%M%S.zip")
    elif path.suffix.lower() != ".zip":
        # Most likely a stick that is not mounted. A file of its name would be on the card itself.
        raise UserError(f"There is no folder {path}. Check the path, or end the name with .zip.")
    if path.exists():
        raise UserError(f"{path} is there already. Choose another name, or move it away.")
    save_backup(args.state_dir, path)
    print(f"Saved {path}. It holds every transcript, so keep it private.", file=sys.stderr)
