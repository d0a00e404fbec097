"""The recogniser child: answers each request from the daemon with what it adds to the text."""

from jimakubox.children.link import Link, serve
from jimakubox.pipeline.hearing import EngineChoice, Reply, Request
from jimakubox.recogniser.paced import Recogniser


def recognise(link: Link) -> None:
    choice: EngineChoice = link.receive()
    recogniser = Recogniser(choice.open(choice.name, choice.lang, choice.threads))
    link.send(Reply())
    while True:
        request: Request = link.receive()
        unfavoured = None if request.terms is None else tuple(recogniser.expect(request.terms))
        updates = recogniser.hear(request.samples) if len(request.samples) else []
        if request.flush:
            updates += recogniser.flush()
        link.send(Reply(tuple(updates), recogniser.load, unfavoured))


if __name__ == "__main__":
    serve(recognise)
