"""One real Chromium for all the tests. Mark them `pytest.mark.asyncio(loop_scope="session")`."""

import shutil
from pathlib import Path

import pytest
import pytest_asyncio
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

from jimakubox.access.keyring import Role
from tests.rooms import HOST

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 1080, "height": 750}, "has_touch": True, "is_mobile": True}
TABLET_UPRIGHT = TABLET | {"viewport": {"width": 810, "height": 1020}}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}

FLAGS = [
    # Every other name fails at once, so the browser can reach nothing but the test's own server.
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
]
PATHS = {Role.VIEWER: "/", Role.EDITOR: "/editor", Role.COORDINATOR: "/coordinator"}
PATIENCE_MS = 60_000
PATIENT_PAGES = Path(__file__).with_name("patience.js")


async def launch_chromium(playwright):
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.fail("Chromium is not on PATH. `make test` installs it.")
    expect.set_options(timeout=PATIENCE_MS)
    return await playwright.chromium.launch(executable_path=executable, args=FLAGS)


class Devices:
    """Each is a browser of its own, with its own cookies."""

    def __init__(self, browser, script=None):
        self.browser, self.script, self.contexts, self.errors = browser, script, [], []

    async def new(self, size=TABLET, locale="ja-JP", **options):
        context = await self.browser.new_context(locale=locale, **size, **options)
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        if self.script:
            await context.add_init_script(path=self.script)
        page = await context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note_policy_violation)
        return page

    async def open(self, hall, role, size=TABLET, query="", **options):
        page = await self.new(size, **options)
        await page.goto(f"{hall.page_url}{PATHS[role]}{query}#{hall.secret(role)}")
        await expect(page.locator("#app")).to_be_visible()
        return page

    async def close(self):
        """Before the box goes, since a request that is then under way would throw."""
        while self.contexts:
            await self.contexts.pop().close()

    def _note_policy_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


async def flashed(page, text):
    await page.wait_for_function("(text) => flashed.includes(text)", arg=text)


async def accessibility_violations(page):
    results = await Axe().run(page)
    return [
        (violation["id"], [node["target"] for node in violation["nodes"]])
        for violation in results.response["violations"]
    ]


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    async with async_playwright() as playwright:
        browser = await launch_chromium(playwright)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="session")
async def devices(chromium):
    """Fails the test if any page threw an error or broke the content security policy."""
    devices = Devices(chromium, PATIENT_PAGES)
    yield devices
    await devices.close()
    assert devices.errors == []
