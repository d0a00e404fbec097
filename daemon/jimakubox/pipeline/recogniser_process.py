"""The recogniser child: answers each request from the daemon with what it adds to the text."""

from jimakubox.children.link import Link, serve
from jimakubox.pipeline.hearing import EngineChoice, Reply, Request
from jimakubox.pipeline.spin_guard import SpinGuard
from jimakubox.recogniser.paced import Recogniser


def recognise(link: Link) -> None:
    choice: EngineChoice = link.receive()
    engine = SpinGuard(choice.open(choice.name, choice.lang, choice.threads), choice.threads)
    recogniser = Recogniser(engine)
    link.send(Reply())
    while True:
        request: Request = link.receive()
        engine.leniency = 1 + request.failures
        unfavoured = None if request.terms is None else tuple(recogniser.expect(request.terms))
        updates = recogniser.hear(request.samples) if len(request.samples) else []
        if request.flush:
            updates += recogniser.flush()
        link.send(Reply(tuple(updates), recogniser.load, unfavoured))


if __name__ == "__main__":
    serve(recognise)
