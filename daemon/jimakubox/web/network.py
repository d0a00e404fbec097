"""The listening socket, TLS, and the address to tell people."""

import errno
import fcntl
import os
import socket
import ssl
import struct

from jimakubox.errors import UserError
from jimakubox.settings import WebSettings

_SIOCGIFADDR = 0x8915
# From linux/in.h. It applies to IPv6 sockets too.
_IP_FREEBIND = 15
# A class comes back all at once after a restart.
BACKLOG = 256
# NetworkManager gives its hotspot an address here.
HOTSPOT_PREFIX = "10.42."
VIRTUAL_INTERFACES = ("lo", "docker", "br-", "veth", "virbr")


def listen(settings: WebSettings, *, ahead_of_network: bool = False) -> socket.socket:
    """With `ahead_of_network`, the address may be one that the box has not been given yet."""
    both = not settings.listen and socket.has_dualstack_ipv6()
    listener = socket.socket(socket.AF_INET6 if both or ":" in settings.listen else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        if ahead_of_network:
            allow_late_address(listener)
        if listener.family is socket.AF_INET6:
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, not both)
        listener.bind((settings.listen, settings.port))
        listener.listen(BACKLOG)
    # A name that cannot be encoded as a host's is a TypeError.
    except (OSError, TypeError) as error:
        listener.close()
        raise _cannot_listen(settings, getattr(error, "errno", 0)) from error
    return listener


def allow_late_address(unbound: socket.socket) -> None:
    """At boot the hotspot, or a cable, gets its address after the daemon has started."""
    unbound.setsockopt(socket.SOL_IP, _IP_FREEBIND, True)


def _cannot_listen(settings: WebSettings, code: int | None) -> UserError:
    if code == errno.EADDRINUSE:
        return UserError(
            f"Port {settings.port} is in use. Stop what is using it, or choose another with"
            " --port.",
            f"ポート {settings.port} は使用中です。[web] port を変えてください。",
        )
    reason = os.strerror(code) if code and code > 0 else "unknown address"
    return UserError(
        f"Cannot listen on {settings.listen or 'port'} {settings.port} ({reason})."
        " Choose another --port, or correct [web] listen.",
        f"接続を待ち受けられません（{reason}）。[web] の listen と port を確かめてください。",
    )


def tls_context(settings: WebSettings) -> ssl.SSLContext | None:
    """A certificate that cannot be used is an error, never a reason to fall back to plain HTTP."""
    if not (settings.certificate or settings.private_key):
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # With no password given, OpenSSL would stop and ask for one.
        context.load_cert_chain(settings.certificate, settings.private_key or None, password="")
    except OSError as error:
        raise UserError(
            f"Cannot use the certificate {settings.certificate} ({error.strerror}). Give [web]"
            " certificate and private_key as matching PEM files with no passphrase.",
            f"証明書 {settings.certificate} を使えません。[web] の certificate と private_key に、"
            "対になった PEM ファイル（パスフレーズなし）を指定してください。",
        ) from error
    return context


def public_address(settings: WebSettings, port: int) -> str:
    secure = bool(settings.certificate)
    if secure and settings.host_names:
        host = settings.host_names[0]
    elif settings.listen not in ("", "0.0.0.0", "::"):
        host = f"[{settings.listen}]" if ":" in settings.listen else settings.listen
    else:
        host = min(_own_addresses(), key=lambda a: not a.startswith(HOTSPOT_PREFIX), default="")
    suffix = "" if port == (443 if secure else 80) else f":{port}"
    return f"{'https' if secure else 'http'}://{host or 'localhost'}{suffix}"


def _own_addresses() -> list[str]:
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            if name.startswith(VIRTUAL_INTERFACES):
                continue
            try:
                reply = fcntl.ioctl(probe, _SIOCGIFADDR, struct.pack("40s", name.encode()))
            except OSError:
                continue  # It has no IPv4 address.
            found.append(socket.inet_ntoa(reply[20:24]))
    return found
