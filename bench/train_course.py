"""Measure the confusion tables, and fit the models that choose a caption's word and a term.

    python -m bench.train_course CORPUS NOTES_LECTURE

It learns from the corpus's train and dev parts and from one synthetic lecture, which must not be
the one that `bench/course_accuracy.py` is given. It writes into models/jimakubox_models/trained.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from bench.course_data import (
    glossary_of,
    heard_in,
    notes_lecture,
    notes_terms,
    other_terms,
    plain_words,
    recognised_with,
    said_in,
)
from bench.simulated_captions import simulate_captions
from jimakubox.align import choice
from jimakubox.align.merge import align, caption_tokens
from jimakubox.align.odds import Evidence
from jimakubox.align.sounds import Ear, confusions_file
from jimakubox.align.tokens import tokens_of
from jimakubox.corpus.cache import Recognised, recognise_part
from jimakubox.course import judge
from jimakubox.course.terms import Term, extract_terms
from jimakubox.course.topic import Topic
from jimakubox.course.vocabulary import Vocabulary
from jimakubox.evaluation.accuracy import letters
from jimakubox.language import LANGUAGES, Language, get_language
from jimakubox.recogniser.registry import DEFAULT_ENGINE
from jimakubox.speech import to_samples
from jimakubox_models.trained import SHIPPED

# The shares of words dropped and changed, from a script read aloud to a hurried typist.
CAPTIONERS = [(0.0, 0.0), (0.1, 0.02), (0.18, 0.05), (0.18, 0.05), (0.3, 0.08)]
PARTS = ("train", "dev")
LONGEST_MISHEARING = 4
# Further apart than this, the two sides are different words and their phonemes pair by chance.
FARTHEST_MISHEARING = 0.6
RIDGE = 1.0

# Evidence, whether the change was for the better, and how much that matters.
Example = tuple[Evidence, bool, float]


def count_confusions(language: Language, lectures: Sequence[Recognised]) -> dict[str, Counter[str]]:
    """Within the words that were heard wrongly, since only those are ever compared by sound."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for lecture in lectures:
        said = plain_words(language, said_in(language, lecture))
        heard = plain_words(language, "".join(word.text for word in heard_in(lecture)))
        kept = [(0, 0, 0), *Levenshtein.opcodes(said, heard).as_matching_blocks()]
        for (a, b, size), (next_a, next_b, _) in pairwise(kept):
            sides = said[a + size : next_a], heard[b + size : next_b]
            if all(0 < len(side) <= LONGEST_MISHEARING for side in sides):
                true = language.phonemes(language.space.join(sides[0]))
                ways = language.pronunciations(language.space.join(sides[1]))
                mistaken = min(ways, key=lambda way: Levenshtein.distance(true, way))
                if Levenshtein.normalized_distance(true, mistaken) > FARTHEST_MISHEARING:
                    continue
                for _, i, next_i, j, next_j in Levenshtein.opcodes(true, mistaken):
                    for n in range(max(next_i - i, next_j - j)):
                        one = true[i + n] if i + n < next_i else ""
                        counts[one][mistaken[j + n] if j + n < next_j else ""] += 1
    return counts


def choice_examples(ear: Ear, lecture: Recognised) -> Iterator[tuple[str, Example]]:
    """Each with the file of the model that it is for."""
    said = plain_words(ear.language, said_in(ear.language, lecture))
    heard = tokens_of(ear, heard_in(lecture))
    words = [token.word.plain for token in heard]
    errors = Levenshtein.distance(said, words)
    for seed, captioner in enumerate(CAPTIONERS):
        typed = caption_tokens(ear, simulate_captions(ear, lecture.sentences, seed, *captioner))
        blocks = list(align(ear, heard, typed, timed=True))
        slips, dropped, at = choice.slip_rate(blocks), choice.drop_rate(len(heard), len(typed)), 0
        for number, block in enumerate(blocks):
            start, at = at, at + len(block.heard)
            if not block.heard or block.agreed:
                continue
            changed = words[:start] + [token.word.plain for token in block.typed] + words[at:]
            gain = errors - Levenshtein.distance(said, changed, score_hint=errors)
            if gain and block.typed:
                evidence = choice.evidence(ear, block, slips)
                yield choice.WEIGHTS_FILE, (evidence, gain > 0, min(abs(gain), 3))
            elif gain:
                # To lose a word that was said is worse than to keep one that was not.
                evidence = choice.stray_evidence(blocks, number, dropped)
                yield choice.STRAY_WEIGHTS_FILE, (evidence, gain > 0, 1 if gain > 0 else 1.5)


