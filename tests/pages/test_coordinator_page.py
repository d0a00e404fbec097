import pytest
from playwright.async_api import expect

from jimakubox.access.keyring import Role
from tests.browser import LAPTOP, accessibility_violations, flashed

pytestmark = pytest.mark.asyncio(loop_scope="session")

PASSWORD = "correct horse battery"


async def test_from_the_consoles_link_to_a_kept_lecture(devices, hall):
    hall.say("<i>今日は", "固有値です。")
    hall.room.end_lecture()
    await hall.client(Role.EDITOR, "あき")
    page = await devices.open(hall, Role.COORDINATOR, LAPTOP, locale="en-GB")
    page.on("dialog", lambda dialog: dialog.accept())
    await expect(page).to_have_url(f"{hall.page_url}/coordinator")
    for name in ("password", "again"):
        await page.fill(f"[name={name}]", PASSWORD)
    await page.keyboard.press("Enter")
    await flashed(page, "is set")
    async with page.expect_event("load"):
        await page.click("#sign-out")
    await page.fill("#gate [name=secret]", PASSWORD)
    await page.keyboard.press("Enter")

    await page.click("#new-course")
    await page.fill("#course-form [name=name]", "線形代数")
    assert not await page.evaluate("document.forms['course-form'].checkValidity()")
    await page.check("[name=keep][value=days]")
    assert await accessibility_violations(page) == []
    await page.get_by_role("button", name="Save").click()

    lectures = page.locator("#lectures")
    await expect(lectures).to_contain_text("erased in 7 days")
    await lectures.locator("select").select_option(label="線形代数")
    await expect(lectures).to_contain_text("erased in 180 days")
    assert await accessibility_violations(page) == []
    await expect(lectures).to_contain_text("<i>今日は固有値です。")
    await lectures.get_by_role("button", name="Delete").click()
    await expect(lectures).to_contain_text("No lectures")
    await page.get_by_role("button", name="Revoke").click()
    await expect(page.locator("#pairings")).to_contain_text("No device")
