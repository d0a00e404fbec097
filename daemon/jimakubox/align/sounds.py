"""How alike two things sound, by how often the recogniser takes one phoneme for another."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import accumulate

from jimakubox.language import Language, Word, get_language
from jimakubox_models import trained

# Phonemes, one character each, so that fast string routines can compare them.
Sound = str
# How often each phoneme that was said became each phoneme heard. "" stands for none.
Confusions = Mapping[str, Mapping[str, int]]

NOTHING = ""
_UNSEEN_COUNT = 0.5
_CACHED_WORDS = 50_000


def sound_from(phonemes: Iterable[str]) -> Sound:
    return "".join(map(_symbol, phonemes))


@cache
def _symbol(phoneme: str) -> str:
    """The same in every release, since the search index stores sounds."""
    return chr(int.from_bytes(phoneme[:2].encode("ascii"))) if phoneme else NOTHING


def confusions_file(code: str) -> str:
    return f"{code}-confusions.json"


class _Costs(dict[str, float]):
    """What it costs for one phoneme to be heard as each other."""

    def __init__(self, said: str, counts: Mapping[str, float], kept: float) -> None:
        super().__init__(
            {heard: math.log(1 + kept / (n + _UNSEEN_COUNT)) for heard, n in counts.items()}
        )
        self[said] = 0.0
        self._unseen = math.log(1 + kept / _UNSEEN_COUNT)

    def __missing__(self, heard: str) -> float:
        return self._unseen


class Ear:
    """A language's sounds. Costs are in nats: the log of 1 / (how often a pair is confused)."""

    def __init__(self, language: Language, confusions: Confusions) -> None:
        self.language = language
        counts: dict[str, Counter[str]] = {}
        for said, row in confusions.items():
            for heard, count in row.items():
                # Counts are few, and a pair that is confused one way is confused the other.
                for one, other in ((said, heard), (heard, said)):
                    counts.setdefault(_symbol(one), Counter())[_symbol(other)] += count
        kept = [row[said] for said, row in counts.items() if said != NOTHING]
        self._typical = sum(kept) / len(kept) if kept else 10
        self._costs = {
            said: _Costs(said, row, (row[said] + self._typical) / 2) for said, row in counts.items()
        }
        self.of_word = lru_cache(_CACHED_WORDS)(self._of_word)
        self.ways_to_say = lru_cache(_CACHED_WORDS)(self._ways_to_say)

    def of(self, word: Word) -> Sound:
        return self.of_word(word.text.strip(), word.reading)

    def _of_word(self, text: str, reading: str) -> Sound:
        # The spelling tells a particle or an acronym, but alone it may be read another way.
        as_alone = self.language.reading(text) == reading
        return sound_from(self.language.phonemes(text if as_alone else reading))

    def _ways_to_say(self, text: str) -> tuple[Sound, ...]:
        return tuple(filter(None, map(sound_from, self.language.pronunciations(text))))

    def costs(self, said: str) -> Mapping[str, float]:
        """By phoneme heard. NOTHING gives the cost of losing `said`, or of gaining it."""
        if said not in self._costs:
            self._costs[said] = _Costs(said, {}, self._typical)
        return self._costs[said]

    def distance(self, said: Sound, heard: Sound) -> float:
        if said == heard:
            return 0.0
        gains = [self.costs(phoneme)[NOTHING] for phoneme in heard]
        above = [0.0, *accumulate(gains)]
        for phoneme in said:
            costs = self.costs(phoneme)
            loss = costs[NOTHING]
            row = [above[0] + loss]
            for other, gain, diagonal, up in zip(heard, gains, above, above[1:], strict=False):
                row.append(min(diagonal + costs[other], up + loss, row[-1] + gain))
            above = row
        return above[-1]


@cache
def get_ear(code: str) -> Ear:
    confusions = json.loads(trained.find(confusions_file(code)).read_text(encoding="utf-8"))
    return Ear(get_language(code), confusions)
