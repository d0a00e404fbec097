"""`jimakubox phrases`: text lines in, one JSON array of labelled phrases out for each."""

import argparse
import json
import sys
from functools import partial

from jimakubox.commands.options import add_language
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.language.pages import dictionary_pages
from jimakubox.phrases.lines import LineCutter

# Several hours of speech.
LONGEST_LINE = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_language(parser)


@dictionary_pages.kept()
def run(args: argparse.Namespace) -> None:
    cutter = LineCutter(get_language(args.lang))
    with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as text:
        try:
            for number, ended in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
                line = ended.removesuffix("\n")
                if len(line) > LONGEST_LINE:
                    raise UserError(
                        f"Line {number} has over {LONGEST_LINE:,} characters. Split it into lines."
                    )
                phrases = [{"text": text, "label": label} for text, label in cutter.phrases(line)]
                sys.stdout.buffer.write(json.dumps(phrases, ensure_ascii=False).encode() + b"\n")
                sys.stdout.buffer.flush()
        except UnicodeDecodeError as error:
            raise UserError("The input is not UTF-8 text. Save it as UTF-8.") from error
