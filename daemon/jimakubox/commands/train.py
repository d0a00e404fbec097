"""`jimakubox train`: rebuilds the trained models from a corpus folder."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from jimakubox.commands.options import add_engine, add_language
from jimakubox.errors import UserError
from jimakubox.training import rebuild
from jimakubox_models import trained


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a folder laid out as in docs/triage.md")
    add_language(parser)
    add_engine(parser)
    parser.add_argument(
        "--only", nargs="+", choices=rebuild.STAGES, help="default: all that the corpus allows"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=trained.own_folder(),
        metavar="DIR",
        help="default: %(default)s, whose models are used in place of the shipped ones",
    )


def run(args: argparse.Namespace) -> None:
    if not args.corpus.is_dir():
        raise UserError(f"There is no folder {args.corpus}. Give a corpus; see docs/triage.md.")
    stages = args.only or rebuild.possible_stages(args.corpus)
    steps = list(rebuild.steps(args.corpus, args.lang, args.engine, stages, args.out))
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        with tqdm(steps, unit="step") as bar:
            for name, step in bar:
                bar.set_description(name)
                step()
    except OSError as error:
        raise UserError(f"{error}. Check the corpus and --out; see docs/triage.md.") from error
    print(f"Wrote the models to {args.out}", file=sys.stderr)
