"""Word errors after alignment: `python -m bench.align_accuracy CORPUS [--part dev]`.

The speech is the corpus's, as the recognition cache has it. The captions are simulated.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from bench.course_data import heard_in, plain_words, said_in
from bench.simulated_captions import simulate_captions
from jimakubox.align.blocks import Block, blocks_by_sound
from jimakubox.align.merge import merge
from jimakubox.align.sounds import Ear, get_ear
from jimakubox.align.tokens import Token
from jimakubox.align.transcript import phrases_of, spread_terms
from jimakubox.corpus.cache import Recognised, recognise_part
from jimakubox.language import LANGUAGES
from jimakubox.pipeline.captioner import Captioner
from jimakubox.recogniser.registry import DEFAULT_ENGINE
from jimakubox.speech import Label

SEEDS = range(100, 105)


def blocks_by_word(
    _ear: Ear, heard: Sequence[Token], typed: Sequence[Token], _dropped: float
) -> list[Block]:
    """The study's first step alone: edit distance over words."""
    blocks = []
    spellings = ([token.word.plain for token in side] for side in (heard, typed))
    for _tag, i, next_i, j, next_j in Levenshtein.opcodes(*spellings):
        ours, theirs = heard[i:next_i], typed[j:next_j]
        count = max(len(ours), len(theirs))
        blocks += [Block(ours[n : n + 1], theirs[n : n + 1]) for n in range(count)]
    return blocks


def measure_alignment(ear: Ear, lectures: Sequence[Recognised]) -> None:
    errors, missed, total = Counter[str](), Counter[str](), 0
    space = ear.language.space
    for lecture in lectures:
        said, heard = plain_words(ear.language, said_in(ear.language, lecture)), heard_in(lecture)
        for seed in SEEDS:
            cues, end = simulate_captions(ear, lecture.sentences, seed), lecture.sentences[-1].end
            texts = {
                "captions": [space + cue.text for cue in cues],
                "recogniser": [word.text for word in heard],
                "by word": [w.text for w in merge(ear, heard, cues, end, blocks_by_word).words],
                "by sound": [w.text for w in merge(ear, heard, cues, end, blocks_by_sound).words],
            }
            words = spread_terms(ear, merge(ear, heard, cues, end).words, cues)
            phrases = phrases_of(Captioner(ear.language, DEFAULT_ENGINE, keep_all=True), words)
            texts["as printed"] = [p.text for p in phrases if p.label is not Label.INVALID]
            total += len(said)
            for name, parts in texts.items():
                edits = Levenshtein.editops(said, plain_words(ear.language, "".join(parts)))
                errors[name] += len(edits)
                missed[name] += sum(edit.tag != "insert" for edit in edits)
    print(f"Alignment, {ear.language.code}, {total // len(SEEDS)} words")
    for name in errors:
        fewer = [1 - count[name] / count["recogniser"] for count in (errors, missed)]
        print(
            f"  {name:10} word errors {errors[name] / total:5.1%} ({fewer[0]:4.0%} fewer)"
            f"  missed words {missed[name] / total:5.1%} ({fewer[1]:4.0%} fewer)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    for code in LANGUAGES:
        lectures = recognise_part(args.corpus, code, args.part, DEFAULT_ENGINE)
        measure_alignment(get_ear(code), list(lectures))


if __name__ == "__main__":
    main()
