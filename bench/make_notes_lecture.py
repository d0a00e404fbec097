"""Synthesise a continuous lecture from written notes, at 350 characters a minute.

    python -m bench.make_notes_lecture CORPUS/text/lecture_notes_ja/md2019 OUT --minutes 10

OUT gets one clip a sentence, in order, and a manifest like the corpus's. Only every other
paragraph is spoken. The rest go to OUT/materials.txt: on the topic, but not the spoken text.
"""

import argparse
import json
import re
from pathlib import Path

from bench.synthesis import RATE, japanese_voice, write_opus

CHARACTERS_PER_MINUTE = 350
# The mean gap that the lecture builder puts between clips.
GAP_SECONDS = 0.425
# Formulae, code and Latin words have no one right way to be said or written down.
SPEAKABLE = re.compile(r"[ぁ-んァ-ヶー一-龥々0-9、・]{8,90}。")
EMPHASIS_OR_ASIDE = re.compile(r" ?\*+ ?|\([^()]*\)|[「」]")


def sentences_of(paragraph: str) -> list[str]:
    plain = EMPHASIS_OR_ASIDE.sub("", paragraph)
    return [s for s in re.split("(?<=。)", plain) if SPEAKABLE.fullmatch(s) and s[:2] != "とな"]


def speed_for(sentences: list[str]) -> float:
    speak = japanese_voice()
    spoken = sum(len(speak(sentence)) for sentence in sentences) / RATE
    allowed = 60 * sum(map(len, sentences)) / CHARACTERS_PER_MINUTE
    return spoken / (allowed - GAP_SECONDS * len(sentences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    args = parser.parse_args()

    paragraphs = [
        line
        for path in sorted(args.notes.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    sentences: list[str] = []
    for sentence in (s for paragraph in paragraphs[::2] for s in sentences_of(paragraph)):
        if sum(map(len, sentences)) < args.minutes * CHARACTERS_PER_MINUTE:
            sentences.append(sentence)

    (args.out / "audio").mkdir(parents=True, exist_ok=True)
    (args.out / "materials.txt").write_text("\n".join(paragraphs[1::2]), encoding="utf-8")
    speak = japanese_voice(speed_for(sentences[:: len(sentences) // 12 + 1]))
    seconds = 0.0
    with (args.out / "manifest.jsonl").open("w", encoding="utf-8") as manifest:
        for number, text in enumerate(sentences):
            samples, audio = speak(text), f"audio/{number:04}.ogg"
            write_opus(args.out / audio, samples)
            length = round(len(samples) / RATE, 2)
            clip = {"audio": audio, "text": text, "speaker": "mei", "lang": "ja", "seconds": length}
            print(json.dumps(clip, ensure_ascii=False), file=manifest)
            seconds += length + GAP_SECONDS
    rate = 60 * sum(map(len, sentences)) / seconds
    print(f"{len(sentences)} clips, {seconds / 60:.1f} min, {rate:.0f} characters a minute")


if __name__ == "__main__":
    main()
