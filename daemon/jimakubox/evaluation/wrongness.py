"""A wrong phrase has a content word or number that the reference lacks, or a flipped negation.

The same word spelt another way (下さい, ください) is right. A homophone (成績, 政績) is wrong.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from jimakubox.evaluation.accuracy import letters
from jimakubox.language import Language, Word
from jimakubox.language.kana import KANJI

_KANJI = re.compile(f"[{KANJI}]")


class Verdict(NamedTuple):
    wrong: bool
    # Content words of the reference that should have come in or just after this phrase.
    omitted: int
    # Nothing in the reference answers to it, and it has no content: a filler, say.
    is_noise: bool
    # The reference words that it answers to.
    first: int
    stop: int


class Judge:
    """Words are aligned by their readings, on which a recogniser and a reference mostly agree."""

    def __init__(self, language: Language, sentences: Sequence[str]) -> None:
        self._language = language
        self.reference = [word for text in sentences for word in self._spoken(" " + text)]
        self.sentence_of = [at for at, text in enumerate(sentences) for _ in self._spoken(text)]

    def verdicts(
        self, texts: Sequence[str], first: int = 0, stop: int | None = None
    ) -> list[Verdict]:
        """Judges consecutive phrases against the reference words from `first` up to `stop`."""
        expected = self.reference[first:stop]
        words = self._spoken("".join(texts))
        ends = list(accumulate(map(len, texts)))
        owners = [
            range(
                bisect_right(ends, w.end - len(w.text.lstrip())), bisect_right(ends, w.end - 1) + 1
            )
            for w in words
        ]
        wrong, omitted, supported = [False] * len(texts), [0] * len(texts), [False] * len(texts)
        spans: dict[int, tuple[int, int]] = {}
        last_owner, was_omitted = 0, True
        for said, meant in _blocks(words, expected):
            if not said:
                lost = expected[meant.start]
                omitted[last_owner] += lost.is_content
                # A negation lost along with its verb is an omission, not a flip.
                if lost.negates and not was_omitted:
                    wrong[last_owner] |= not _negates(words, said.start, 1)
                was_omitted = was_omitted or lost.is_content
                spans[last_owner] = spans.get(last_owner, (meant.start, 0))[0], meant.stop
                continue
            was_omitted = False
            is_same = self._is_same(
                words[said.start : said.stop], expected[meant.start : meant.stop]
            )
            nearby = expected[max(0, meant.start - 1) : meant.stop + 1]
            # A content word written as a function word ("whether" for "weather") is wrong too.
            is_hollow = any(expected[at].is_content for at in meant) and not any(
                words[at].is_content or words[at].negates for at in said
            )
            for at in said:
                is_wrong = not is_same and (is_hollow or _is_foreign(words[at], nearby))
                for last_owner in owners[at]:
                    wrong[last_owner] |= is_wrong
                    supported[last_owner] |= bool(meant) or words[at].is_content
                    spans[last_owner] = spans.get(last_owner, (meant.start, 0))[0], meant.stop
            if not is_same and any(expected[at].negates for at in meant):
                wrong[last_owner] |= not _negates(words, said.start, len(said) + 1)
        verdicts, reached = [], 0
        for at in range(len(texts)):
            begin, reached = spans.get(at, (reached, reached))
            verdicts.append(
                Verdict(wrong[at], omitted[at], not supported[at], first + begin, first + reached)
            )
        return verdicts

    def would_be_right(
        self, texts: Sequence[str], verdicts: Sequence[Verdict], at: int, instead: str
    ) -> bool:
        """Whether `instead` is the answer for one phrase: right, and leaving nothing more out.

        It must also bring the text nearer to the reference, or any word in kana would pass.
        """
        low, high = max(0, at - 2), min(len(texts), at + 3)
        first, stop = verdicts[low].first, verdicts[high - 1].stop
        old, new = texts[low:high], [*texts[low:at], instead, *texts[at + 1 : high]]
        meant = _joined(self.reference[first:stop], "plain")
        before, after = (Levenshtein.distance(letters("".join(t)), meant) for t in (old, new))
        if after >= before:
            return False
        trial = self.verdicts(new, first, stop)
        lost = sum(v.omitted for v in trial) - sum(v.omitted for v in verdicts[low:high])
        own = trial[at - low]
        return not own.wrong and not own.is_noise and lost <= 0

    def _spoken(self, text: str) -> list[Word]:
        """The words that are said, with the parts of a number as one, since it is right or not."""
        words: list[Word] = []
        for word in self._language.words(text):
            last = words[-1] if words else None
            if last and last.is_number and word.is_number and last.end == word.start:
                words[-1] = last._replace(
                    text=last.text + word.text,
                    plain=last.plain + word.plain,
                    lemma=last.lemma + word.lemma,
                    reading=last.reading + word.reading,
                )
            elif letters(word.reading):
                words.append(word)
        return words

    def _is_same(self, said: Sequence[Word], meant: Sequence[Word]) -> bool:
        """Whether two runs are the same words, however the dictionary happened to divide them."""
        for field in ("plain", "lemma"):
            if _joined(said, field) == _joined(meant, field):
                return True
        own, given = _joined(said, "plain"), _joined(meant, "plain")
        # Writing a word in kana, or with less okurigana, does not make it another word.
        kanji, given_kanji = _KANJI.findall(own), _KANJI.findall(given)
        adds_kanji = set(kanji) - set(given + _joined(meant, "lemma"))
        # 風 for 風邪 has lost a kanji without gaining the kana for it.
        is_clipped = 0 < len(kanji) < len(given_kanji) and len(own) < len(given)
        return not (adds_kanji or is_clipped) and (
            _joined(said, "reading") == _joined(meant, "reading")
            or self._language.reading(own) == self._language.reading(given)
        )


def _joined(words: Sequence[Word], field: str) -> str:
    return letters("".join(getattr(word, field) for word in words))


def _is_foreign(word: Word, nearby: Sequence[Word]) -> bool:
    if word.negates:
        return not any(other.negates for other in nearby)
    same = (letters(word.lemma) == letters(w.lemma) or word.plain == w.plain for w in nearby)
    return word.is_content and not any(same)


def _negates(words: Sequence[Word], at: int, count: int) -> bool:
    return any(word.negates for word in words[max(0, at - 1) : at + count])


def _blocks(said: Sequence[Word], meant: Sequence[Word]) -> list[tuple[range, range]]:
    """The shortest runs of words that answer to each other. One of a pair may be empty."""
    sounds = [[letters(word.reading) for word in words] for words in (said, meant)]
    said_at, meant_at = ([at for at, one in enumerate(side) for _ in one] for side in sounds)
    steps = Levenshtein.opcodes("".join(sounds[0]), "".join(sounds[1]))
    linked: list[tuple[range, range]] = []
    for step in steps:
        pairs = zip(
            said_at[step.src_start : step.src_end],
            meant_at[step.dest_start : step.dest_end],
            strict=False,
        )
        for one, other in pairs:
            own, given = range(one, one + 1), range(other, other + 1)
            if linked and (one in linked[-1][0] or other in linked[-1][1]):
                earlier = linked.pop()
                own, given = range(earlier[0].start, one + 1), range(earlier[1].start, other + 1)
            linked.append((own, given))
    blocks: list[tuple[range, range]] = []
    i = j = 0
    for own, given in [*linked, (range(len(said), len(said)), range(len(meant), len(meant)))]:
        blocks += [(range(i, i), range(at, at + 1)) for at in range(j, given.start)]
        blocks += [
            (range(at, at + 1), range(given.start, given.start)) for at in range(i, own.start)
        ]
        blocks += [(own, given)] if own else []
        i, j = own.stop, given.stop
    return blocks
