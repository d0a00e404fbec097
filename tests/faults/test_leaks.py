"""The soak in brief: what comes and goes leaves nothing behind."""

import gc
import os
import re
import time
from pathlib import Path

import pytest

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Replace
from jimakubox.children.job import in_child
from jimakubox.errors import UserError
from jimakubox.memory import release_freed_memory
from jimakubox.store.lectures import list_lectures
from tests.rooms import open_hall, receive
from tests.waiting import children, until


def descriptors():
    gc.collect()
    return len(list(Path("/proc/self/fd").iterdir()))


def objects_of_ours():
    gc.collect()
    return sum(str(type(thing).__module__).startswith("jimakubox") for thing in gc.get_objects())


async def test_lectures_and_viewers_leave_nothing_behind(tmp_path):
    async with open_hall(tmp_path) as hall:
        client, first = await hall.client(Role.VIEWER), None
        for _ in range(4):
            hall.room.start_lecture()
            for columns in (10, 18, 30):
                async with client.ws_connect(f"/ws/viewer?columns={columns}") as viewer:
                    await receive(viewer, "snapshot")
                    for number in range(30):
                        hall.wait(1)
                        hall.room.edit("aki", Replace({hall.say("子有地").id: 0}, f"値{number}"))
            hall.room.end_lecture()
            await until(lambda: not hall.room.viewers)
            await hall.room.store.call(list_lectures)
            first = first or (descriptors(), objects_of_ours())
        # Against 90 phrases and 90 edits in each lecture. The last sweep may still be at work.
        await until(lambda: descriptors() <= first[0] and objects_of_ours() <= first[1] + 20)


async def test_children_leave_nothing_behind_however_they_end():
    before = descriptors()
    assert await in_child(60, divmod, 7, 2) == (3, 1)
    with pytest.raises(UserError, match="could not be done"):
        await in_child(60, os._exit, 1)
    with pytest.raises(UserError, match="took more than"):
        await in_child(0.1, time.sleep, 600)
    await until(lambda: descriptors() <= before and not children(os.getpid(), "job_process"))


def test_gaps_in_the_heap_go_back_to_the_system():
    def resident_kb():
        return int(re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[1])

    # Too small for a mapping each, and every eighth stays, so the heap's top cannot move down.
    blocks = [bytearray(b"x") * 60_000 for _ in range(800)]
    blocks = blocks[7::8]
    before = resident_kb()
    release_freed_memory()
    assert blocks and resident_kb() < before - 20_000
