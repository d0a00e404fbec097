import asyncio
from types import SimpleNamespace

import pytest
from aiohttp import web

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Replace
from jimakubox.errors import UserError
from jimakubox.outputs import zoom
from jimakubox.settings import Settings, ZoomSettings
from tests.patience import LONG_S
from tests.rooms import open_hall
from tests.waiting import until

SIGNED = "id=1&signature=s3cr%2Bet%3d"


@pytest.fixture
async def meeting(aiohttp_server):
    meeting = SimpleNamespace(posts=[], refusals=0, answering=asyncio.Event())
    meeting.answering.set()

    async def last_sequence(_):
        return web.Response(text="41")

    async def caption(request):
        await meeting.answering.wait()
        assert request.content_type == "text/plain"
        meeting.posts.append((request.raw_path.partition("?")[2], (await request.read()).decode()))
        meeting.refusals -= 1
        return web.Response(status=400 if meeting.refusals >= 0 else 200)

    app = web.Application()
    app.add_routes(
        [web.get("/closedcaption/seq", last_sequence), web.post("/closedcaption", caption)]
    )
    url = f"http://127.0.0.1:{(await aiohttp_server(app)).port}/closedcaption?{SIGNED}"
    meeting.settings = Settings(zoom=ZoomSettings(url))
    yield meeting
    meeting.answering.set()


async def test_the_count_carries_on_and_a_retry_keeps_its_number(tmp_path, meeting):
    async with open_hall(tmp_path, [zoom.attach], meeting.settings) as hall:
        meeting.refusals = 1
        entry = hall.say("表ソ𠮷é")
        await until(lambda: len(meeting.posts) == 2)
        hall.room.edit("aki", Replace({entry.id: 0}, "a&b"))
        await until(lambda: len(meeting.posts) == 3)
    assert meeting.posts == [
        *[(f"{SIGNED}&seq=42&lang=jp-JP", "表ソ𠮷é")] * 2,
        (f"{SIGNED}&seq=43&lang=jp-JP", "［訂正：表ソ𠮷é→a&b］"),
    ]


async def test_a_hung_zoom_is_a_fault_that_delays_nothing_and_leaks_nothing(
    tmp_path, meeting, monkeypatch, caplog
):
    monkeypatch.setattr(zoom, "GIVE_UP_SECONDS", 0.2)
    meeting.answering.clear()
    async with open_hall(tmp_path, [zoom.attach], meeting.settings) as hall:
        hall.say("届かない")
        await until(lambda: hall.room.status.faults)
        monkeypatch.setattr(zoom, "GIVE_UP_SECONDS", LONG_S)
        hall.say("教室は続く")
        assert (hall.text(), hall.room.status.notice) == ("届かない教室は続く", None)
        editor = await hall.client(Role.EDITOR)
        shown = await (await editor.get("/api/zoom")).text()
        assert "s3cr" not in f"{shown}{hall.room.status}{hall.room.settings}"
        meeting.answering.set()
        await until(lambda: not hall.room.status.faults)
        stopped = await editor.put("/api/zoom", json={"url": ""})
        assert await stopped.json() == {"on": False}
    assert not any("s3cr" in r.getMessage() for r in caplog.records if r.name != "aiohttp.access")


@pytest.mark.parametrize(
    "url",
    [
        *("", "zoom.us", "https://wmcc.zoom.us/closedcaption", "http://wmcc.zoom.us/c?id=1"),
        *("https://notzoom.us/c?id=1", "https://zoom.us@other.example/c?id=1", "https://[/?a"),
    ],
)
def test_a_page_may_give_only_zooms_own_address(url):
    with pytest.raises(UserError):
        zoom.meeting_url(url)


def test_a_pasted_address_is_kept_byte_for_byte():
    url = f"https://wmcc.zoom.us/closedcaption?{SIGNED}"
    assert str(zoom.meeting_url(f" {url}\n")) == url
