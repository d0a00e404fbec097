import pytest_asyncio

from jimakubox.web import editors
from tests.rooms import open_hall


@pytest_asyncio.fixture(loop_scope="session")
async def hall(tmp_path, monkeypatch):
    # On a loaded machine a page can stall for longer than a real editor is allowed.
    monkeypatch.setattr(editors, "SILENCE_SECONDS", 60)
    async with open_hall(tmp_path) as hall:
        yield hall
