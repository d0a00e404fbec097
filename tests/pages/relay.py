"""A loopback relay whose connections can go silent without closing, as after a tablet's sleep."""

import asyncio
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

from tests.rooms import HOST


@asynccontextmanager
async def silence(relay, page):
    """Nothing gets through within the block, and from now on the page's time-outs run."""
    relay.dead = True
    await page.evaluate("impatient = true")
    yield
    relay.dead = False


@asynccontextmanager
async def relay_to(hall):
    relay = SimpleNamespace(dead=False, secret=hall.secret)
    writers = []

    async def copy(reader, writer):
        swallowing = False
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                swallowing = swallowing or relay.dead
                if not swallowing:
                    writer.write(data)
        if not (swallowing or relay.dead):
            writer.close()

    async def serve(from_page, to_page):
        from_box, to_box = await asyncio.open_connection("127.0.0.1", hall.port)
        writers.extend([to_page, to_box])
        await asyncio.gather(copy(from_page, to_box), copy(from_box, to_page))

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    relay.page_url = f"http://{HOST}:{server.sockets[0].getsockname()[1]}"
    try:
        yield relay
    finally:
        server.close()
        for writer in writers:
            writer.close()
