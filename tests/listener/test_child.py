import os
import signal

from jimakubox.children.child import start_child


async def test_a_child_that_has_just_ended_is_left_for_asyncio_to_reap(caplog):
    for _ in range(20):
        async with start_child("jimakubox.children.job_process") as child:
            os.kill(child.pid, signal.SIGKILL)
            # Without a turn of the loop, so that it has not heard of the death yet.
            while is_running(child.pid):
                pass
    assert not caplog.records


def is_running(pid):
    try:
        return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT | os.WNOHANG) is None
    except ChildProcessError:
        return False
