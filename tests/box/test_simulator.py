import asyncio
import re

import pytest
from playwright.async_api import expect

from jimakubox.access.keyring import Role
from jimakubox.box import devices as box
from jimakubox.box.simulator import Simulator
from tests.browser import LAPTOP, accessibility_violations
from tests.rooms import open_hall
from tests.waiting import until

pytestmark = pytest.mark.asyncio(loop_scope="session")

BRIGHTNESS = """(name) => {
    const canvas = document.getElementById(name);
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.reduce((sum, value, index) => sum + (index % 4 === 1 ? value : 0), 0);
}"""


async def test_the_page_shows_the_real_pixels_and_works_the_button(devices, tmp_path, capsys):
    simulators = []

    async def attach(daemon):
        simulators.append(it := Simulator(daemon))
        box.attach_devices(daemon, box.Devices(it.framebuffer, it.oled, it.button, tmp_path))

    async def shown(name, wanted):
        async with asyncio.timeout(90):
            while not wanted(await page.evaluate(BRIGHTNESS, name)):
                await asyncio.sleep(0.1)

    async with open_hall(tmp_path, [attach]) as hall:
        viewer = await hall.client(Role.VIEWER)
        assert (await viewer.get("/api/simulator/oled")).status == 403
        assert (await viewer.post("/api/simulator/button", json={"down": True})).status == 403
        page = await devices.new(LAPTOP)
        await page.goto(f"{hall.page_url}/simulator")
        await expect(page.locator("#problem")).to_contain_text("この端末は登録されていません")

        link = await until(lambda: re.search(r"/simulator#\w+", capsys.readouterr().out))
        await page.goto(hall.page_url + link[0])
        await expect(page.locator("#problem")).to_be_hidden()
        hall.say("固有値と", "固有ベクトル")
        picture = simulators[0].framebuffer.picture
        await shown("prompter", lambda sum_: 0 < sum_ == sum(picture().getchannel("G").tobytes()))
        await shown("oled", bool)

        await page.hover("#button")
        await page.mouse.down()
        await until(lambda: hall.room.paused)
        await page.mouse.up()
        assert await accessibility_violations(page) == []
