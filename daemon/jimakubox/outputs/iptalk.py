"""Sends settled text to computers that run IPtalk."""

import ipaddress
import socket
from collections.abc import Sequence

from jimakubox.outputs.iptalk_format import PORTS_PER_CHANNEL, datagrams
from jimakubox.outputs.settled import Revision, follow_settled_text
from jimakubox.room.daemon import Daemon
from jimakubox.room.faults import settings_fault
from jimakubox.room.room import Room
from jimakubox.room.status import Fault
from jimakubox.wording import Wording

UNREACHABLE = Fault(
    "iptalk",
    Wording("IPtalk に送れません", "Cannot send to IPtalk"),
    Wording(
        "ネットワークと、設定の [iptalk] addresses を確かめてください。",
        "Check the network, and [iptalk] addresses in the settings.",
    ),
)


def numeric_addresses(room: Room, key: str, listed: Sequence[str]) -> list[str]:
    """Any other is a fault and is left out: a name would have to be looked up, which can block."""
    addresses = []
    for address in listed:
        try:
            addresses.append(str(ipaddress.IPv4Address(address.strip())))
        except ValueError:
            remedy = Wording(
                f'[iptalk] {key} は ["192.168.0.12"] のように数字で書いてください。',
                f'Give [iptalk] {key} as numbers, such as ["192.168.0.12"].',
            )
            room.set_faults(f"iptalk {key}", settings_fault(remedy))
    return addresses


async def attach(daemon: Daemon) -> None:
    room, settings = daemon.room, daemon.room.settings.iptalk
    if not (addresses := numeric_addresses(room, "addresses", settings.addresses)):
        return
    sender = daemon.exits.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
    sender.setblocking(False)
    sender.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    shift = PORTS_PER_CHANNEL * (settings.channel - 1)

    def send(item: str | Revision) -> None:
        failed = False
        for port, payload in datagrams(item, room.lectern.language):
            for address in addresses:
                try:
                    sender.sendto(payload, (address, port + shift))
                except OSError:
                    failed = True
        room.set_faults("iptalk", *[UNREACHABLE] * failed)

    follow_settled_text(room, send)
