import pytest
from playwright.async_api import expect

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Replace
from jimakubox.pipeline.hearing import MicrophoneState
from tests.browser import PHONE, TABLET, accessibility_violations
from tests.pages.relay import relay_to, silence
from tests.waiting import until

pytestmark = pytest.mark.asyncio(loop_scope="session")

ROWS = """() => [...document.querySelectorAll('.text-row')].map((row) => {
  const {top, right} = row.firstChild.getBoundingClientRect();
  return {text: row.textContent, top, fits: right <= innerWidth};
})"""
TOP_LINE = """() => {
  const {left, top} = scroller.getBoundingClientRect();
  return document.elementFromPoint(left + 30, top + 100).closest('.line').textContent;
}"""


def numbered(start, stop):
    return [f"これは{number}番目の文です。" for number in range(start, stop)]


async def test_a_correction_is_marked_and_moves_no_other_line(devices, hall):
    hall.room.publish(hall.room.board.join("aki"))
    hall.say("今日は", "行列の")
    entry = hall.doubt("子有地を")
    hall.say("求めて", "みましょう。", "<img src=x>", "𠮷é")
    page = await devices.open(hall, Role.VIEWER, PHONE)
    await expect(page.locator("#lines .held")).to_have_text("－－－－")
    before = await page.evaluate(ROWS)
    hall.room.edit("aki", Replace({entry.id: 0}, "いちばん大きい固有値を"))
    corrected = page.locator("#lines .corrected")
    await expect(corrected).to_have_css("color", "rgb(240, 228, 66)")
    await expect(corrected).to_have_css("text-decoration-line", "underline")
    after = await page.evaluate(ROWS)
    assert after[1:] == before[1:] and all(row["fits"] for row in after)
    assert "".join(row["text"] for row in after) == hall.text()
    await expect(page.locator("#corrections")).to_be_empty()
    assert await accessibility_violations(page) == []


async def test_silence_and_failure_do_not_look_alike(devices, hall):
    async with relay_to(hall) as relay:
        page = await devices.open(relay, Role.VIEWER, PHONE, locale="en-GB")
        notice, lines = page.locator("#notice"), page.locator("#lines")
        await expect(page.locator("#empty")).to_contain_text("kept for 7 days")
        hall.say("この文は残ります。")
        hall.wait(600, microphone=MicrophoneState.NO_DEVICE)
        await expect(notice).to_contain_text("No sound")
        hall.wait(1)
        await expect(notice).to_be_empty()
        hall.room.publish(hall.room.board.set_collapsed(True))
        await expect(notice).to_contain_text("badly wrong")
        hall.room.set_paused(True)
        await expect(notice).to_contain_text("paused")
        await expect(lines).to_have_text("この文は残ります。")
        hall.room.set_paused(False)
        hall.room.publish(hall.room.board.set_collapsed(False))

        async with silence(relay, page):
            hall.wait(1)
            hall.say("切れている間の文。")
            await expect(notice).to_contain_text("Connection lost")
        await expect(lines).to_have_text(hall.text())
        hall.room.end_lecture()
        await expect(notice).to_contain_text("has ended")
        hall.wait(1, microphone=MicrophoneState.NO_SIGNAL)
        await expect(notice).to_contain_text("has ended. No sound")
        await expect(lines).to_contain_text("この文は残ります。")
        await page.close()


async def test_scrollback_keeps_the_readers_place_and_mark(devices, hall):
    first = hall.say("子有地の話です。")
    hall.say(*numbered(0, 500))
    page = await devices.open(hall, Role.VIEWER, PHONE)
    await expect(page.locator(".line").last).to_be_in_viewport()
    hall.room.edit("aki", Replace({first.id: 0}, "固有値の話です。"))
    await expect(page.locator("#corrections")).to_contain_text(
        "子有地の話です。 → 固有値の話です。"
    )

    while not await page.locator(".line", has_text="固有値").count():
        await page.evaluate(
            "() => new Promise((done) => setTimeout(done, 100, scroller.scrollTo(0, 0)))"
        )
    await page.evaluate("scroller.scrollTo(0, 2000)")
    await expect(page.locator(".marked")).to_contain_text("499番目")
    reading = await page.evaluate(TOP_LINE)
    hall.say(*numbered(500, 560))
    await expect(page.locator(".line").last).to_contain_text("559番目")
    assert await page.evaluate(TOP_LINE) == reading
    await page.reload()
    await expect(page.locator(".line", has_text=reading)).to_be_in_viewport()
    assert await page.evaluate(TOP_LINE) == reading

    await page.tap("#to-mark")
    await expect(page.locator(".marked")).to_be_in_viewport()
    await page.tap("#to-end")
    await expect(page.locator("#to-end")).to_be_hidden()
    hall.say("最新の文です。")
    await expect(page.locator(".line", has_text="最新の文")).to_be_in_viewport()
    assert await page.locator(".line").count() <= 240


async def test_a_student_sets_their_own_display_and_can_tell_the_editor(devices, hall):
    editor = await devices.open(hall, Role.EDITOR)
    page = await devices.new(TABLET)
    await page.goto(hall.page_url)
    await page.fill("[name=secret]", hall.room.room_code.lower())
    await page.keyboard.press("Enter")
    await until(lambda: hall.room.status.seat)
    hall.say("今日の")
    hall.doubt("行列")
    await page.tap("#missed")
    await expect(editor.locator("#banners")).to_contain_text("学生が")

    await page.tap("#open-settings")
    await page.select_option("[name=method]", "edited")
    await expect(page.locator("#backlog")).to_contain_text("1")
    await page.select_option("[name=method]", "draft")
    await page.check("[name=mirror]")
    await page.fill("[name=size]", "60")
    await page.check("[name=furigana]")
    # The lines are all drawn again, which must not happen in the middle of the audit.
    await expect(page.locator("#lines .draft rt")).to_have_text("ぎょうれつ")
    for theme in ("red", "light"):
        await page.select_option("[name=theme]", theme)
        assert await accessibility_violations(page) == []
    await page.reload()
    await expect(page.locator("#lines .draft rt")).to_have_text("ぎょうれつ")
    await expect(page.locator("#stage")).to_have_css("transform", "matrix(-1, 0, 0, 1, 0, 0)")
    await expect(page.locator("#lines")).to_have_css("font-size", "60px")


async def test_a_student_with_the_wrong_courses_code_can_enter_the_right_one(devices, hall):
    page = await devices.new(PHONE)
    earlier_code, course = hall.room.room_code, await hall.choose_new_course()
    hall.say("始めます。")
    await page.goto(f"{hall.page_url}/#{earlier_code}")
    await page.tap("#other-code")
    await page.fill("[name=secret]", "WRONG")
    await page.keyboard.press("Enter")
    await expect(page.locator("#gate-error")).to_contain_text("ルームコードが違う")
    await page.fill("[name=secret]", course.room_code)
    await page.keyboard.press("Enter")
    await expect(page.locator("#lines")).to_have_text("始めます。")


async def test_the_overlay_is_transparent_and_shows_the_last_rows(devices, hall):
    hall.say(*numbered(0, 9))
    page = await devices.open(hall, Role.VIEWER, TABLET, "?overlay=2&size=48")
    await expect(page.locator(".line").last).to_be_in_viewport(ratio=0.9)
    await expect(page.locator(".line").nth(-3)).not_to_be_in_viewport(ratio=0.1)
    await expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    await expect(page.locator("#missed")).to_be_hidden()
