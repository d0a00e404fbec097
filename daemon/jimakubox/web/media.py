"""What the pages fetch besides text: the room's QR code, and the sound behind a phrase."""

import io

import numpy as np
import segno
from aiohttp import web

from jimakubox.access.codes import tidy
from jimakubox.access.keyring import Role
from jimakubox.audio.wav import wav_of
from jimakubox.room.room import Room
from jimakubox.speech import Samples, to_samples
from jimakubox.web.lookups import address_to_share
from jimakubox.web.messages import whole_number
from jimakubox.web.refusals import RefusedError
from jimakubox.web.site import Site

# A phrase is hard to make out with nothing on either side.
LEAD_IN, LEAD_OUT = to_samples(0.8), to_samples(0.4)
LONGEST_REPLAY = to_samples(15)


def add_media(room: Room, site: Site) -> None:
    async def qr_code(request: web.Request) -> web.Response:
        address = address_to_share(room, request)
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
            raise RefusedError(
                404, "That sound is no longer held.", "この音声はもう残っていません。"
            )
        return web.Response(body=loud_wav(sound), content_type="audio/wav")

    site.route("GET", "/api/qr/{code}", Role.EDITOR, qr_code)
    site.route("GET", "/api/replay", Role.EDITOR, replay)


def loud_wav(sound: Samples) -> bytes:
    """Raised to near full scale, for an earphone in a noisy room."""
    return wav_of(sound * np.float32(0.9 / max(float(np.abs(sound).max()), 0.01)))
