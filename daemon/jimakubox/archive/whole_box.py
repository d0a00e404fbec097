"""Backing up and restoring from the coordinator's page."""

import asyncio
import shutil
import signal
import time

from aiohttp import web

from jimakubox.access.keyring import Role
from jimakubox.archive.backup import save_backup, scratch_folder, stage_restore
from jimakubox.errors import UserError
from jimakubox.room.room import Room
from jimakubox.web.site import Site

_CHUNK_BYTES = 1 << 20
# Time for the answer to reach the page.
_STOP_AFTER_SECONDS = 0.5


def add_backup_routes(room: Room, site: Site) -> None:
    state_dir = room.store.state_dir
    one_at_a_time = asyncio.Lock()

    async def download(request: web.Request) -> web.StreamResponse:
        await room.store.flush()
        async with one_at_a_time:
            with scratch_folder(state_dir) as scratch:
                path = scratch / time.strftime("jimakubox-%Y%m%d-%H%M%S.zip")
                await asyncio.to_thread(save_backup, state_dir, path)
                response = web.StreamResponse(
                    headers={"Content-Disposition": f'attachment; filename="{path.name}"'}
                )
                response.content_type, response.content_length = (
                    "application/zip",
                    path.stat().st_size,
                )
                await response.prepare(request)
                with path.open("rb") as file:
                    while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
                        await response.write(chunk)
                return response

    async def restore(request: web.Request) -> web.Response:
        """The next start puts the backup in place, so the daemon stops for systemd to start it."""
        _refuse_in_lecture(room)
        size = request.content_length
        if size is None or 2 * size > shutil.disk_usage(state_dir).free:
            raise UserError(
                "The disk has no room for that backup. Make room for it.",
                "ディスクの空きが足りません。空きを作ってから復元してください。",
            )
        async with one_at_a_time:
            with scratch_folder(state_dir) as scratch:
                path = scratch / "backup.zip"
                with path.open("wb") as file:
                    async for chunk in request.content.iter_chunked(_CHUNK_BYTES):
                        await asyncio.to_thread(file.write, chunk)
                _refuse_in_lecture(room)
                await asyncio.to_thread(stage_restore, path, state_dir)
        asyncio.get_running_loop().call_later(
            _STOP_AFTER_SECONDS, signal.raise_signal, signal.SIGTERM
        )
        return web.json_response({})

    site.route("GET", "/api/backup", Role.COORDINATOR, download)
    site.route("PUT", "/api/backup", Role.COORDINATOR, restore)


def _refuse_in_lecture(room: Room) -> None:
    if room.status.lecture_id is not None:
        raise UserError(
            "A lecture is running. End it first.", "講義中です。先に講義を終了してください。"
        )
