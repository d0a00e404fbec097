import pytest_asyncio

from tests.rooms import open_hall


@pytest_asyncio.fixture(loop_scope="session")
async def hall(tmp_path, devices):
    async with open_hall(tmp_path) as hall:
        yield hall
        await devices.close()
