"""`jimakubox search`."""

import argparse
import json
import sys

from jimakubox.archive.search import search
from jimakubox.archive.transcripts import clock_time, title_of
from jimakubox.commands.options import add_state_dir, between
from jimakubox.commands.stored import stored
from jimakubox.course.library import course_named
from jimakubox.speech import to_seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", help="a word or phrase, as written or as it sounds")
    parser.add_argument("--course", metavar="NAME", help="search this course only")
    parser.add_argument("--limit", type=between(1, 10_000), default=50, metavar="N")
    parser.add_argument("--format", choices=["txt", "jsonl"], default="txt")
    add_state_dir(parser)


def run(args: argparse.Namespace) -> None:
    query = " ".join(args.query)
    with stored(args.state_dir) as db:
        courses = [course_named(db, args.course).id] if args.course else None
        hits = search(db, query, courses, args.limit)
        titles = {lecture: title_of(db, lecture) for lecture in {hit.lecture for hit in hits}}
    for hit in hits:
        if args.format == "jsonl":
            row = {
                "lecture": hit.lecture.id,
                "title": titles[hit.lecture],
                "phrase": hit.entry_id,
                "start": round(to_seconds(hit.start), 2),
                "match": hit.how,
                "before": hit.before,
                "text": hit.text,
                "after": hit.after,
            }
            print(json.dumps(row, ensure_ascii=False))
        else:
            words = hit.text.lstrip()
            found = f"{hit.before}{hit.text.removesuffix(words)}«{words}»{hit.after}".strip()
            place = f"{hit.lecture.id}:{hit.entry_id}"
            print(place, titles[hit.lecture], clock_time(hit.start), hit.how, found, sep="\t")
    if len(hits) == args.limit:
        print("There may be more: raise --limit.", file=sys.stderr)
    elif not hits:
        advice = " Words are sought as one phrase, so try fewer." if len(query.split()) > 1 else ""
        print(f"Nothing found.{advice}", file=sys.stderr)
