"""The archive's routes. A coordinator reaches all of it; a student, the courses given to them."""

import asyncio
import io
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TypeVar

from aiohttp import web

from jimakubox.access.keyring import Role
from jimakubox.archive import grants, sound, transcripts
from jimakubox.archive.indexer import Indexer
from jimakubox.archive.opening import opened
from jimakubox.archive.recorder import Recorder
from jimakubox.archive.review import review_lectures
from jimakubox.archive.search import search
from jimakubox.archive.whole_box import add_backup_routes
from jimakubox.board.entry import Entry
from jimakubox.errors import UserError
from jimakubox.room.daemon import Daemon
from jimakubox.speech import to_samples, to_seconds
from jimakubox.store import lectures
from jimakubox.web.guard import give_cookie
from jimakubox.web.lookups import address_to_share, course_of, lecture_of, no_such_lecture
from jimakubox.web.media import loud_wav
from jimakubox.web.messages import Message, misunderstood, whole_number
from jimakubox.web.refusals import RefusedError, signed_out, too_many_requests

PAGES = Path(__file__).with_name("pages")
COOKIE = "jimakubox_student"
MOST_LINKS = 20
HITS = 100
PLAYBACK = to_samples(60)
_MOST_WAITING = 20
_TYPES = {"html": "text/html", "vtt": "text/vtt", "jsonl": "application/jsonl"}

Result = TypeVar("Result")


async def attach(daemon: Daemon) -> None:
    room, site = daemon.room, daemon.site
    recorder, routes = Recorder(room), _Routes(daemon)
    daemon.exits.callback(recorder.finish)
    daemon.spawn(recorder.save_for_ever)
    daemon.spawn(partial(review_lectures, room))
    add_backup_routes(room, site)
    site.static("/static-archive", PAGES)
    site.add_module("coordinator", "/static-archive/links.js")
    site.page("/archive", PAGES / "archive.html")
    lecture = "/api/archive/lectures/{id}"
    for method, path, role, handler in [
        # A student has no role in the room, so these five check for a link themselves.
        ("POST", "/api/archive/key", Role.ANYONE, routes.use_link),
        ("GET", "/api/archive/lectures", Role.ANYONE, routes.lectures),
        ("GET", "/api/archive/search", Role.ANYONE, routes.search),
        ("GET", lecture, Role.ANYONE, routes.transcript),
        ("GET", f"{lecture}/export", Role.ANYONE, routes.export),
        ("GET", f"{lecture}/sound", Role.COORDINATOR, routes.sound),
        ("PUT", f"{lecture}/entries/{{entry}}", Role.COORDINATOR, routes.correct),
        ("GET", "/api/courses/{id}/students", Role.COORDINATOR, routes.students),
        ("POST", "/api/courses/{id}/students", Role.COORDINATOR, routes.give),
        ("DELETE", "/api/courses/{id}/students", Role.COORDINATOR, routes.revoke),
    ]:
        site.route(method, path, role, handler)


