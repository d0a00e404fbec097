"""What a request refers to: a course, a lecture, or the box's own address."""

from aiohttp import web

from jimakubox.room.room import Room
from jimakubox.store.courses import Course
from jimakubox.store.lectures import Lecture, get_lecture
from jimakubox.web.messages import whole_number
from jimakubox.web.refusals import RefusedError


async def course_of(room: Room, request: web.Request) -> Course:
    await room.reload_courses()
    course = room.lectern.courses.get(whole_number(request.match_info["id"], "id"))
    if course is None:
        raise RefusedError(
            404,
            "There is no such course. It may have been deleted.",
            "その科目はありません。削除された可能性があります。",
        )
    return course


async def lecture_of(room: Room, request: web.Request) -> Lecture:
    lecture = await room.store.call(get_lecture, whole_number(request.match_info["id"], "id"))
    if lecture is None:
        raise no_such_lecture()
    return lecture


def no_such_lecture() -> RefusedError:
    return RefusedError(
        404,
        "There is no such lecture. It may have been erased.",
        "その講義はありません。消去された可能性があります。",
    )


def address_to_share(room: Room, request: web.Request) -> str:
    """The one that the asker reached, unless only the box itself can reach that."""
    local = request.url.host in ("localhost", "127.0.0.1", "::1")
    return room.address if local else str(request.url.origin())
