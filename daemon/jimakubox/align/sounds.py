"""How alike two things sound, by how often the recogniser takes one phoneme for another."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from itertools import accumulate, permutations
from statistics import fmean

from jimakubox.language import Language, Word, get_language
from jimakubox_models import trained

# Phonemes, one character each, so that fast string routines can compare them.
Sound = str
# How often each phoneme that was said became each phoneme heard. "" stands for none.
Confusions = Mapping[str, Mapping[str, int]]

NOTHING = ""
_UNSEEN_COUNT = 0.2
# Two hours of speech fill it. A larger one would grow all day, for words that seldom come again.
_CACHED_WORDS = 4096


def sound_from(phonemes: Iterable[str]) -> Sound:
    return "".join(map(_symbol, phonemes))


@cache
def _symbol(phoneme: str) -> str:
    """The same in every release, since the search index stores sounds."""
    return chr(int.from_bytes(phoneme[:2].encode("ascii"))) if phoneme else NOTHING


def confusions_file(code: str) -> str:
    return f"{code}-confusions.json"


def _kind(symbol: str) -> str:
    """Vowel, consonant or nothing. In both languages a vowel's name begins with one."""
    return symbol and ("V" if chr(ord(symbol) >> 8 or ord(symbol)) in "aeiouAEIOU" else "C")


class _Table:
    """Counts are few, so each pair is counted both ways and helped out by pairs of its kind."""

    def __init__(self, confusions: Confusions) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        for said, row in confusions.items():
            for heard, count in row.items():
                self._counts[_symbol(said), _symbol(heard)] += count
                self._counts[_symbol(heard), _symbol(said)] += count
        symbols = {said for said, _ in self._counts}
        self._typical = fmean(self._counts[symbol, symbol] for symbol in symbols - {NOTHING})
        by_kind = defaultdict(list)
        for said, heard in permutations(symbols, 2):
            by_kind[_kind(said), _kind(heard)].append(self._counts[said, heard])
        self._usual = {kinds: fmean(counts) for kinds, counts in by_kind.items()}

    def cost(self, said: str, heard: str) -> float:
        if said == heard:
            return 0.0
        confused = (self._counts[said, heard] + self._usual.get((_kind(said), _kind(heard)), 0)) / 2
        kept = (self._counts[said, said] + self._typical) / 2
        return math.log(1 + kept / (confused + _UNSEEN_COUNT))


class _Costs(dict[str, float]):
    """What it costs for one phoneme to be heard as each other."""

    def __init__(self, table: _Table, said: str) -> None:
        self._table, self._said = table, said

    def __missing__(self, heard: str) -> float:
        self[heard] = self._table.cost(self._said, heard)
        return self[heard]


class Ear:
    """A language's sounds. Costs are in nats: the log of 1 / (how often a pair is confused)."""

    def __init__(self, language: Language, confusions: Confusions) -> None:
        self.language = language
        # By phoneme said, then by phoneme heard. NOTHING gives the cost of losing or gaining one.
        self.costs: Callable[[str], Mapping[str, float]] = cache(
            partial(_Costs, _Table(confusions))
        )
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

    def distance(self, said: Sound, heard: Sound) -> float:
        if said == heard:
            return 0.0
        gains = [self.costs(phoneme)[NOTHING] for phoneme in heard]
        above = [0.0, *accumulate(gains)]
        for phoneme in said:
            costs = self.costs(phoneme)
            loss = costs[NOTHING]
            row = [best := above[0] + loss]
            for other, gain, diagonal, up in zip(heard, gains, above, above[1:], strict=False):
                # Quicker than `min`.
                best += gain
                if (cost := diagonal + costs[other]) < best:
                    best = cost
                if (cost := up + loss) < best:
                    best = cost
                row.append(best)
            above = row
        return above[-1]


@cache
def get_ear(code: str) -> Ear:
    confusions = json.loads(trained.find(confusions_file(code)).read_text(encoding="utf-8"))
    return Ear(get_language(code), confusions)
