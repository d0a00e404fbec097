"""The audition child: captions one recording as if live, and reports how it went."""

from jimakubox.audio.files import read_audio
from jimakubox.box.trial import Take, Trial
from jimakubox.children.link import Link, serve
from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.recording import SimulatedClock, caption, recognise
from jimakubox.recogniser.registry import open_engine
from jimakubox.speech import Label, to_seconds


def perform(link: Link) -> None:
    trial: Trial = link.receive()
    captioner = Captioner(get_language(trial.lang), trial.engine)
    engine = open_engine(trial.engine, trial.lang, trial.threads)
    clock = SimulatedClock()
    updates = recognise(read_audio(trial.audio), engine, clock, live=True)
    text, delays_s = "", []
    for emitted, phrase in caption(updates, captioner, clock):
        if phrase.label is not Label.INVALID:
            text += phrase.text
            delays_s += [to_seconds(emitted - word.end) for word in phrase.words]
        # A sign of life, so that a long recording is not taken for a hang.
        link.send(None)
    link.send(Take(text, tuple(delays_s), clock.busy_s / to_seconds(clock.now)))


if __name__ == "__main__":
    serve(perform)
