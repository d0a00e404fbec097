"""How much this lecture, so far, has been about the course's terms."""

from collections.abc import Sequence

from jimakubox.course.terms import is_uncommon
from jimakubox.course.vocabulary import Vocabulary
from jimakubox.language import Word

# Until there is evidence, one uncommon word in five is taken to come from the terms.
_PRIOR_HITS, _PRIOR_WORDS = 2, 10
# In trials, other subjects' terms stayed under a fifth, and a lecture's own passed a half.
_ON_TOPIC, _OFF_TOPIC = 0.3, 0.22
# A shorter list than this covers less of any lecture, and less is asked of it in proportion.
_FULL_LIST = 300


class Topic:
    """A glossary of another subject soon shows itself here, and is then hardly believed."""

    def __init__(self) -> None:
        self._hits, self._words = _PRIOR_HITS, _PRIOR_WORDS
        self.established = False

    @property
    def share(self) -> float:
        """Of the uncommon words heard, those that were in a term."""
        return self._hits / self._words

    def note(self, vocabulary: Vocabulary, words: Sequence[Word]) -> None:
        covered = {number for _, span in vocabulary.spelt_in(words) for number in span}
        for number, word in enumerate(words):
            if word.is_nominal and is_uncommon(vocabulary.ear.language, word):
                self._words += 1
                self._hits += number in covered
        size = min(1.0, len(vocabulary.terms) / _FULL_LIST)
        share = (self._hits - _PRIOR_HITS * (1 - size)) / self._words
        self.established = share >= size * (_OFF_TOPIC if self.established else _ON_TOPIC)
