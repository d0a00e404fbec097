"""The child that does one job, with whatever CPU the captions leave."""

import os

from jimakubox.children.link import Link, serve

NICENESS = 15


def work(link: Link) -> None:
    os.nice(NICENESS)
    job, args = link.receive()
    link.send(job(*args))


if __name__ == "__main__":
    serve(work)
