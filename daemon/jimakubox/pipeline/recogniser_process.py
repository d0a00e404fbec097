"""The recogniser child: answers each request from the daemon with what it adds to the text."""

from jimakubox.children.link import Link, serve
from jimakubox.memory import release_freed_memory
from jimakubox.pipeline.hearing import EngineChoice, Reply, Request
from jimakubox.pipeline.spin_guard import SpinGuard
from jimakubox.recogniser.paced import Recogniser
from jimakubox.speech import to_samples

# Not sooner, since each pass would have to take the memory again.
RELEASE_AFTER = to_samples(30)


def recognise(link: Link) -> None:
    choice: EngineChoice = link.receive()
    engine = SpinGuard(choice.open(choice.name, choice.lang, choice.threads), choice.threads)
    recogniser = Recogniser(engine)
    link.send(Reply())
    idle_for = 0
    while True:
        request: Request = link.receive()
        engine.leniency = 1 + request.failures
        unfavoured = None if request.terms is None else tuple(recogniser.expect(request.terms))
        updates = recogniser.hear(request.samples) if len(request.samples) else []
        if request.flush:
            updates += recogniser.flush()
        link.send(Reply(tuple(updates), recogniser.load, unfavoured))
        before, idle_for = idle_for, 0 if updates else idle_for + len(request.samples)
        if before < RELEASE_AFTER <= idle_for:
            release_freed_memory()


if __name__ == "__main__":
    serve(recognise)
