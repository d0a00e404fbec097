import pytest

from jimakubox.board.edits import Accept
from jimakubox.outputs import metrics
from jimakubox.pipeline.hearing import MicrophoneState
from jimakubox.settings import MetricsSettings, Settings
from tests.rooms import open_hall

TOKEN = "0123456789abcdefghij"


@pytest.mark.parametrize("token", ["", "short"])
async def test_metrics_are_off_without_a_good_token(tmp_path, token):
    settings = Settings(metrics=MetricsSettings(token))
    async with open_hall(tmp_path, [metrics.attach], settings) as hall:
        client = await hall.client()
        response = await client.get("/metrics", headers={"Authorization": f"Bearer {token}"})
        assert (response.status, bool(hall.room.status.faults)) == (404, bool(token))


async def test_metrics_count_and_hold_no_text(tmp_path):
    settings = Settings(metrics=MetricsSettings(TOKEN))
    async with open_hall(tmp_path, [metrics.attach], settings) as hall:
        hall.say("秘密の", "話")
        hall.room.edit("あき", Accept({hall.doubt("子有地").id: 0}))
        hall.wait(1, microphone=MicrophoneState.NO_DEVICE)
        client = await hall.client()
        assert (await client.get("/metrics")).status == 401
        response = await client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
        text = await response.text()
    assert text.isascii() and hall.room.room_code not in text
    assert {
        'jimakubox_phrases_total{label="valid"} 2.0',
        'jimakubox_phrases_total{label="check"} 1.0',
        "jimakubox_edits_total 1.0",
        'jimakubox_fault{code="microphone-missing"} 1.0',
    } <= set(text.splitlines())
