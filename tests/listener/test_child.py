import os
import signal
from contextlib import suppress

from jimakubox.children.child import start_child


async def test_a_child_that_has_just_ended_is_left_for_asyncio_to_reap(caplog):
    for _ in range(20):
        async with start_child("jimakubox.children.job_process") as child:
            os.kill(child.pid, signal.SIGKILL)
            # Without a turn of the loop, so that it has not heard of the death yet.
            with suppress(ChildProcessError):
                os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    assert not caplog.records