def term_examples(
    ear: Ear, lecture: Recognised, terms: list[Term], weight: float
) -> Iterator[Example]:
    vocabulary, topic, heard = Vocabulary(ear, terms), Topic(), heard_in(lecture)
    text, tokens = "".join(word.text for word in heard), tokens_of(ear, heard)
    near = to_samples(1)
    for sentence in lecture.sentences:
        inside = [
            t
            for t in tokens
            if sentence.start <= (t.start + t.end) // 2 + near // 5 < sentence.end + near // 4
        ]
        if not inside:
            continue
        said, first, last = letters(sentence.text), inside[0].word.start, inside[-1].word.end
        errors = Levenshtein.distance(said, letters(text[first:last]))
        for suspect in vocabulary.suspects(text, inside):
            changed = text[first : suspect.start] + suspect.spelling + text[suspect.end : last]
            gain = errors - Levenshtein.distance(said, letters(changed))
            better = gain > 0 and letters(suspect.spelling) in said
            # Putting one wrong word for another does less harm than spoiling a right one.
            harm = 1 if better or gain < 0 else 0.4
            yield judge.evidence(vocabulary, topic, suspect), better, weight * harm
        topic.note(vocabulary, [token.word for token in inside])


def fit(examples: Sequence[Example], file_name: str) -> None:
    """Logistic regression by Newton's method."""
    names = list(examples[0][0])
    rows = np.array([[evidence[name] for name in names] for evidence, _, _ in examples], float)
    truth, weight = (np.array([example[n] for example in examples], float) for n in (1, 2))
    found = np.zeros(len(names))
    for _ in range(30):
        chance = 1 / (1 + np.exp(-rows @ found))
        curve = (rows.T * weight * chance * (1 - chance)) @ rows + RIDGE * np.eye(len(names))
        found += np.linalg.solve(curve, rows.T @ (weight * (truth - chance)) - RIDGE * found)
    write(file_name, dict(zip(names, found.round(3).tolist(), strict=True)))
    print(f"{file_name}: {len(examples)} examples, {truth.sum():.0f} of them for the better")


def write(file_name: str, table: dict[str, object]) -> None:
    lines = ",\n".join(
        f" {json.dumps(k)}: {json.dumps(table[k], sort_keys=True)}" for k in sorted(table)
    )
    (SHIPPED / file_name).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("notes", type=Path)
    args = parser.parse_args()
    examples: dict[str, list[Example]] = defaultdict(list)
    matches = examples[judge.WEIGHTS_FILE]
    for code in LANGUAGES:
        language = get_language(code)
        lectures = [
            each
            for part in PARTS
            for each in recognise_part(args.corpus, code, part, DEFAULT_ENGINE)
        ]
        confusions = count_confusions(language, lectures)
        write(confusions_file(code), dict(confusions))
        print(f"{code}: {sum(row.total() for row in confusions.values())} phonemes counted")
        ear, unrelated = (
            Ear(language, confusions),
            other_terms(args.corpus, language, testing=False),
        )
        for seed, lecture in enumerate(lectures):
            for file_name, example in choice_examples(ear, lecture):
                examples[file_name].append(example)
            # Long and short glossaries, with some of the lecture's terms and with none.
            own = extract_terms(language, said_in(language, lecture))
            related = glossary_of(own, 2 * len(own) // 3, seed) + glossary_of(unrelated, 300, seed)
            matches += term_examples(ear, lecture, related, 1)
            matches += term_examples(ear, lecture, glossary_of(own, 40, seed), 1)
            matches += term_examples(ear, lecture, glossary_of(unrelated, 2000, seed), 1)
            matches += term_examples(ear, lecture, glossary_of(unrelated, 100, seed), 1)
        if code == "ja":
            lecture = recognised_with(ear, notes_lecture(args.notes), [])
            terms = notes_terms(args.notes, code)
            matches += term_examples(ear, lecture, terms, 2)
            matches += term_examples(ear, lectures[0], terms, 1)
    for file_name, own_examples in examples.items():
        fit(own_examples, file_name)


if __name__ == "__main__":
    main()
