import asyncio

import aiohttp

from jimakubox.cli import main
from tests.daemons import running_daemon
from tests.rooms import open_hall


async def test_an_uploaded_backup_is_in_place_at_the_next_start(whisper_base, tmp_path):
    old, new, backup = tmp_path / "old", tmp_path / "new", tmp_path / "backup.zip"
    main(["course", "create", "線形代数", "--keep-days", "30", "--state-dir", str(old)])
    main(["backup", str(backup), "--state-dir", str(old)])
    new.mkdir()
    async with running_daemon(new, "--engine", whisper_base) as daemon:
        jar = aiohttp.CookieJar(unsafe=True)
        async with aiohttp.ClientSession(f"http://127.0.0.1:{daemon.port}", cookie_jar=jar) as web:
            secret = daemon.coordinator.partition("#")[2]
            await web.post("/api/session", json={"role": "coordinator", "secret": secret})
            assert (await web.put("/api/backup", data=backup.read_bytes())).ok
        assert await asyncio.wait_for(daemon.process.wait(), 90) == 0
    async with open_hall(new) as hall:
        assert [course.name for course in hall.room.lectern.courses.values()] == ["線形代数"]
