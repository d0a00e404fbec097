"""What a typist's line does to the recent entries: it mends those that it is about."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from jimakubox.align.blocks import Block
from jimakubox.align.choice import prefers_typed, slip_rate
from jimakubox.align.merge import align
from jimakubox.align.sounds import Ear
from jimakubox.align.spans import extent
from jimakubox.align.tokens import Token, tokens_of
from jimakubox.board.edits import Accept, Edit, Insert, Replace
from jimakubox.board.entry import Entry, Kind
from jimakubox.speech import Heard

# A line with less of its sound than this among the recent words is speech that was not recognised.
LEAST_MATCHED = 0.4
# Nats for each phoneme.
SOUNDS_ALIKE = 1.5

# Offsets in the entries' joined text, and what is to stand between them.
Patch = tuple[int, int, str]


def edits_for(ear: Ear, line: str, recent: Sequence[Entry]) -> list[Edit]:
    entries = [entry for entry in recent if not entry.dropped and entry.kind is Kind.SPEECH]
    pieces = [Heard(e.text, e.start, e.end, 1.0 if e.checked else 1 - e.risk) for e in entries]
    typed = tokens_of(ear, [Heard(ear.language.space + line, 0, 0, 1.0)])
    blocks = list(align(ear, tokens_of(ear, pieces), typed))
    matched = [at for at, block in enumerate(blocks) if _matches(ear, block)]
    if not matched or sum(_size(blocks[at].typed) for at in matched) < LEAST_MATCHED * _size(typed):
        return [Insert(line)] if typed else []

    blocks = blocks[matched[0] : matched[-1] + 1]
    text = "".join(entry.text for entry in entries)
    edges = [0, *accumulate(len(entry.text) for entry in entries)]
    patches = list(_patches(ear, blocks))
    unconfirmed = [extent(b.heard) for b in blocks if b.heard and not b.agreed]
    line_start, line_end = extent([*blocks[0].heard, *blocks[-1].heard])
    edits: list[Edit] = []
    first = 0
    while first < len(entries):
        own, stop = [], first + 1
        while patches and (patches[0][0] < edges[stop] or patches[0][1] == edges[stop]):
            own.append(patches.pop(0))
            while edges[stop] < own[-1][1]:
                stop += 1
        start, end, span = edges[first], edges[stop], entries[first:stop]
        seen = {entry.id: entry.version for entry in span}
        if own and not any(entry.checked for entry in span):
            edits.append(Replace(seen, _patched(text, start, end, own)))
        elif span[0].doubtful and not any(a < end and start < b for a, b in unconfirmed):
            words = [at for at in range(start, end) if text[at].isalnum()]
            if words and line_start <= words[0] and words[-1] < line_end:
                edits.append(Accept(seen))
        first = stop
    return edits


def _patches(ear: Ear, blocks: Sequence[Block]) -> Iterator[Patch]:
    slips, end = slip_rate(blocks), 0
    for at, block in enumerate(blocks):
        words = "".join(token.word.text for token in block.typed)
        if not block.heard:
            yield end, end, words
            continue
        start, end = extent(block.heard)
        # Typists leave words out, so a few of theirs never take the place of many.
        in_proportion = _size(block.heard) <= 2 * _size(block.typed) + 2
        if (
            block.typed
            and not block.agreed
            and in_proportion
            and prefers_typed(ear, blocks, at, slips)
        ):
            yield start, end, words.lstrip()


def _patched(text: str, start: int, end: int, patches: Sequence[Patch]) -> str:
    parts = []
    for patch_start, patch_end, words in patches:
        parts += [text[start:patch_start], words]
        start = patch_end
    return "".join(parts) + text[start:end]


def _matches(ear: Ear, block: Block) -> bool:
    if not (block.heard and block.typed):
        return False
    heard, typed = ("".join(token.sound for token in side) for side in block)
    return block.agreed or ear.distance(typed, heard) <= SOUNDS_ALIKE * len(typed)


def _size(tokens: Sequence[Token]) -> int:
    return sum(len(token.sound) or 1 for token in tokens)
