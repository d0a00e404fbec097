"""Times every page and route on a small box and on a big one: `python -m bench.route_speed CORPUS`.

The usual size is taken as a term of 5 courses, each with 15 lectures of 90 minutes and 500 terms.
The big box has ten times the courses and lectures, and the lecture and the course that are asked
for are ten times the usual. The text is the corpus's lecture notes, and the sound is noise.
"""

import argparse
import asyncio
import re
import signal
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from playwright.async_api import async_playwright

from jimakubox.access.keyring import Role
from jimakubox.archive import grants, sound
from jimakubox.archive.backup import save_backup
from jimakubox.archive.index import refresh_index
from jimakubox.archive.opening import opened
from jimakubox.board.entry import Entry
from jimakubox.box import devices as hardware
from jimakubox.course.library import save_material
from jimakubox.course.terms import extract_terms
from jimakubox.language import get_language
from jimakubox.room.wiring import ATTACHMENTS
from jimakubox.speech import to_samples
from jimakubox.store.courses import create_course
from jimakubox.store.lectures import Lecture, save_entry, save_lecture
from tests.browser import LAPTOP, Devices, launch_chromium
from tests.rooms import open_hall

# Courses, lectures, minutes in the first lecture, minutes in each other, and terms.
SIZES = {"small": (2, 4, 5, 5, 50), "ten times": (50, 750, 900, 90, 5000)}
PHRASE = to_samples(0.9)
NOISE = np.random.default_rng(0).normal(0, 0.1, to_samples(10)).astype(np.float32)
COURSE = {"name": "新しい科目", "language": "ja", "keep_days": None}
PASSWORD = "correct horse battery"
FIRST = "/api/archive/lectures/1"
# Those that only read come first, and are timed on their second call.
ROUTES = [
    *("/healthz", "/api/session", "/api/box", "/api/courses", "/api/lectures"),
    *("/api/qr/ABCD", "/api/replay?first=2&last=4", "/api/zoom", "/api/archive/lectures"),
    *("/api/archive/search?q=固有地", "/api/archive/search?q=ということになりました"),
    *("/api/archive/search?q=鬱", "/api/archive/search?q=と考えることができるでしょう"),
    *(FIRST, *(f"{FIRST}/export?format={form}" for form in ("txt", "srt", "html", "jsonl"))),
    f"{FIRST}/sound?ms=60000",
    *(f"/api/courses/1/{part}" for part in ("materials", "terms", "students")),
    ("POST", "/api/landings", {"text": "固有値"}),
    ("POST", "/api/terms", {"text": "随伴行列"}),
    ("PUT", "/api/courses/1/terms", {"text": "余因子"}),
    ("DELETE", "/api/courses/1/terms?text=余因子", None),
    ("POST", "/api/courses/1/materials?name=a.txt", "エルミート行列を対角化する"),
    ("DELETE", "/api/courses/1/materials?name=a.txt", None),
    ("POST", "/api/courses/1/students", {"name": "a"}),
    ("DELETE", "/api/courses/1/students?name=a", None),
    ("PUT", f"{FIRST}/entries/2", {"text": "固有値", "version": 0}),
    ("GET", "/api/archive/search?q=直した直後", None),
    ("PUT", "/api/password", {"password": PASSWORD}),
    ("POST", "/api/session", {"role": "coordinator", "secret": PASSWORD}),
    ("POST", "/api/pairings", None),
    ("DELETE", "/api/pairings/none", None),
    ("POST", "/api/box/room-code", None),
    ("POST", "/api/courses", COURSE),
    ("PUT", "/api/courses/2", {**COURSE, "name": "別の名前"}),
    ("POST", "/api/courses/2/room-code", None),
    ("PUT", "/api/lectures/3", {"course_id": 2}),
    # With no address, so that nothing is ever sent.
    ("PUT", "/api/zoom", {"url": ""}),
    ("GET", "/api/backup", None),
    ("DELETE", "/api/lectures/1", None),
    ("DELETE", "/api/courses/2", None),
    ("DELETE", "/api/session", None),
]
PAGES = {
    "/": ".line",
    "/editor": ".phrase",
    "/coordinator": "#lectures .about",
    "/course?id=1": "#terms .about",
    "/archive": "#results a",
    "/archive?lecture=2": "#transcript p",
    "/archive?lecture=1": "#transcript p",
}


