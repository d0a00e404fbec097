"""`jimakubox doctor`: check everything that captions depend on."""

import argparse

from jimakubox.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language(parser, default=None)
    options.add_engine(parser, default=None)
    options.add_state_dir(parser)


def run(args: argparse.Namespace) -> int:
    from jimakubox.box.doctor import examine
    from jimakubox.box.findings import Verdict

    failed = False
    for name, finding in examine(args.state_dir, args.lang, args.engine):
        print(f"{finding.verdict:5} {name:11} {finding.text}", flush=True)
        if finding.remedy:
            print(f"{'':17} {finding.remedy}", flush=True)
        failed |= finding.verdict is Verdict.FAIL
    return int(failed)
