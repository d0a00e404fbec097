"""Trains the chunker and the redundancy CRF, which need text but no audio."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

from jimakubox.corpus.clips import load_clips
from jimakubox.language import Language, Word
from jimakubox.phrases import chunker
from jimakubox.phrases.chunker import INSIDE, PHRASE, SENTENCE
from jimakubox.phrases.crf import Example, train_crf
from jimakubox.training import texts
from jimakubox.training.disfluency import Injector, misheard, unpunctuated
from jimakubox.training.texts import Run, Sentence
from jimakubox.triage import redundancy
from jimakubox.triage.redundancy import KEPT

_SENTENCES_PER_PASSAGE = 3
_MOST_QUESTIONS = 2500


def train_chunker(corpus: Path, language: Language, out: Path) -> None:
    folder, chance = corpus / "text", Random(0)
    other_convention: list[Sentence] = []
    if language.code == "ja":
        written = texts.wikipedia(folder, held_out=False)
        spoken = texts.dialogue(folder, held_out=False)
        injector = Injector(language, texts.filler_counts(folder), seed=0)
        rough = [misheard(language, injector.spoken(s), chance) for s in written[::3] + spoken]
        sentences = written + spoken + _partly_unpunctuated(language, rough, chance, 0.8)
        other_convention = texts.treebank(folder, held_out=False)
    else:
        # No corpus marks English phrases. The rule does, and the CRF adds where sentences end.
        calls = texts.earnings_calls(folder, language, held_out=False)
        by_rule = [_by_rule(language, "".join(run.text for run in s)) for s in calls]
        sentences = _partly_unpunctuated(language, by_rule, chance, 0.7)

    def examples() -> Iterator[Example]:
        for group, tag in ((sentences, ""), (other_convention, "treebank ")):
            for words, labels in _labelled(language, group, _boundaries, chance):
                items = chunker.features(language, words, range(len(words)))
                # The treebank cuts some phrases differently. Copies of its features that never
                # occur in use take up the difference, and what the two agree on is shared.
                yield [[*i, *(tag + name for name in i)] if tag else i for i in items], labels

    train_crf(
        examples(), out / chunker.file_name(language.code), l1=0.3, l2=0.1, iterations=90, fewest=2
    )


def train_redundancy(corpus: Path, language: Language, out: Path) -> None:
    """Japanese needs the chunker to be in `out` already."""
    folder, chance = corpus / "text", Random(0)
    if language.code == "ja":
        cutter = chunker.Chunker(language, out / chunker.file_name(language.code))
        read = [clip.text.rstrip("。") + "。" for clip in load_clips(corpus, "ja", "train")]
        fluent = [_by_chunker(language, cutter, text) for text in texts.prose(folder) + read]
        fluent += texts.wikipedia(folder, held_out=False)[::2]
        # The dialogue's cleaned text still has some fillers, which must not be learned as content.
        fluent += [s for s in texts.dialogue(folder, held_out=False) if _is_fluent(language, s)]
        injector = Injector(language, texts.filler_counts(folder), seed=1)
        real = texts.verbatim_dialogue(folder, held_out=False) * 2
        real += texts.radio(folder, language, held_out=False) * 2
        sentences = real + [misheard(language, injector.spoken(s), chance) for s in fluent]
    else:
        sentences = texts.earnings_calls(folder, language, held_out=False)
        sentences += texts.repaired_questions(folder, language, held_out=False)[:_MOST_QUESTIONS]
    sentences = _partly_unpunctuated(language, sentences, chance, 0.25)
    examples = (
        (redundancy.features(words, range(len(words))), labels)
        for words, labels in _labelled(language, sentences, _kinds, chance)
    )
    train_crf(
        examples, out / redundancy.file_name(language.code), l1=0.3, l2=0.3, iterations=80, fewest=2
    )


def _is_fluent(language: Language, sentence: Sentence) -> bool:
    return not any(word.hesitates for word in language.words("".join(r.text for r in sentence)))


def _partly_unpunctuated(
    language: Language, sentences: Sequence[Sentence], chance: Random, share: float
) -> list[Sentence]:
    """Strips the marks from about this share of the passages."""
    mixed: list[Sentence] = []
    for at in range(0, len(sentences), _SENTENCES_PER_PASSAGE):
        passage = [sentence for sentence in sentences[at : at + _SENTENCES_PER_PASSAGE] if sentence]
        strip = chance.random() < share
        mixed += [unpunctuated(language, sentence) if strip else sentence for sentence in passage]
    return mixed


def _by_rule(language: Language, text: str) -> Sentence:
    phrases: list[list[Word]] = [[]]
    for word in language.words(text):
        if phrases[-1] and language.opens_phrase(phrases[-1], word):
            phrases.append([])
        phrases[-1].append(word)
    return [Run("".join(word.text for word in phrase)) for phrase in phrases]


def _by_chunker(language: Language, cutter: chunker.Chunker, text: str) -> Sentence:
    words = language.words(text)
    chances = cutter.chances(words, range(len(words)))
    cuts = [w.start for w, (begins, _) in zip(words, chances, strict=True) if begins > 0.5]
    return [Run(text[start:stop]) for start, stop in pairwise(sorted({0, *cuts, len(text)}))]


def _boundaries(sentence: Sentence) -> str:
    marks = "".join(PHRASE.ljust(len(run.text), INSIDE) for run in sentence if run.text)
    return SENTENCE + marks[1:] if marks else ""


def _kinds(sentence: Sentence) -> str:
    return "".join(run.kind * len(run.text) for run in sentence)


def _labelled(
    language: Language,
    sentences: Sequence[Sentence],
    mark: Callable[[Sentence], str],
    chance: Random,
) -> Iterator[tuple[list[Word], list[str]]]:
    """Passages of a few sentences, with each word given the mark of its first character.

    Half are broken off in the last sentence, as live text is.
    """
    for at in range(0, len(sentences), _SENTENCES_PER_PASSAGE):
        passage = sentences[at : at + _SENTENCES_PER_PASSAGE]
        text = "".join(run.text for sentence in passage for run in sentence)
        marks = "".join(map(mark, passage))
        if chance.random() < 0.5:
            text = text[: max(1, len(text) - chance.randrange(12))]
        words = language.words(text)
        labels = []
        for word in words:
            own = marks[word.start : word.end]
            # A word that is only partly redundant stays. A boundary may lie after its space.
            lead = own[: len(word.text) - len(word.text.lstrip()) + 1].lstrip(INSIDE) or INSIDE
            labels.append(KEPT if KEPT in own else lead[0])
        if words:
            yield words, labels
