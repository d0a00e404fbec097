"""Takes typists' lines from IPtalk. It has no authentication, so only listed addresses count."""

import asyncio
import socket
import time

from jimakubox.access.limits import Allowance
from jimakubox.align.sounds import get_ear
from jimakubox.board.edits import Insert
from jimakubox.outputs.iptalk import numeric_addresses
from jimakubox.outputs.iptalk_format import DISPLAY_PORT, PORTS_PER_CHANNEL, typed_lines
from jimakubox.outputs.typist import edits_for
from jimakubox.room.daemon import Daemon
from jimakubox.room.faults import settings_fault
from jimakubox.room.room import Room
from jimakubox.speech import to_samples
from jimakubox.web.messages import printable
from jimakubox.web.network import allow_late_address
from jimakubox.wording import Wording

EDITOR = "iptalk"
# Typists lag by up to eight seconds, and send a line only when it is whole.
RECENT = to_samples(25)
MOST_RECENT_ENTRIES = 80
# Long enough for a redraw of the whole screen to arrive, and be known for what it is.
GATHER_SECONDS = 0.2
MAX_GATHERED = 100
MAX_DATAGRAM_BYTES = 1024
LINE_BURST, LINES_PER_SECOND = 20, 4


class Typists(asyncio.DatagramProtocol):
    def __init__(self, room: Room, addresses: list[str]) -> None:
        self._room, self._addresses = room, addresses
        self._gathered: list[bytes] = []
        self._arrived = asyncio.Event()
        self._allowance = Allowance(LINE_BURST, LINES_PER_SECOND, time.monotonic())

    def datagram_received(self, data: bytes, addr: tuple[str, int]) -> None:
        listed = addr[0] in self._addresses
        if listed and len(data) <= MAX_DATAGRAM_BYTES and len(self._gathered) < MAX_GATHERED:
            self._gathered.append(data)
            self._arrived.set()

    async def run(self) -> None:
        while True:
            await self._arrived.wait()
            await asyncio.sleep(GATHER_SECONDS)
            self._arrived.clear()
            gathered, self._gathered = self._gathered, []
            for line in typed_lines(gathered):
                if self._allowance.spend(time.monotonic()) and not self._room.paused:
                    self._take(printable(line))
                # Captions get their turn between two lines.
                await asyncio.sleep(0)

    def _take(self, line: str) -> None:
        room, since = self._room, self._room.lectern.now() - RECENT
        recent = [entry for entry in room.board.entries(MOST_RECENT_ENTRIES) if entry.end >= since]
        ear = get_ear(room.lectern.language)
        for edit in [Insert(line)] if room.board.manual else edits_for(ear, line, recent):
            room.edit(EDITOR, edit)


async def attach(daemon: Daemon) -> None:
    room, settings = daemon.room, daemon.room.settings
    if not (addresses := numeric_addresses(room, "typists", settings.iptalk.typists)):
        return
    port = DISPLAY_PORT + PORTS_PER_CHANNEL * (settings.iptalk.channel - 1)
    receiver = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        allow_late_address(receiver)
        # For the pages "::" takes every IPv6 address, and IPtalk knows only IPv4.
        receiver.bind(("" if settings.web.listen == "::" else settings.web.listen, port))
    except OSError as error:
        receiver.close()
        remedy = Wording(
            f"ポート {port} で IPtalk を受信できません。channel か [web] listen を変えてください。",
            f"Cannot listen for IPtalk on port {port} ({error.strerror})."
            " Change its channel, or [web] listen.",
        )
        room.set_faults("iptalk port", settings_fault(remedy))
        return
    transport, typists = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: Typists(room, addresses), sock=receiver
    )
    daemon.exits.callback(transport.close)
    daemon.spawn(typists.run)