def phrases_of(text, minutes):
    return list(islice(cycle(re.findall(".{1,5}", text)), to_samples(60 * minutes) // PHRASE))


def fill(db, text, courses, lectures, first_minutes, minutes, terms):
    for number in range(courses):
        create_course(db, f"科目 {number + 1}", "ja", None)
    db.execute("UPDATE courses SET keep_sound = 1")
    save_material(db, 1, "notes", list(extract_terms(get_language("ja"), text))[:terms])
    for number, length in ((1, first_minutes), (2, minutes)):
        save_lecture(db, Lecture(number, number, "ja", time.time(), ended=True))
        for n, phrase in enumerate(phrases_of(text, length)):
            save_entry(db, number, Entry(2 * n + 2, phrase, phrase, n * PHRASE, (n + 1) * PHRASE))
    opus = sound.encode(NOISE)
    for start in range(0, to_samples(60 * first_minutes), len(NOISE)):
        sound.save_sound(db, 1, start, start + len(NOISE), opus)
    refresh_index(db)
    for number in range(3, lectures + 1):
        save_lecture(db, Lecture(number, 1 + (number - 1) % courses, "ja", time.time(), ended=True))
        for table in ("entries", "search_index"):
            columns = ", ".join([row[1] for row in db.execute(f"PRAGMA table_info({table})")][1:])
            copy = f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE lecture_id = 2"
            db.execute(copy, (number,))


async def timed(work):
    """Milliseconds: in all, of this process's CPU, and the event loop's longest stall."""
    began, cpu, stall = time.monotonic(), time.process_time(), 0
    task = asyncio.create_task(work)
    while not task.done():
        before = time.monotonic()
        await asyncio.wait([task], timeout=0.005)
        stall = max(stall, time.monotonic() - before - 0.005)
    task.result()
    figures = time.monotonic() - began, time.process_time() - cpu, stall
    return " / ".join(f"{1000 * figure:.0f}" for figure in figures)


async def fetch(client, method, path, body=None):
    sent = {"json" if isinstance(body, dict) else "data": body}
    async with client.request(method, path, **sent) as response:
        assert response.ok, (path, await response.text())
        async for _ in response.content.iter_any():
            pass


async def load(page, url, selector):
    await page.goto(url)
    await page.wait_for_function(
        "(selector) => document.querySelector(selector)?.offsetHeight", arg=selector
    )


async def timed_restore(hall, state):
    """Uploading, unpacking and checking. The daemon's next start only renames the files."""
    client, stopping = await hall.client(Role.COORDINATOR), asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    hall.room.end_lecture()
    await hall.room.store.flush()
    await asyncio.to_thread(save_backup, state, backup := state / "backup.zip")
    with backup.open("rb") as file:
        figures = await timed(fetch(client, "PUT", "/api/backup", file))
    await stopping.wait()
    asyncio.get_running_loop().remove_signal_handler(signal.SIGTERM)
    return figures


async def measure(browser, text, size):
    rows = {}
    with tempfile.TemporaryDirectory() as state:
        with opened(Path(state)) as db:
            fill(db, text, *size)
        attached = [attach for attach in ATTACHMENTS if attach is not hardware.attach]
        async with open_hall(Path(state), attached) as hall:
            hall.say(*phrases_of(text, size[3]))
            hall.room.lectern.choose_course(1)
            hall.room.replay = lambda start, end: NOISE[: end - start]
            page = await Devices(browser).open(hall, Role.COORDINATOR, LAPTOP)
            for path, selector in PAGES.items():
                await load(page, hall.page_url + path, selector)
                await page.goto("about:blank")
                rows[f"Page {path}"] = await timed(load(page, hall.page_url + path, selector))
            await page.context.close()
            client = await hall.client(Role.COORDINATOR)
            link = await hall.room.store.call(grants.give, 1, "b")
            opening = ("POST", "/api/archive/key", {"secret": link.partition("=")[2]})
            for route in [opening, *ROUTES]:
                if isinstance(route, str):
                    await fetch(client, *(route := ("GET", route)))
                rows[" ".join(route[:2])] = await timed(fetch(client, *route))
            rows["PUT /api/backup"] = await timed_restore(hall, Path(state))
    return rows


async def main(corpus):
    files = sorted(corpus.glob("text/lecture_notes_ja/*/*.txt"))
    text = "".join(re.findall("[ぁ-ヿ一-鿿、]{10,90}。", "".join(f.read_text() for f in files)))
    async with async_playwright() as playwright:
        browser = await launch_chromium(playwright)
        columns = [await measure(browser, text, size) for size in SIZES.values()]
        await browser.close()
    print(f"| ms: in all / the box's CPU / longest stall | {' | '.join(SIZES)} |\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    asyncio.run(main(parser.parse_args().corpus))
