"""Synthesise a continuous lecture from written notes; in Japanese, at 350 characters a minute.

    python -m bench.make_notes_lecture CORPUS/text/lecture_notes_ja/md2019 OUT --minutes 10
    python -m bench.make_notes_lecture bench/notes_en OUT --lang en

OUT gets one clip a sentence, in order, and a manifest like the corpus's. Only every other
paragraph is spoken. The rest go to OUT/materials.txt: on the topic, but not the spoken text.
`--second` swaps the two halves, which gives another lecture on the same subject.
The notes in bench/notes_en are model-written.
"""

import argparse
import json
import re
from pathlib import Path

from bench.synthesis import RATE, english_voice, japanese_voice, write_opus

CHARACTERS_PER_MINUTE = {"ja": 350, "en": 900}
# The mean gap that the lecture builder puts between clips.
GAP_SECONDS = 0.425
# Formulae, code and Latin words have no one right way to be said or written down in Japanese.
SPEAKABLE = re.compile(r"(?!とな)[ぁ-んァ-ヶー一-龥々0-9、・]{8,90}。|[A-Z][A-Za-z ,:']+[.?]")
EMPHASIS_OR_ASIDE = re.compile(r" ?\*+ ?|\([^()]*\)|[「」]")


def sentences_of(paragraph: str, lang: str) -> list[str]:
    plain = EMPHASIS_OR_ASIDE.sub("", paragraph)
    sentences = re.split("(?<=。)" if lang == "ja" else "(?<=[.?]) ", plain)
    return list(filter(SPEAKABLE.fullmatch, sentences))


def speed_for(sentences: list[str]) -> float:
    speak = japanese_voice()
    spoken = sum(len(speak(sentence)) for sentence in sentences) / RATE
    allowed = 60 * sum(map(len, sentences)) / CHARACTERS_PER_MINUTE["ja"]
    return spoken / (allowed - GAP_SECONDS * len(sentences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--lang", choices=CHARACTERS_PER_MINUTE, default="ja")
    parser.add_argument("--second", action="store_true")
    args = parser.parse_args()

    paragraphs = [
        line
        for path in sorted(args.notes.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    spoken, unspoken = paragraphs[args.second :: 2], paragraphs[not args.second :: 2]
    sentences: list[str] = []
    for sentence in (s for paragraph in spoken for s in sentences_of(paragraph, args.lang)):
        if sum(map(len, sentences)) < args.minutes * CHARACTERS_PER_MINUTE[args.lang]:
            sentences.append(sentence)

    (args.out / "audio").mkdir(parents=True, exist_ok=True)
    (args.out / "materials.txt").write_text("\n".join(unspoken), encoding="utf-8")
    if args.lang == "ja":
        speak = japanese_voice(speed_for(sentences[:: len(sentences) // 12 + 1]))
    else:
        speak = english_voice()
    seconds = 0.0
    with (args.out / "manifest.jsonl").open("w", encoding="utf-8") as manifest:
        for number, text in enumerate(sentences):
            samples, audio = speak(text), f"audio/{number:04}.ogg"
            write_opus(args.out / audio, samples)
            length = round(len(samples) / RATE, 2)
            clip = {"audio": audio, "text": text, "lang": args.lang, "seconds": length}
            print(json.dumps(clip, ensure_ascii=False), file=manifest)
            seconds += length + GAP_SECONDS
    rate = 60 * sum(map(len, sentences)) / seconds
    print(f"{len(sentences)} clips, {seconds / 60:.1f} min, {rate:.0f} characters a minute")


if __name__ == "__main__":
    main()
