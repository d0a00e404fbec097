"""The coordinator's routes: courses, past lectures and pairings."""

import sqlite3
from dataclasses import asdict, replace
from typing import Any

from aiohttp import web

from jimakubox.access import passwords
from jimakubox.access.codes import new_room_code
from jimakubox.access.keyring import Role
from jimakubox.errors import UserError
from jimakubox.language import LANGUAGES
from jimakubox.room.room import Room
from jimakubox.store import courses, lectures
from jimakubox.store.expiry import days_left
from jimakubox.web.lookups import course_of, lecture_of
from jimakubox.web.messages import Message, misunderstood
from jimakubox.web.site import Site


class Coordinator:
    def __init__(self, room: Room, site: Site) -> None:
        self._room = room
        for method, path, handler in [
            ("GET", "/api/box", self._box),
            ("POST", "/api/box/room-code", self._change_box_code),
            ("POST", "/api/pairings", self._invite_editor),
            ("DELETE", "/api/pairings/{id}", self._revoke),
            ("GET", "/api/courses", self._courses),
            ("POST", "/api/courses", self._create_course),
            ("PUT", "/api/courses/{id}", self._update_course),
            ("DELETE", "/api/courses/{id}", self._delete_course),
            ("POST", "/api/courses/{id}/room-code", self._change_course_code),
            ("GET", "/api/lectures", self._lectures),
            ("PUT", "/api/lectures/{id}", self._claim),
            ("DELETE", "/api/lectures/{id}", self._delete_lecture),
        ]:
            site.route(method, path, Role.COORDINATOR, handler)

    async def _box(self, _: web.Request) -> web.Response:
        room = self._room
        present = room.board.seat.editors
        return web.json_response(
            {
                "has_password": await room.store.call(passwords.stored_hash) is not None,
                "paused": room.paused,
                "room_code": room.keyring.room_code,
                "faults": [asdict(fault) for fault in room.status.faults],
                "pairings": [
                    {**asdict(pairing), "connected": pairing.id in present}
                    for pairing in room.keyring.pairings()
                ],
            }
        )

    async def _change_box_code(self, _: web.Request) -> web.Response:
        self._room.door.retire(None, self._room.keyring.room_code)
        self._room.keyring.change_room_code()
        return await self._keyring_saved()

    async def _invite_editor(self, _: web.Request) -> web.Response:
        self._room.show_pairing_code()
        return web.json_response({"code": self._room.keyring.pairing_code})

    async def _revoke(self, request: web.Request) -> web.Response:
        self._room.keyring.revoke(request.match_info["id"])
        return await self._keyring_saved()

    async def _keyring_saved(self) -> web.Response:
        self._room.door.save()
        self._room.refresh()
        if not await self._room.store.flush():
            raise UserError(
                "Done, but the disk has not saved it. Do it again after a restart.",
                "変更しましたが、保存できていません。再起動後にやり直してください。",
            )
        return web.json_response({})

    async def _courses(self, _: web.Request) -> web.Response:
        await self._room.reload_courses()
        return web.json_response([asdict(c) for c in self._room.lectern.courses.values()])

    async def _create_course(self, request: web.Request) -> web.Response:
        fields = _course_fields(await Message.of(request))
        keep_sound = fields.pop("keep_sound")
        course = await self._room.store.call(courses.create_course, **fields)
        return await self._save_course(replace(course, keep_sound=keep_sound))

    async def _update_course(self, request: web.Request) -> web.Response:
        fields = _course_fields(await Message.of(request))
        return await self._save_course(replace(await course_of(self._room, request), **fields))

    async def _change_course_code(self, request: web.Request) -> web.Response:
        course = await course_of(self._room, request)
        changed = replace(course, room_code=new_room_code())
        await self._room.store.call(courses.update_course, changed)
        known = await self._room.store.call(courses.list_courses)
        # With no wait between these two, in which the old code could be used once more.
        self._room.door.retire(course.id, course.room_code)
        self._room.lectern.set_courses(known)
        return web.json_response(asdict(changed))

    async def _save_course(self, course: courses.Course) -> web.Response:
        await self._room.store.call(courses.update_course, course)
        await self._room.reload_courses()
        return web.json_response(asdict(self._room.lectern.courses[course.id]))

    async def _delete_course(self, request: web.Request) -> web.Response:
        course, lectern = await course_of(self._room, request), self._room.lectern
        if lectern.lecture is not None and lectern.lecture.course_id == course.id:
            raise UserError(
                "A lecture of this course is running. End it first.",
                "この科目の講義中です。先に講義を終了してください。",
            )
        await self._room.store.call(courses.delete_course, course.id)
        await self._room.reload_courses()
        self._room.deleted.emit(None)
        return web.json_response({})

    async def _lectures(self, _: web.Request) -> web.Response:
        return web.json_response(
            await self._room.store.call(_lecture_list, self._room.status.lecture_id)
        )

    async def _claim(self, request: web.Request) -> web.Response:
        course_id = (await Message.of(request)).number_or_none("course_id")
        lecture = await lecture_of(self._room, request)
        await self._room.reload_courses()
        self._room.lectern.check_course(course_id)
        if lecture.id == self._room.status.lecture_id:
            self._room.lectern.choose_course(course_id)
        else:
            self._let_go_of(lecture)
            await self._room.store.call(lectures.claim_lecture, lecture.id, course_id)
        return web.json_response({})

    async def _delete_lecture(self, request: web.Request) -> web.Response:
        lecture = await lecture_of(self._room, request)
        if lecture.id == self._room.status.lecture_id:
            raise UserError(
                "This lecture is running. End it first.",
                "この講義は進行中です。先に終了してください。",
            )
        self._let_go_of(lecture)
        await self._room.store.call(lectures.delete_lecture, lecture.id)
        self._room.deleted.emit(None)
        return web.json_response({})

    def _let_go_of(self, lecture: lectures.Lecture) -> None:
        if lecture.id == self._room.interruption.lecture_id:
            self._room.interruption.give_up()


def _course_fields(message: Message) -> dict[str, Any]:
    if "keep_days" not in message.fields:
        raise misunderstood('Say how long to keep transcripts: "keep_days", or null for no limit.')
    return {
        "name": message.text("name", courses.MAX_NAME_LENGTH),
        "language": message.choice("language", LANGUAGES),
        "keep_days": message.number_or_none("keep_days"),
        "keep_sound": "keep_sound" in message.fields and message.flag("keep_sound"),
    }


def _lecture_list(db: sqlite3.Connection, running: int | None) -> list[dict[str, Any]]:
    left = days_left(db)
    return [
        {
            **asdict(lecture),
            "running": lecture.id == running,
            "days_left": left[lecture.id],
            **lectures.outline(db, lecture.id),
        }
        for lecture in lectures.list_lectures(db)
    ]
