"""Time alignment, import, search and live term matching: `python -m bench.course_speed CORPUS`.

The text is the corpus's lecture notes and Wikipedia prose. The "recognition" that is aligned
is that text with one word in seven changed. Times are CPU seconds.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import pptx

from bench.course_data import captioner_with
from bench.simulated_captions import simulate_captions
from jimakubox.align.merge import merge
from jimakubox.align.sounds import get_ear
from jimakubox.archive.index import refresh_index
from jimakubox.archive.opening import opened
from jimakubox.archive.search import search
from jimakubox.audio.files import load_audio
from jimakubox.board.entry import Entry
from jimakubox.corpus.lecture import Sentence
from jimakubox.course.speller import Speller
from jimakubox.course.terms import combine, extract_terms
from jimakubox.demo import demo_recording
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.recording import SimulatedClock, recognise
from jimakubox.recogniser.registry import DEFAULT_ENGINE, open_engine, prepare_engine
from jimakubox.speech import Heard, Update, to_samples, to_seconds
from jimakubox.store.lectures import Lecture, save_entry, save_lecture

EAR = get_ear("ja")
CHARACTER = to_samples(60 / 350)
QUERIES = {
    "common word": "場合",
    "term": "ハミルトニアン",
    "term in kana": "ぶんぷかんすう",
    "term in the wrong kanji": "固有地",
    "absent phrase of common sounds": "ということになりました",
    "one rare kanji": "鰯",
}


def prose(corpus: Path) -> list[str]:
    files = sorted(corpus.glob("text/lecture_notes_ja/*/*.txt"))
    files += sorted(path for path in corpus.glob("text/wikipedia_prose/**/*") if path.is_file())
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    return re.findall("[ぁ-ヿ一-鿿0-9、]{10,90}。", text)


def lecture_of(texts: list[str], minutes: float, skip: int = 0) -> list[Sentence]:
    sentences, now = [], 0
    for text in cycle(texts[skip:] + texts[:skip]):
        sentences.append(Sentence(text, "", now, now + CHARACTER * len(text)))
        if (now := sentences[-1].end) > to_samples(60 * minutes):
            return sentences
    return sentences


def misheard(sentences: list[Sentence]) -> list[Heard]:
    chance, words = random.Random(0), []
    for sentence in sentences:
        for word in EAR.language.words(sentence.text):
            wrong = bool(word.reading) and chance.random() < 1 / 7
            text = word.reading[:-1] + "ン" if wrong else word.text
            start, end = (sentence.start + CHARACTER * at for at in (word.start, word.end))
            words.append(Heard(text, start, end, chance.uniform(0.2, 0.9) if wrong else 0.95))
    return words


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{what}: {time.process_time() - began:.2f} s")


def time_alignment(texts: list[str]) -> None:
    for minutes in (90, 900):
        sentences = lecture_of(texts, minutes)
        heard, cues = misheard(sentences), simulate_captions(EAR, sentences, 0)
        EAR.of_word.cache_clear()
        EAR.ways_to_say.cache_clear()
        with timed(f"Aligning {minutes} minutes"):
            merge(EAR, heard, cues, sentences[-1].end)
        tracemalloc.start()
        merge(EAR, heard, cues, sentences[-1].end)
        print(f"  peak memory {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


def time_import(texts: list[str]) -> None:
    deck = pptx.Presentation()
    for number in range(100):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text = "\n".join(texts[6 * number : 6 * number + 6])
    with tempfile.TemporaryDirectory() as folder:
        deck.save(path := f"{folder}/slides.pptx")
        command = [sys.executable, "-m", "jimakubox", "course"]
        state = ["--state-dir", folder]
        subprocess.run([*command, "create", "c", "--keep-days", "1", *state], check=True)
        began = time.perf_counter()
        subprocess.run([*command, "add", "c", path, *state], check=True)
        print(
            f"Importing 100 slides, the whole command: {time.perf_counter() - began:.2f} s elapsed"
        )


def time_search(texts: list[str]) -> None:
    """Eight different lectures are indexed, and copied to make 667 of 90 minutes."""
    different, lectures = 8, 667
    with tempfile.TemporaryDirectory() as folder, opened(Path(folder)) as db:
        for number in range(1, different + 1):
            save_lecture(db, Lecture(number, None, "ja", 0, ended=True))
            sentences = lecture_of(texts, 90, skip=number * len(texts) // different)
            pieces = re.findall(".{1,6}", "".join(sentence.text for sentence in sentences))
            for n, text in enumerate(pieces):
                save_entry(db, number, Entry(2 * n + 2, text, text, n, n + 1))
        with timed(f"Indexing {different} lectures of 90 minutes"):
            refresh_index(db)
        for number in range(different + 1, lectures + 1):
            save_lecture(db, Lecture(number, None, "ja", 0, ended=True))
            for table in ("entries", "search_index"):
                columns = [row["name"] for row in db.execute(f"PRAGMA table_info({table})")][1:]
                db.execute(
                    f"INSERT INTO {table} SELECT ?, {', '.join(columns)} FROM {table}"
                    " WHERE lecture_id = ?",
                    (number, number % different + 1),
                )
        db.commit()
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for name, query in QUERIES.items():
            times = []
            for _ in range(5):
                began = time.process_time()
                hits = search(db, query)
                times.append(time.process_time() - began)
            taken = statistics.median(times) * 1000
            print(f"Searching 1,000 hours, {name}: {taken:.0f} ms, {len(hits)} hits")


def time_live(texts: list[str]) -> None:
    terms = combine(extract_terms(EAR.language, "\n".join(texts)))[:5000]
    with timed(f"Loading {len(terms)} terms"):
        speller = Speller(EAR, terms)
    words = misheard(lecture_of(texts, 5))
    updates = [
        Update(tuple(words[n : n + 2]), tuple(words[n + 2 : n + 5]))
        for n in range(0, len(words), 2)
    ]
    spent = []
    for hooks in ({}, {}, {"respell": speller.respell, "revise": speller.revise}):
        captioner = Captioner(EAR.language, DEFAULT_ENGINE, **hooks)
        began = time.process_time()
        for update in updates:
            captioner.take(update)
        spent.append((time.process_time() - began) / to_seconds(words[-1].end))
    print(f"Matching them live: {spent[2] - spent[1]:.4f} s more for each second of speech")


def time_decoder(texts: list[str]) -> None:
    """The only part that recognises: the demo, live, with no terms and with 5,000."""
    terms = combine(extract_terms(EAR.language, "\n".join(texts)))[:5000]
    samples = load_audio(demo_recording("ja"))
    prepare_engine(DEFAULT_ENGINE, "ja")
    for speller in (Speller(EAR, []), Speller(EAR, terms)):
        engine = open_engine(DEFAULT_ENGINE, "ja")
        engine.expect(spellings := [term.text for term in speller.vocabulary.terms])
        captioner = captioner_with(speller)
        with timed(f"Captioning the demo live with {len(spellings)} terms"):
            for update in recognise([samples], engine, SimulatedClock(slowdown=0), live=True):
                captioner.take(update)


def main() -> None:
    parts = {
        "align": time_alignment,
        "import": time_import,
        "search": time_search,
        "live": time_live,
        "decoder": time_decoder,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    texts = prose(args.corpus)
    for name, measure in parts.items():
        if args.only in (None, name):
            measure(texts)


if __name__ == "__main__":
    main()
