"""What the pages fetch besides text: the room's QR code, and the sound behind a phrase."""

import io
import wave

import numpy as np
import segno
from aiohttp import web

from jimakubox.access.codes import tidy
from jimakubox.access.keyring import Role
from jimakubox.room.room import Room
from jimakubox.speech import SAMPLE_RATE, Samples, to_samples
from jimakubox.web.guard import refuse
from jimakubox.web.messages import whole_number
from jimakubox.web.site import Site

# A phrase is hard to make out with nothing on either side.
LEAD_IN, LEAD_OUT = to_samples(0.8), to_samples(0.4)
LONGEST_REPLAY = to_samples(15)


def add_media(room: Room, site: Site) -> None:
    async def qr_code(request: web.Request) -> web.Response:
        """Of the address that the asker reached, unless only the box itself can reach that."""
        local = request.url.host in ("localhost", "127.0.0.1", "::1")
        address = room.address if local else request.url.origin()
        image = io.BytesIO()
        code = segno.make_qr(f"{address}/#{tidy(request.match_info['code'])[:16]}", error="m")
        code.save(image, kind="svg", scale=8, light="white")
        return web.Response(body=image.getvalue(), content_type="image/svg+xml")

    async def replay(request: web.Request) -> web.Response:
        first, last = (
            room.board.get(whole_number(request.query.get(name), name))
            for name in ("first", "last")
        )
        sound = None
        if first is not None and last is not None and room.replay is not None:
            start = room.lectern.origin + max(0, first.start - LEAD_IN)
            end = min(room.lectern.origin + last.end + LEAD_OUT, start + LONGEST_REPLAY)
            sound = room.replay(start, end) if 0 <= start < end else None
        if sound is None or not sound.any():
            return refuse(404, "That sound is no longer in memory.")
        return web.Response(body=wav_of(sound), content_type="audio/wav")

    site.route("GET", "/api/qr/{code}", Role.EDITOR, qr_code)
    site.route("GET", "/api/replay", Role.EDITOR, replay)


def wav_of(sound: Samples) -> bytes:
    # Raised to near full scale: the editor listens through an earphone in a noisy room.
    gain = 0.9 * 32767 / max(float(np.abs(sound).max()), 0.01)
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(SAMPLE_RATE)
        file.writeframes((sound * gain).astype("<i2").tobytes())
    return out.getvalue()
