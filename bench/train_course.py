"""Measure the confusion tables, and fit the model that matches a term by its sound.

    python -m bench.train_course CORPUS NOTES_LECTURE

It learns from the corpus's train and dev parts and from one synthetic lecture, which must not be
the one that `bench/course_accuracy.py` is given. It writes into models/jimakubox_models/trained.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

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
from bench.fitting import PARTS, Example, fit, write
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

LONGEST_MISHEARING = 4
# Further apart than this, the two sides are different words and their phonemes pair by chance.
FARTHEST_MISHEARING = 0.6
RIDGE = 1.0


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("notes", type=Path)
    args = parser.parse_args()
    matches: list[Example] = []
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
    fit(matches, judge.WEIGHTS_FILE, RIDGE)


if __name__ == "__main__":
    main()
