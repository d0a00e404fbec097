"""Reads the corpus's text sets as marked text, each already split into learning and measuring."""

import json
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from jimakubox.errors import UserError
from jimakubox.language import Language, Word
from jimakubox.triage.redundancy import ABANDONED, ASIDE, FILLER, KEPT


class Run(NamedTuple):
    """A phrase, or a stretch of speech that is redundant in one way."""

    text: str
    kind: str = KEPT


Sentence = list[Run]

# In J-CRe3, (F x) is a filler, (R x) a response, and {a|b|c} says that c was said for a.
_TAG = re.compile(
    r"\((?P<tag>[A-Z]) (?P<tagged>[^)]*)\)|\{(?P<meant>[^|]*)\|[^|]*\|(?P<said>[^}]*)\}"
)
_UNSPOKEN = re.compile(r"<H>|\s*\(P\)\s*")
_ENGLISH_ASIDES = re.compile(
    r"(?:\b(?:no|wait|sorry|rather|actually|oops|oh|i mean|i meant|make that|scratch that|"
    r"excuse me|or|um|uh|er)\b\W*)+$",
    re.IGNORECASE,
)
_ENGLISH_PADDING = frozenset(["you know", "i mean", "like", "sort of", "kind of"])
# A longer difference between two transcripts is the editor's rewriting, not a disfluency.
_LONGEST_DISFLUENCY = 8


def read_rows(path: Path) -> list[Any]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        return [json.loads(line) for line in lines if line.strip()]
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path}: {error}. See docs/triage.md.") from error


def _part(rows: list[Any], held_out: bool, share: float = 0.25) -> list[Any]:
    """The last rows are held out, so that neighbours, which share a topic, stay together."""
    cut = round(len(rows) * (1 - share))
    return rows[cut:] if held_out else rows[:cut]


def _phrased(rows: Iterable[Any]) -> list[Sentence]:
    return [[Run(text) for text in row["bunsetsu"]] for row in rows]


def wikipedia(texts: Path, *, held_out: bool) -> list[Sentence]:
    name = "dev.jsonl" if held_out else "train.jsonl"
    return _phrased(read_rows(texts / "wikipedia_annotated" / name))


def _dialogue_rows(texts: Path, name: str, held_out: bool) -> list[Any]:
    """Both of J-CRe3's files are split alike, by scenario, since a scenario is acted many times."""
    rows = read_rows(texts / "jcre3_dialogue" / name)
    scenarios = [int((row.get("dialogue") or row["id"]).split("-")[1]) for row in rows]
    return [row for row, at in zip(rows, scenarios, strict=True) if (at % 3 == 0) == held_out]


def dialogue(texts: Path, *, held_out: bool) -> list[Sentence]:
    return _phrased(_dialogue_rows(texts, "bunsetsu.jsonl", held_out))


def treebank(texts: Path, *, held_out: bool) -> list[Sentence]:
    path = texts / "ud_japanese_gsd" / f"ja_gsd-ud-{'test' if held_out else 'dev'}.conllu"
    sentences = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        phrases: list[str] = []
        for columns in (line.split("\t") for line in block.splitlines() if line[0] != "#"):
            if "BunsetuBILabel=B" in columns[9] or not phrases:
                phrases.append("")
            phrases[-1] += columns[1]
        sentences.append([Run(text) for text in phrases])
    return sentences


def verbatim_dialogue(texts: Path, *, held_out: bool) -> list[Sentence]:
    rows = _dialogue_rows(texts, "verbatim.jsonl", held_out)
    return [[run for run in _untagged(row["text"]) if run.text] for row in rows]


def _untagged(tagged: str) -> Iterator[Run]:
    text, at = _UNSPOKEN.sub("", tagged), 0
    for match in _TAG.finditer(text):
        yield Run(text[at : match.start()].strip())
        if match["tag"]:
            yield Run(match["tagged"], FILLER if match["tag"] == "F" else KEPT)
        else:
            yield Run(match["said"], KEPT if match["meant"] else ABANDONED)
        at = match.end()
    yield Run(text[at:].strip())


def radio(texts: Path, language: Language, *, held_out: bool) -> list[Sentence]:
    rows = [row for path in sorted(texts.glob("koniwa_radio/*.jsonl")) for row in read_rows(path)]
    return [compare(language, row["verbatim"], row["clean"]) for row in _part(rows, held_out, 0.5)]


