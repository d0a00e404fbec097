"""A simulated captioner: 2-8 s late, dropping 18% of the words and changing 5%."""

import random
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from jimakubox.align.captions import Cue
from jimakubox.align.sounds import Ear
from jimakubox.corpus.lecture import Sentence
from jimakubox.speech import to_samples

LAG_S = (2, 8)


def simulate_captions(
    ear: Ear, sentences: Sequence[Sentence], seed: int, dropped: float = 0.18, changed: float = 0.05
) -> list[Cue]:
    """Half of the changes are the word that sounds nearest, and half are any word at all."""
    chance = random.Random(seed)
    analysed = [ear.language.words(sentence.text) for sentence in sentences]
    sounds = {w.text.strip(): ear.of(w) for words in analysed for w in words if w.reading}
    spellings = sorted(sounds)
    cues, shown_until = [], 0
    for sentence, words in zip(sentences, analysed, strict=True):
        text = ""
        for word in words:
            roll, spelling = chance.random(), word.text.strip()
            if not word.reading or roll >= dropped + changed:
                text += word.text
            elif roll < changed / 2:
                near = process.extract(sounds[spelling], sounds, scorer=Levenshtein.distance)
                others = [other for _, _, other in near if other.casefold() != spelling.casefold()]
                text += word.text.replace(spelling, others[0])
            elif roll < changed:
                text += word.text.replace(spelling, chance.choice(spellings))
        lag = to_samples(chance.uniform(*LAG_S))
        start = max(shown_until, sentence.start + lag)
        shown_until = max(start, sentence.end + lag)
        cues.append(Cue(text.strip(), (start, shown_until)))
    return cues
