import asyncio

import pytest

from jimakubox.room.console import Console
from tests.rooms import open_hall


@pytest.mark.parametrize("demo", [True, False])
async def test_only_the_demo_is_printed_and_a_recordings_end_is_said(tmp_path, capsys, demo):
    async with open_hall(tmp_path) as hall:
        hall.room.demo = demo
        await Console(hall.room).greet()
        capsys.readouterr()
        hall.room.publish(hall.room.board.join("aki"))
        hall.doubt("今日は")
        hall.wait(9)
        hall.say("晴れです。", "では")
        for _ in range(2):
            hall.wait(1, finished=True)
        await asyncio.sleep(0)
    *captions, last = capsys.readouterr().out.splitlines()
    assert captions == ["  今日は晴れです。", "  では"] * demo
    assert "has finished" in last
