import pytest

from jimakubox.box.health import STALL_S, PowerWatch, Progress
from jimakubox.pipeline.hearing import Hearing, RecogniserState
from jimakubox_hw.power import Power


def test_a_dip_stays_long_enough_to_read_and_heat_does_not_flicker():
    watch = PowerWatch()
    readings = [(0, True, 79), (30, False, 80), (70, False, 78), (80, False, 74), (90, False, 78)]
    seen = [[f.code for f in watch.faults(Power(low, heat), at)] for at, low, heat in readings]
    assert seen == [["under-voltage"], ["under-voltage", "too-hot"], ["too-hot"], [], []]


@pytest.mark.parametrize(
    ("sound", "recognition", "state", "alive"),
    [
        (1, 1, RecogniserState.OK, True),
        (1, 0, RecogniserState.OK, False),
        (0, 0, RecogniserState.OK, False),
        (1, 0, RecogniserState.FAILED, True),
        (0, 0, RecogniserState.FAILED, False),
    ],
)
def test_the_watchdog_is_fed_only_by_progress(sound, recognition, state, alive):
    progress = Progress(0)
    for now in range(int(STALL_S) + 2):
        verdict = progress.is_alive(Hearing(now * sound, now * recognition, recogniser=state), now)
    assert verdict is alive
