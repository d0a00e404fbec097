"""The merged words as phrases, and the new words that the captions taught."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from jimakubox.align.captions import Cue
from jimakubox.align.sounds import Ear
from jimakubox.course.lessons import Lesson, lessons_from
from jimakubox.course.speller import Speller
from jimakubox.course.terms import combine, extract_terms
from jimakubox.phrases.heard import text_of
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Heard, Label, Phrase, Update, to_samples
from jimakubox.triage.sorter import TRUSTED

_WORDS_AT_ONCE = 100
_PAUSE = to_samples(0.6)


def spread_terms(ear: Ear, words: Sequence[Heard], cues: Sequence[Cue]) -> list[Heard]:
    """Put a term that the captions have somewhere into the places where they left it out."""
    typed = ear.language.space.join(cue.text.replace("\n", ear.language.space) for cue in cues)
    speller = Speller(ear, combine(extract_terms(ear.language, typed)))
    mended: list[Heard] = []
    for trusted, group in groupby(words, key=lambda word: TRUSTED in word.cues):
        run = list(group)
        if trusted:
            speller.topic.note(speller.vocabulary, ear.language.words(text_of(run)))
            mended += run
        else:
            for first in range(0, len(run), _WORDS_AT_ONCE):
                mended += speller.mend(run[first : first + _WORDS_AT_ONCE])
    return mended


def phrases_of(
    captioner: Captioner, words: Sequence[Heard], gaps: Sequence[tuple[int, int]] = ()
) -> list[Phrase]:
    """`gaps` are the recogniser's. One stays marked unless the captions filled it."""
    starts = [word.start for word in words]
    unfilled = {
        at: gap
        for gap in gaps
        if (at := bisect_left(starts, gap[0])) == bisect_left(starts, gap[1])
    }
    pauses = [n + 1 for n, (a, b) in enumerate(pairwise(words)) if b.start - a.end >= _PAUSE]
    phrases = captioner.take(Update(gap=unfilled[0])) if 0 in unfilled else []
    for first, stop in pairwise(sorted({0, *pauses, *unfilled, len(words)})):
        phrases += captioner.take(Update(tuple(words[first:stop]), (), True, unfilled.get(stop)))
    return [
        replace(phrase, label=Label.VALID, risk=0.0) if _is_confirmed(phrase) else phrase
        for phrase in (*phrases, *captioner.flush())
    ]


def _is_confirmed(phrase: Phrase) -> bool:
    return bool(phrase.words) and all(TRUSTED in word.cues for word in phrase.words)


def new_words(ear: Ear, recognised: Sequence[Heard], phrases: Sequence[Phrase]) -> list[Lesson]:
    """Terms that the captions put in, with what the recogniser had written at the time."""
    middles = [(word.start + word.end) // 2 for word in recognised]
    lessons = []
    for phrase in phrases:
        first, stop = bisect_left(middles, phrase.start), bisect_left(middles, phrase.end + 1)
        heard = text_of(recognised[first:stop])
        around = text_of(recognised[max(0, first - 2) : stop + 2]).casefold()
        if phrase.text.strip().casefold() not in around:
            taught = lessons_from(ear, heard, phrase.text)
            lessons += [lesson for lesson in taught if lesson.term.casefold() not in around]
    return list(dict.fromkeys(lessons))