class _Routes:
    def __init__(self, daemon: Daemon) -> None:
        self._room, self._guard = daemon.room, daemon.site.guard
        # Reading has its own thread and connection, so it never delays the saving of a caption.
        self._reader = daemon.exits.enter_context(ThreadPoolExecutor(1, "archive"))
        self._waiting = 0
        self._indexer = Indexer(daemon.room)
        daemon.spawn(self._indexer.follow)

    async def use_link(self, request: web.Request) -> web.Response:
        secret = (await Message.of(request)).text("secret", 100)
        if not await self._room.store.call(grants.courses_opened_by, [secret]):
            raise RefusedError(
                401,
                "That link has been revoked or is incomplete. Ask for a new one.",
                "リンクが取り消されたか、途中で切れています。新しいリンクを頼んでください。",
            )
        secrets = [*dict.fromkeys([secret, *_secrets(request)])][:MOST_LINKS]
        return give_cookie(request, COOKIE, ".".join(secrets), path="/api/archive")

    async def lectures(self, request: web.Request) -> web.Response:
        allowed = await self._courses(request)

        def listed(db: sqlite3.Connection) -> list[dict[str, object]]:
            return [
                {**asdict(lecture), **lectures.outline(db, lecture.id)}
                for lecture in lectures.list_lectures(db)
                if lecture.ended and (allowed is None or lecture.course_id in allowed)
            ]

        await self._room.reload_courses()
        courses = self._room.lectern.courses.values()
        names = {c.id: c.name for c in courses if allowed is None or c.id in allowed}
        return web.json_response(
            {"coordinator": allowed is None, "courses": names, "lectures": await self._read(listed)}
        )

    async def search(self, request: web.Request) -> web.Response:
        courses = await self._courses(request)
        if chosen := request.query.get("course"):
            course_id = whole_number(chosen, "course")
            courses = {course_id} if courses is None else courses & {course_id}
        await self._indexer.catch_up()
        text, running = request.query.get("q", ""), self._room.status.lecture_id
        hits = await self._read(lambda db: search(db, text, courses, HITS, running))
        rows = [{**asdict(hit), "start": to_seconds(hit.start)} for hit in hits]
        return web.json_response({"hits": rows, "more": len(hits) == HITS})

    async def transcript(self, request: web.Request) -> web.Response:
        transcript = await self._transcript(request)
        lecture = transcript.lecture
        coordinator = self._guard.caller(request).role is Role.COORDINATOR
        paragraphs = await asyncio.to_thread(_paragraphs, transcript, with_raw=coordinator)
        return web.json_response(
            {
                **asdict(lecture),
                "notice": transcripts.NOTICES[lecture.language],
                "has_sound": coordinator
                and await self._room.store.call(sound.has_sound, lecture.id),
                "paragraphs": paragraphs,
            }
        )

    async def export(self, request: web.Request) -> web.Response:
        transcript, form = await self._transcript(request), request.query.get("format", "txt")
        if form not in transcripts.FORMATS:
            raise misunderstood(f"Choose a format from {', '.join(transcripts.FORMATS)}.")
        # Whether a copy goes out without the notice is the coordinator's decision.
        coordinator = self._guard.caller(request).role is Role.COORDINATOR
        notice = not coordinator or request.query.get("notice") != "0"
        out = io.StringIO()
        await asyncio.to_thread(transcripts.export, transcript, form, out, notice=notice)
        day = time.strftime("%Y-%m-%d", time.localtime(transcript.lecture.started_at))
        name = f"lecture-{transcript.lecture.id}-{day}.{form}"
        return web.Response(
            text=out.getvalue(),
            content_type=_TYPES.get(form, "text/plain"),
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )

    async def sound(self, request: web.Request) -> web.Response:
        lecture_id = whole_number(request.match_info["id"], "id")
        start = to_samples(whole_number(request.query.get("ms"), "ms") / 1000)
        samples = await self._read(
            lambda db: sound.load_sound(db, lecture_id, start, start + PLAYBACK)
        )
        if not len(samples):
            raise RefusedError(
                404, "No sound was kept of that moment.", "その時刻の音声はありません。"
            )
        return _ranged(request, loud_wav(samples), "audio/wav")

    async def correct(self, request: web.Request) -> web.Response:
        message = await Message.of(request)
        lecture_id, entry_id = (whole_number(request.match_info[n], n) for n in ("id", "entry"))
        if lecture_id in (self._room.status.lecture_id, self._room.interruption.lecture_id):
            raise UserError(
                "This lecture is running. Correct it on the editor's page.",
                "この講義は進行中です。修正画面で直してください。",
            )
        text, version = (
            message.text("text", transcripts.MAX_PHRASE_CHARACTERS),
            message.number("version"),
        )
        # From a connection other than the daemon's own, which is how the tutor hears of it.
        entry = await self._read(
            lambda db: transcripts.correct(db, lecture_id, entry_id, text, version)
        )
        self._indexer.outdated.set()
        text = "" if entry.dropped else entry.text
        return web.json_response({"text": text, "version": entry.version, "raw": _raw(entry)})

    async def students(self, request: web.Request) -> web.Response:
        course = await course_of(self._room, request)
        given = await self._room.store.call(grants.list_grants, course.id)
        return web.json_response([grant.name for grant in given])

    async def give(self, request: web.Request) -> web.Response:
        course = await course_of(self._room, request)
        name = (await Message.of(request)).text("name", grants.MAX_NAME_LENGTH)
        path = await self._room.store.call(grants.give, course.id, name)
        return web.json_response({"link": address_to_share(self._room, request) + path})

    async def revoke(self, request: web.Request) -> web.Response:
        course = await course_of(self._room, request)
        await self._room.store.call(grants.revoke, course.id, request.query.get("name", ""))
        return web.json_response({})

    async def _courses(self, request: web.Request) -> set[int] | None:
        """Those whose transcripts the caller may read. None for all."""
        if self._guard.caller(request).role is Role.COORDINATOR:
            return None
        secrets = _secrets(request)
        if secrets and (courses := await self._room.store.call(grants.courses_opened_by, secrets)):
            return courses
        raise signed_out()

    async def _transcript(self, request: web.Request) -> transcripts.Transcript:
        allowed, lecture = await self._courses(request), await lecture_of(self._room, request)
        if allowed is not None and (lecture.course_id not in allowed or not lecture.ended):
            raise no_such_lecture()
        return await self._read(lambda db: transcripts.load_transcript(db, lecture.id))

    async def _read(self, job: Callable[[sqlite3.Connection], Result]) -> Result:
        def run() -> Result:
            with opened(self._room.store.state_dir) as db:
                return job(db)

        if self._waiting >= _MOST_WAITING:
            raise too_many_requests()
        self._waiting += 1
        try:
            await self._room.store.flush()
            # The file is left alone, and the page still opens, for exporting and restoring.
            if self._room.store.abandoned:
                return await self._room.store.call(job)
            return await asyncio.get_running_loop().run_in_executor(self._reader, run)
        finally:
            self._waiting -= 1


def _paragraphs(transcript: transcripts.Transcript, *, with_raw: bool) -> list[list[list[object]]]:
    return [
        [
            [e.id, e.text, to_seconds(e.start), e.version, _raw(e) if with_raw else None]
            for e in paragraph
        ]
        for paragraph in transcripts.paragraphs(transcript.entries)
    ]


def _raw(entry: Entry) -> str | None:
    return entry.raw if entry.corrected else None


def _ranged(request: web.Request, body: bytes, content_type: str) -> web.Response:
    """Safari will not play, and Chromium will not seek in, sound that is served only whole."""
    try:
        part = range(len(body))[request.http_range]
    except ValueError:
        part = range(0)
    if not part:
        raise web.HTTPRequestRangeNotSatisfiable(headers={"Content-Range": f"bytes */{len(body)}"})
    response = web.Response(body=body[part.start : part.stop], content_type=content_type)
    response.headers["Accept-Ranges"] = "bytes"
    if "Range" in request.headers:
        response.set_status(206)
        response.headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{len(body)}"
    return response


def _secrets(request: web.Request) -> list[str]:
    parts = request.cookies.get(COOKIE, "").split(".")[:MOST_LINKS]
    return [part for part in parts if part and part.isascii() and part.isprintable()]
