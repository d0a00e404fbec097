from jimakubox.board.entry import Entry
from jimakubox.speech import to_samples
from jimakubox.store.lectures import Lecture, next_lecture_id, save_entry, save_lecture


def store_lecture(db, script, course_id=None, lang="ja", **fields):
    """Phrases parted by |, a second each. One that begins with - was dropped."""
    lecture = Lecture(next_lecture_id(db), course_id, lang, 1_800_000_000, ended=True)
    save_lecture(db, lecture)
    for n, phrase in enumerate(script.split("|")):
        text, times = phrase.removeprefix("-"), (to_samples(n), to_samples(n + 1))
        entry = Entry(2 * n + 2, text, text, *times, dropped=text != phrase, **fields)
        save_entry(db, lecture.id, entry)
    db.commit()
    return lecture.id


def bytes_on_disk(state_dir):
    return b"".join(path.read_bytes() for path in state_dir.rglob("*") if path.is_file())
