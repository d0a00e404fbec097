import asyncio
import socket
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jimakubox.board.edits import Accept, Drop, Insert, Replace
from jimakubox.outputs import iptalk, iptalk_in
from jimakubox.outputs.iptalk_format import LINE_BREAK, datagrams, sendable, typed_lines
from jimakubox.outputs.settled import Revision
from jimakubox.settings import IptalkSettings, Settings
from jimakubox.speech import Label
from tests.rooms import open_hall
from tests.waiting import until


@pytest.fixture
def mock_iptalk():
    """Listens on the display and replace ports of the first free channel after the usual one."""
    for channel in range(2, 13):
        with ExitStack() as stack:
            ports = [stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(2)]
            try:
                for listener, base in zip(ports, (6711, 6739), strict=True):
                    listener.bind(("127.0.0.1", base + 100 * (channel - 1)))
                    listener.setblocking(False)
            except OSError:
                continue
            yield channel, *ports
            return
    pytest.fail("no free channel")


async def read(listener, count=1):
    loop = asyncio.get_running_loop()
    return [(await loop.sock_recv(listener, 2048)).decode("cp932") for _ in range(count)]


async def test_settled_text_goes_in_order_and_corrections_follow(tmp_path, mock_iptalk):
    channel, display, replace = mock_iptalk
    settings = Settings(iptalk=IptalkSettings(("127.0.0.1",), channel=channel))
    async with open_hall(tmp_path, [iptalk.attach], settings) as hall:
        room = hall.room
        room.publish(room.board.join("aki"))
        first = hall.say("表ソの")
        hall.say("えー", label=Label.INVALID)
        held = hall.doubt("子有地")
        last = hall.say("です。")
        room.edit("aki", Replace({held.id: 0}, "固有値"))
        assert await read(display, 4) == ["表ソの", "固有値", "です。", "$改行$"]

        room.edit("aki", Accept({last.id: 0}))
        room.edit("aki", Replace({first.id: 0}, "1,2の"))
        assert await read(replace) == ["表ソの,1，2の,false,1,8"]
        room.edit("aki", Insert("最大の", after=first.id))
        room.edit("aki", Drop({held.id: 1}))
        assert await read(display, 2) == ["［追加：最大の］", "［削除：固有値］"]

        room.end_lecture()
        room.start_lecture()
        hall.say("次の講義")
        assert await read(display) == ["次の講義"]


async def test_only_a_listed_typists_lines_are_taken(tmp_path, mock_iptalk):
    channel, display, _ = mock_iptalk
    box = display.getsockname()
    display.close()
    settings = Settings(iptalk=IptalkSettings(typists=("127.0.0.2",), channel=channel))

    def type_from(address, *lines):
        with socket.socket(type=socket.SOCK_DGRAM) as typist:
            typist.bind((address, 0))
            for line in lines:
                typist.sendto(line.encode("cp932"), box)

    async with open_hall(tmp_path, [iptalk_in.attach], settings) as hall:
        hall.say("この", "行列の")
        hall.say("子有地を", label=Label.CHECK, risk=0.7)
        hall.say("求めます。")
        type_from("127.0.0.1", "よそからの文")
        type_from("127.0.0.2", "行列の`1固有値を求めます。", "$改行$", "あ" * 600, "表ソフト")
        await until(lambda: "表" in hall.text())
        assert hall.text() == "この行列の固有値を求めます。表ソフト"


async def test_a_flood_of_lines_is_cut_down(tmp_path, monkeypatch):
    monkeypatch.setattr(iptalk_in, "LINES_PER_SECOND", 0)
    async with open_hall(tmp_path) as hall:
        hall.room.publish(hall.room.board.join("aki") + hall.room.board.set_manual(True))
        typists = iptalk_in.Typists(hall.room, ["127.0.0.2"])
        hall.daemon.spawn(typists.run)
        for _ in range(10_000):
            typists.datagram_received("行".encode("cp932"), ("127.0.0.2", 6711))
        await until(lambda: len(hall.text()) >= iptalk_in.LINE_BURST)
        assert hall.text().count("行") == iptalk_in.LINE_BURST


def test_a_redraw_of_iptalks_screen_is_not_new_text():
    screen = ["前の行", "$null$", "<エラー>行数違い!"]
    assert typed_lines([line.encode("cp932") for line in screen]) == []


@pytest.mark.parametrize("key", ["addresses", "typists"])
async def test_a_bad_address_is_a_fault_with_a_remedy(tmp_path, key):
    settings = Settings(iptalk=IptalkSettings(**{key: ("127.0.0",)}))
    async with open_hall(tmp_path, [iptalk.attach, iptalk_in.attach], settings) as hall:
        assert f"[iptalk] {key}" in hall.room.status.faults[0].remedy.en


def test_a_correction_that_would_hit_a_later_twin_is_said_in_words():
    ((port, payload),) = datagrams(Revision("性格", "正確", "な性格"), "ja")
    assert (port, payload.decode("cp932")) == (6711, "［訂正：性格→正確］")


def test_characters_outside_its_encoding_get_the_nearest():
    assert sendable("表ソ𠮷é µ x² — が😀") == "表ソ吉e μ x2 ― が〓"


commands = st.sampled_from(["$clear$", "﹩null﹩", "`1", "<エラー>行数違い!", "あ" * 130, "\n"])


@given(st.lists(commands | st.text(min_size=1), min_size=1).map("".join))
def test_any_text_fits_the_limits_and_is_never_a_command(text):
    payloads = [payload for _, payload in datagrams(text, "ja") if payload != LINE_BREAK]
    shown = "".join(payload.decode("cp932") for payload in payloads)
    assert all(0 < len(payload) <= 250 for payload in payloads)
    assert len(shown) == len(sendable(text))
    assert not any(command in shown for command in ("$", "`", "\n", "<エラー>"))


def test_a_yen_sign_and_a_separate_voicing_mark_survive():
    assert sendable("¥100のか\u3099く") == "￥100のがく"
