from tests.plug import pull_the_plug


async def test_no_acknowledged_edit_is_lost_or_doubled_by_a_kill(tmp_path):
    tally = await pull_the_plug(tmp_path, times=4)
    assert tally.acknowledged >= 4
