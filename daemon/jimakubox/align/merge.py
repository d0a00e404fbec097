"""One timed transcript from two: the recogniser's times, and the better word at each place."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from jimakubox.align.anchors import find_anchors
from jimakubox.align.blocks import Block, blocks_by_sound
from jimakubox.align.captions import Cue
from jimakubox.align.choice import drop_rate, is_stray, prefers_typed, slip_rate
from jimakubox.align.sounds import Ear
from jimakubox.align.tokens import Token, tokens_of
from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.language.pages import dictionary_pages
from jimakubox.speech import Heard, to_samples
from jimakubox.triage.sorter import TRUSTED_CUES

# The time limit between two anchors, as phonemes heard times phonemes typed: about 15 s of each.
_MOST_CELLS = 40_000
# Nobody speaks faster, so typed words that need more time than there is were never said.
_SHORTEST_PHONEME = to_samples(0.04)
# Word times are rough, and a missed word's time is often counted to its neighbours.
_SLACK = to_samples(0.4)
# With less of the shorter source's content words in the other, they are not of one speech.
_LEAST_AGREEMENT = 0.15
_WORDS_TO_TELL = 6

Pairing = Callable[[Ear, Sequence[Token], Sequence[Token], float], list[Block]]


class Merged(NamedTuple):
    # Those that the captions gave or confirmed have the cue `trusted`.
    words: list[Heard]
    # False if the captions are of some other speech. Then they have not been used.
    matched: bool


@dictionary_pages.kept()
def merge(
    ear: Ear,
    recognised: Sequence[Heard],
    cues: Sequence[Cue],
    duration: int,
    pairing: Pairing = blocks_by_sound,
) -> Merged:
    heard, typed = tokens_of(ear, recognised), caption_tokens(ear, cues)
    blocks = list(align(ear, heard, typed, any(cue.span for cue in cues), pairing))
    agreed = sum(t.word.is_content for block in blocks if block.agreed for t in block.typed)
    shorter = min(sum(token.word.is_content for token in side) for side in (heard, typed))
    if not heard or (shorter >= _WORDS_TO_TELL and agreed < _LEAST_AGREEMENT * shorter):
        return Merged(list(recognised), matched=False)
    return Merged(
        list(_words(ear, blocks, duration, drop_rate(len(heard), len(typed)))),
        matched=True,
    )


def caption_tokens(ear: Ear, cues: Sequence[Cue]) -> list[Token]:
    space = ear.language.space
    pieces = [
        Heard(space + cue.text.replace("\n", space), *cue.span or (0, 0), 1.0) for cue in cues
    ]
    return tokens_of(ear, pieces)


def align(
    ear: Ear,
    heard: Sequence[Token],
    typed: Sequence[Token],
    timed: bool = False,
    pairing: Pairing = blocks_by_sound,
) -> Iterator[Block]:
    anchors = find_anchors(heard, typed, ear.language.stop_words, timed=timed)
    dropped = drop_rate(len(heard), len(typed))

    def pair_off(heard: Sequence[Token], typed: Sequence[Token]) -> list[Block]:
        return pairing(ear, heard, typed, dropped)

    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *anchors, (len(heard), len(typed))]):
        yield from _between(heard[i + 1 : next_i], typed[j + 1 : next_j], pair_off)
        if next_i < len(heard):
            yield Block(heard[next_i : next_i + 1], typed[next_j : next_j + 1])


def _between(
    heard: Sequence[Token],
    typed: Sequence[Token],
    pair_off: Callable[[Sequence[Token], Sequence[Token]], list[Block]],
) -> Iterator[Block]:
    if Block(heard, typed).agreed:
        yield from (Block([one], [other]) for one, other in zip(heard, typed, strict=True))
    elif not heard or not typed:
        yield Block(heard, typed)
    elif _length(heard) * _length(typed) > _MOST_CELLS:
        # Too far from any anchor to pair words off. Typed ones count only where little was heard.
        sparse = 3 * _length(heard) < _length(typed)
        yield from (Block(heard, ()), Block((), typed if sparse else ()))
    else:
        blocks = pair_off(heard, typed)
        for paired, group in groupby(blocks, key=lambda block: bool(block.heard and block.typed)):
            run = list(group)
            if paired:
                yield from run
            else:
                # Words that sound nothing alike, in one place: one side or the other is wrong.
                yield Block(
                    *([token for part in side for token in part] for side in zip(*run, strict=True))
                )


def _length(tokens: Sequence[Token]) -> int:
    return sum(len(token.sound) or 1 for token in tokens)


def _words(ear: Ear, blocks: Sequence[Block], duration: int, dropped: float) -> Iterator[Heard]:
    starts = [duration] * (len(blocks) + 1)
    for n in reversed(range(len(blocks))):
        starts[n] = blocks[n].heard[0].start if blocks[n].heard else starts[n + 1]
    clock, slips = 0, slip_rate(blocks)
    punctuated = any(token.tail.strip() for block in blocks for token in block.typed)
    for n, (heard, typed) in enumerate(blocks):
        following = max(clock, starts[n + 1])
        fits = _length(typed) * _SHORTEST_PHONEME <= following - clock + _SLACK
        agreed = blocks[n].agreed
        if typed and (agreed or (fits and prefers_typed(ear, blocks, n, slips))):
            opening = n == 0 or _closes_sentence(blocks[n - 1])
            start, end = _time_for(heard, typed, clock, following, opening=opening)
            # Next to words that the captioner left out, their capitals and stops are misplaced.
            if heard and not (punctuated and (n + 1 == len(blocks) or blocks[n + 1].typed)):
                typed = [*typed[:-1], typed[-1]._replace(tail=heard[-1].tail)]
            if agreed and n and not blocks[n - 1].typed:
                typed = [typed[0]._replace(word=heard[0].word), *typed[1:]]
            yield from _spread(typed, start, end)
            clock = end
        elif heard and (typed or not is_stray(ear, blocks, n, dropped)):
            for token in heard:
                start, clock = max(clock, token.start), max(clock, token.end)
                yield Heard(token.word.text + token.tail, start, clock, token.confidence)


def _closes_sentence(block: Block) -> bool:
    return any(SENTENCE_MARKS.intersection(side[-1].tail) for side in block if side)


def _time_for(
    heard: Sequence[Token], typed: Sequence[Token], earliest: int, latest: int, *, opening: bool
) -> tuple[int, int]:
    if heard:
        return max(earliest, heard[0].start), max(earliest, heard[-1].end)
    usual = 3 * _SHORTEST_PHONEME * _length(typed)
    if opening:
        return max(earliest, latest - usual), latest
    return earliest, min(latest, earliest + usual)


def _spread(tokens: Sequence[Token], start: int, end: int) -> Iterator[Heard]:
    total, done = _length(tokens), 0
    for token in tokens:
        begins = start + (end - start) * done // total
        done += len(token.sound) or 1
        ends = start + (end - start) * done // total
        yield Heard(token.word.text + token.tail, begins, ends, 1.0, cues=TRUSTED_CUES)
