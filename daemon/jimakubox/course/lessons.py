"""What a correction teaches: a term, and what the recogniser made of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from rapidfuzz.distance import Indel, Levenshtein

from jimakubox.align.sounds import Ear
from jimakubox.board.entry import Entry, Kind
from jimakubox.course.glossary import MAX_TERM_CHARACTERS
from jimakubox.course.terms import Origin, Term, extract_terms, runs_of, spelling_of
from jimakubox.language import Language

# Further off than this share of its phonemes, the old text was not a mishearing of the term.
_MOST_EDITS = 0.6
_PASSES_TO_TRUST = 4


@dataclass(frozen=True, slots=True)
class Lesson:
    term: str
    # Empty if the editor added the term or wrote it over something that sounds nothing like it.
    heard: str = ""

    def as_term(self) -> Term:
        return Term(self.term, "", 1, Origin.LEARNED, (self.heard,) if self.heard else ())


def lessons_from(ear: Ear, before: str, after: str) -> list[Lesson]:
    language = ear.language
    edges = _shared_edges(language, before, after)
    lessons = []
    for start, end in _changed_terms(language, before, after, edges):
        term = after[start:end].strip()
        old_start = max(old for new, old in edges if new <= start)
        old_end = min(old for new, old in edges if new >= end)
        if (start, old_start) in edges:
            old_start = min(old for new, old in edges if new == start)
        heard = before[old_start:old_end].strip(" 、。？！,.?!")
        # 皆さん for みなさん is a matter of taste, and no mistake.
        respelt = [w.lemma for w in language.words(heard)] == [
            w.lemma for w in language.words(term)
        ]
        if 1 < len(term) <= MAX_TERM_CHARACTERS and not respelt:
            lessons.append(Lesson(term, heard if _sounds_alike(ear, term, heard) else ""))
    return lessons


def lessons_of_entry(ear: Ear, entry: Entry, following: Iterable[Entry]) -> list[Lesson]:
    """One edit may have replaced several phrases, and the first of them holds the new text."""
    if entry.dropped or not entry.corrected:
        return []
    absorbed = takewhile(lambda other: other.absorbed, following)
    return lessons_from(ear, entry.raw + "".join(other.raw for other in absorbed), entry.text)


def transcript_terms(language: Language, shown: Sequence[Entry]) -> list[Term]:
    """Those that an editor wrote, or passed again and again.

    A hurried editor passes mishearings too, and as terms they would be written over right words.
    """
    written = "\n".join(e.text for e in shown if e.corrected or e.kind is Kind.TYPED).casefold()
    checked = "\n".join(entry.text for entry in shown if entry.checked)
    return [
        term
        for term in extract_terms(language, checked, Origin.TRANSCRIPT)
        if term.count >= _PASSES_TO_TRUST or term.text.casefold() in written
    ]


def _shared_edges(language: Language, before: str, after: str) -> list[tuple[int, int]]:
    """Offsets in `after` and in `before` that are the same place: the ends of unchanged words."""
    old, new = language.words(before), language.words(after)
    edges = {(0, 0), (len(after), len(before))}
    for block in Indel.opcodes([w.plain for w in old], [w.plain for w in new]).as_matching_blocks():
        for n in range(block.size):
            was, now = old[block.a + n], new[block.b + n]
            edges |= {(now.start, was.start), (now.end, was.end)}
    return sorted(edges)


def _changed_terms(
    language: Language, before: str, after: str, edges: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    kept = {
        (new, next_new)
        for (new, old), (next_new, next_old) in pairwise(edges)
        if after[new:next_new].strip().casefold() == before[old:next_old].strip().casefold()
    }
    for run in runs_of(language, after):
        changed = [n for n, word in enumerate(run) if (word.start, word.end) not in kept]
        if not changed or spelling_of(run) in before:
            continue
        yield run[changed[0]].start, run[changed[-1]].end
        # A compound written solid is a term as a whole too: 調和振動子, where only 子 was wrong.
        if not language.space and changed[-1] - changed[0] + 1 < len(run):
            yield run[0].start, run[-1].end


def _sounds_alike(ear: Ear, term: str, heard: str) -> bool:
    return any(
        Levenshtein.normalized_distance(said, other) <= _MOST_EDITS
        for said in ear.ways_to_say(term)[:1]
        for other in ear.ways_to_say(heard)
    )
