"""The routes of a course's materials and terms, and of the editor's type-anywhere correction."""

import sqlite3
from dataclasses import asdict
from pathlib import Path, PurePosixPath

from aiohttp import web

from jimakubox.access.keyring import Role
from jimakubox.align.landing import find_landings
from jimakubox.board.entry import Kind
from jimakubox.children.job import in_child
from jimakubox.course import library
from jimakubox.course.glossary import MAX_TERM_CHARACTERS, tidy
from jimakubox.course.materials import MAX_FILE_BYTES, SUFFIXES, read_material, terms_of
from jimakubox.course.terms import Origin, Term
from jimakubox.course.tutor import Tutor
from jimakubox.language import get_language
from jimakubox.room.daemon import Daemon
from jimakubox.room.room import Room
from jimakubox.speech import Heard
from jimakubox.store.courses import Course
from jimakubox.text_files import check_size
from jimakubox.web.lookups import course_of
from jimakubox.web.messages import Message, whole_number

PAGES = Path(__file__).with_name("pages")
# About half a minute of speech: what is still on the student's screen, or only just off it.
RECENT_PHRASES = 50
READING_SECONDS = 120
TERMS_PER_PAGE = 40
_MAX_NAME_CHARACTERS = 200


async def attach(daemon: Daemon) -> None:
    tutor = Tutor(daemon.room)
    daemon.spawn(tutor.follow)
    routes, site = _Routes(daemon.room, tutor), daemon.site
    site.static("/static-course", PAGES)
    site.page("/course", PAGES / "course.html")
    site.add_module("editor", "/static-course/type-anywhere.js")
    site.add_module("coordinator", "/static-course/links.js")
    site.route("POST", "/api/landings", Role.EDITOR, routes.landings)
    site.route("POST", "/api/terms", Role.EDITOR, routes.add_live_term)
    for method, path, handler in [
        ("GET", "materials", routes.materials),
        ("POST", "materials", routes.add_material),
        ("DELETE", "materials", routes.remove_material),
        ("GET", "terms", routes.terms),
        ("PUT", "terms", routes.add_term),
        ("DELETE", "terms", routes.remove_term),
    ]:
        site.route(method, f"/api/courses/{{id}}/{path}", Role.COORDINATOR, handler)


def terms_in_file(name: str, data: bytes, lang: str) -> list[Term]:
    return terms_of(get_language(lang), read_material(name, data))


class _Routes:
    def __init__(self, room: Room, tutor: Tutor) -> None:
        self._room, self._tutor = room, tutor

    async def landings(self, request: web.Request) -> web.Response:
        typed = (await Message.of(request)).text("text", MAX_TERM_CHARACTERS)
        recent = self._room.board.entries(last=RECENT_PHRASES)
        entries = [entry for entry in recent if not entry.dropped and entry.kind is not Kind.CUE]
        phrases = [Heard(e.text, e.start, e.end, 1.0 if e.checked else 1 - e.risk) for e in entries]
        return web.json_response(
            [
                {
                    **asdict(landing),
                    "text": landing.text,
                    "seen": [[e.id, e.version] for e in entries[landing.first : landing.stop]],
                }
                for landing in find_landings(self._tutor.ear, typed, phrases)
            ]
        )

    async def add_live_term(self, request: web.Request) -> web.Response:
        await self._tutor.add_term(_term_in(await Message.of(request)))
        return web.json_response({})

    async def materials(self, request: web.Request) -> web.Response:
        course = await course_of(self._room, request)
        materials = await self._room.store.call(library.list_materials, course.id)
        files = [asdict(material) for material in materials]
        status = self._room.status
        unfavoured = status.hearing.unfavoured if status.course_id == course.id else ()
        return web.json_response(
            {"course": course.name, "files": files, "accept": SUFFIXES, "unfavoured": unfavoured}
        )

    async def add_material(self, request: web.Request) -> web.Response:
        course = await course_of(self._room, request)
        name = PurePosixPath(request.query.get("name", "")).name[-_MAX_NAME_CHARACTERS:]
        name = "".join(filter(str.isprintable, name.replace("\u3000", " ")))
        check_size(name, request.content_length or 0, MAX_FILE_BYTES)
        data = await request.clone(client_max_size=MAX_FILE_BYTES + 1).read()
        terms = await in_child(READING_SECONDS, terms_in_file, name, data, course.language)
        await self._room.store.call(library.save_material, course.id, name, terms)
        await self._tutor.reload()
        return web.json_response({"terms": len(terms)})

    async def remove_material(self, request: web.Request) -> web.Response:
        course, name = await course_of(self._room, request), request.query.get("name", "")
        await self._room.store.call(library.remove_material, course.id, name)
        return await self._done()

    async def terms(self, request: web.Request) -> web.Response:
        course = await course_of(self._room, request)
        skip = whole_number(request.query.get("skip", "0"), "skip")
        wanted, learned = tidy(request.query.get("q", "")).casefold(), "learned" in request.query
        return web.json_response(
            await self._room.store.call(_page_of_terms, course, wanted, learned, skip)
        )

    async def add_term(self, request: web.Request) -> web.Response:
        course, term = await course_of(self._room, request), _term_in(await Message.of(request))
        await self._room.store.call(library.add_term, course.id, term)
        return await self._done()

    async def remove_term(self, request: web.Request) -> web.Response:
        course, text = await course_of(self._room, request), request.query.get("text", "")
        if heard := request.query.get("heard"):
            await self._room.store.call(library.forget_mishearing, course.id, text, heard)
        else:
            await self._room.store.call(library.remove_term, course.id, text)
        return await self._done()

    async def _done(self) -> web.Response:
        await self._tutor.reload()
        return web.json_response({})


def _term_in(message: Message) -> Term:
    reading = message.text("reading", library.MAX_READING_CHARACTERS, default="")
    return library.checked_term(message.text("text", MAX_TERM_CHARACTERS), reading)


def _page_of_terms(
    db: sqlite3.Connection, course: Course, wanted: str, learned: bool, skip: int
) -> dict[str, object]:
    language = get_language(course.language)
    terms = [
        term
        for term in library.load_terms(db, course.id)
        if wanted in f"{term.text}\n{term.reading}".casefold()
        and (term.origin is Origin.LEARNED or not learned)
    ]
    rows = [
        {**asdict(term), "usual_reading": language.reading(term.text)}
        for term in terms[skip : skip + TERMS_PER_PAGE]
    ]
    return {"total": len(terms), "terms": rows, "language": course.language}