def earnings_calls(texts: Path, language: Language, *, held_out: bool) -> list[Sentence]:
    sentences = []
    for path in _part(sorted(texts.glob("earnings22_pairs/*.verbatim.txt")), held_out):
        clean = path.with_name(path.name.replace("verbatim", "clean"))
        said, meant = (
            " ".join(re.sub(r"<[^>]*>", "", file.read_text(encoding="utf-8")).split())
            for file in (path, clean)
        )
        sentence: Sentence = []
        for run in compare(language, " " + said, meant):
            for text in filter(None, re.split(r"(?<=[.?!])(?= )", run.text)):
                sentence.append(Run(text, run.kind))
                if text[-1] in ".?!":
                    sentences.append(sentence)
                    sentence = []
    return sentences


def repaired_questions(texts: Path, language: Language, *, held_out: bool) -> list[Sentence]:
    """The Disfl-QA pairs in which the fluent question is the other with words taken out."""
    (pairs,) = read_rows(texts / "disfl_qa" / ("dev.json" if held_out else "train.json"))
    sentences = []
    for pair in pairs.values():
        runs = compare(language, " " + pair["disfluent"].strip(), pair["original"])
        kept = "".join(run.text for run in runs if run.kind == KEPT)
        if language.reading(kept) == language.reading(pair["original"]):
            sentences.append(runs)
    return sentences


def prose(texts: Path) -> list[str]:
    """Unmarked Japanese sentences. The notes on molecular dynamics are kept for measuring."""
    notes = sorted(texts.glob("lecture_notes_ja/sevendayshpc/*.txt"))
    lines = [line for path in notes for line in path.read_text(encoding="utf-8").splitlines()]
    return [sentence for line in lines for sentence in re.findall(r"[^。#*]{5,120}。", line)]


def filler_counts(texts: Path) -> dict[str, int]:
    """What annotators added to the subtitles of talks to make them verbatim, and how often."""
    lines = (texts / "tedxjp_edits" / "insertion_counts.tsv").read_text(encoding="utf-8")
    return {text: int(count) for text, count in (line.split("\t") for line in lines.splitlines())}


def compare(language: Language, said: str, meant: str) -> Sentence:
    """Marks as redundant the words of a verbatim text that its edited version simply leaves out."""
    words = language.words(said)
    places = [at for at, word in enumerate(words) if word.reading and not word.hesitates]
    spoken = [words[at].plain for at in places]
    written = [word.plain for word in language.words(meant) if word.reading and not word.hesitates]
    meant_too = set(language.space.join(word.plain for word in language.words(meant)).split())
    kinds = [
        FILLER
        if word.hesitates and (language.space or not any(word.plain in m for m in meant_too))
        else KEPT
        for word in words
    ]
    matcher = SequenceMatcher(None, spoken, written, autojunk=False)
    for action, first, stop, _, _ in matcher.get_opcodes():
        if action == "delete" and stop - first <= _LONGEST_DISFLUENCY:
            # Of two copies it is the first that was abandoned.
            while first and spoken[first - 1] == spoken[stop - 1]:
                first, stop = first - 1, stop - 1
            left_out = [words[at] for at in places[first:stop]]
            following = spoken[stop : stop + 1]
            for at, kind in zip(
                places[first:stop], _kinds(language, left_out, following), strict=True
            ):
                kinds[at] = kind
    runs: Sentence = []
    for word, kind in zip(words, kinds, strict=True):
        if runs and (kind == runs[-1].kind or not word.reading):
            runs[-1] = Run(runs[-1].text + word.text, runs[-1].kind)
        else:
            runs.append(Run(word.text, kind))
    return runs


def _kinds(language: Language, left_out: list[Word], following: list[str]) -> list[str]:
    said = language.space.join(word.plain for word in left_out)
    is_repeat = left_out[0].plain in following
    is_slight = not any(word.is_nominal for word in left_out) and not language.space
    if not is_repeat and (said in _ENGLISH_PADDING or is_slight):
        return [FILLER] * len(left_out)
    aside = _ENGLISH_ASIDES.search(said)
    count = len(aside[0].split()) if aside and aside.start() else 0
    count = min(count, len(left_out))
    return [ABANDONED] * (len(left_out) - count) + [ASIDE] * count
