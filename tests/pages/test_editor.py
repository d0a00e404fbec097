import asyncio
from dataclasses import replace

import numpy as np
import pytest
from playwright.async_api import expect

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Replace
from jimakubox.board.entry import Method
from jimakubox.pipeline.hearing import MicrophoneState
from jimakubox.speech import Label
from jimakubox.store.courses import update_course
from tests.browser import LAPTOP, TABLET, TABLET_UPRIGHT, accessibility_violations, flashed
from tests.pages.relay import relay_to, silence
from tests.rooms import open_hall, reboot
from tests.waiting import until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def seated(devices, hall, size=TABLET, through=None):
    page = await devices.open(through or hall, Role.EDITOR, size)
    await expect(page.locator("#seat")).to_contain_text("あなた")
    return page


async def in_focus(page, text):
    await expect(page.locator("#phrase")).to_have_text(text)


async def reads(hall, text):
    await until(lambda: hall.text() == text, 60)


async def test_one_tap_settles_each_phrase_and_anything_can_be_changed(devices, hall):
    page = await seated(devices, hall, TABLET_UPRIGHT)
    hall.room.start_lecture()
    hall.say("あの", label=Label.INVALID)
    hall.doubt("行列の")
    hall.doubt("子有地を", "固有地を", "固有値を")
    hall.doubt("雑音")
    hall.say("元", "目ます")
    await in_focus(page, "行列の")
    assert await page.evaluate("isSecureContext") is False
    assert await accessibility_violations(page) == []
    await page.tap("#accept")
    await page.get_by_role("button", name="固有値を").tap()
    await in_focus(page, "雑音")
    await page.tap("#drop")
    await reads(hall, "行列の固有値を元目ます")

    await page.locator(".phrase", has_text="元").tap()
    await page.tap("#extend-on")
    await page.fill("#text", "求めます")
    await page.tap("#send")
    await page.locator(".phrase", has_text="あの").tap()
    await page.get_by_role("button", name="戻す", exact=True).tap()
    await page.locator(".phrase", has_text="行列の").tap()
    await page.tap("#insert")
    await page.fill("#text", "最大の")
    await page.tap("#send")
    await page.tap("[data-cue=laughter]")
    await reads(hall, "あの行列の最大の固有値を求めます［笑い］")
    await expect(page.locator(".phrase:not(.dropped)")).to_have_text(
        ["あの", "行列の", "最大の", "固有値を", "求めます", "［笑い］"]
    )
    await page.tap("#undo")
    await reads(hall, "あの行列の最大の固有値を求めます")


async def test_a_keyboard_alone_is_enough(devices, hall):
    page = await seated(devices, hall, LAPTOP)
    hall.room.replay = lambda start, end: np.full(end - start, 0.1, np.float32)
    for text in ("一", "荷", "雑音", "死"):
        hall.doubt(text, "二")
    await in_focus(page, "一")
    await expect(page.locator("#waiting")).to_contain_text("3")
    async with page.expect_response("**/api/replay*") as replayed:
        await page.keyboard.press("ArrowDown")
    assert (await replayed.value).ok
    for key in ("Enter", "F1", "Delete", "4", "Enter"):
        await page.keyboard.press(key)
    await reads(hall, "一二4")
    await expect(page.locator(".corrected")).to_have_count(2)
    for key in (
        "ArrowLeft",
        "Shift+ArrowLeft",
        "Shift+ArrowLeft",
        "ArrowUp",
        "!",
        "Enter",
        "Alt+7",
    ):
        await page.keyboard.press(key)
    await reads(hall, "一二4!［動画］")
    await page.keyboard.press("Control+z")
    await page.keyboard.press("Alt+m")
    await until(lambda: hall.room.status.manual)
    hall.say("でたらめ")
    await page.keyboard.type("typed")
    await page.keyboard.press("Enter")
    await reads(hall, "一二4!typed")


async def test_captions_and_time_outs_leave_unconverted_text_alone(devices, hall):
    page = await seated(devices, hall)
    entry = hall.doubt("公園")
    await in_focus(page, "公園")
    await page.focus("#text")
    ime = await page.context.new_cdp_session(page)
    composing = {"text": "こうえん", "selectionStart": 4, "selectionEnd": 4}
    await ime.send("Input.imeSetComposition", composing)
    await until(lambda: hall.room.board.deadline(entry) - entry.end == 8 * 16000)
    await page.evaluate("text.addEventListener('compositionend', () => window.ended = true)")
    place = await page.locator("#text").bounding_box()

    hall.say(*["新しい字幕です。"] * 30)
    hall.wait(9, microphone=MicrophoneState.NO_DEVICE)
    hall.doubt("次の語", "候補")
    await expect(page.locator("#banners")).to_contain_text("USB")
    await expect(page.locator("#waiting")).to_contain_text("1")
    await in_focus(page, "公園")
    await expect(page.locator("#text")).to_have_value("こうえん")
    assert await page.locator("#text").bounding_box() == place
    assert await page.evaluate("window.ended") is None

    # Chrome's confirming Enter comes during the composition, and Safari's just after it.
    enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter"}
    await ime.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 13})
    await ime.send("Input.insertText", {"text": "講演"})
    await ime.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 229})
    await expect(page.locator("#text")).to_have_value("講演")
    await page.keyboard.press("Enter")
    await until(lambda: hall.text().startswith("講演新しい"))
    await in_focus(page, "次の語")


async def test_a_colleagues_change_is_not_overwritten_and_the_typing_is_kept(devices, hall):
    page = await seated(devices, hall)
    entry = hall.doubt("子有地")
    await in_focus(page, "子有地")
    await page.fill("#text", "固有値")
    hall.room.edit("ren", Replace({entry.id: 0}, "固有地"))
    await page.keyboard.press("Enter")
    await flashed(page, "先に変更")
    await expect(page.locator("#text")).to_have_value("固有値")
    assert hall.text() == "固有地"
    await page.keyboard.press("Enter")
    await reads(hall, "固有値")


async def test_a_dead_socket_and_a_reload_lose_no_typing(devices, hall):
    async with relay_to(hall) as relay:
        page = await seated(devices, hall, through=relay)
        hall.say("前半", "子有地")
        await page.locator(".phrase", has_text="子有地").tap()
        async with silence(relay, page):
            await page.fill("#text", "固有値")
            await page.keyboard.press("Enter")
            await page.locator(".phrase", has_text="前半").tap()
            await page.fill("#text", "書きかけ")
            hall.say("その間の話")
            await expect(page.locator("#banners")).to_contain_text("接続が切れました")
        await reads(hall, "前半固有値その間の話")
        await page.reload()
        await in_focus(page, "前半")
        await page.tap("#send")
        await reads(hall, "書きかけ固有値その間の話")
        await page.close()


async def test_handoff_and_the_shift_timer(devices, hall):
    first = await seated(devices, hall)
    second = await devices.new()
    await second.goto(f"{hall.page_url}/editor")
    await expect(second.locator("#gate")).to_be_visible()
    assert await accessibility_violations(second) == []
    hall.room.show_pairing_code()
    await second.fill("[name=secret]", hall.room.status.pairing_code)
    await second.fill("[name=name]", "<b>れん")
    await second.keyboard.press("Enter")
    await expect(first.locator("#hand-off")).to_have_text("交代")

    hall.wait(15 * 60)
    await expect(first.locator("#banners")).to_contain_text("15分")
    hall.doubt("手元の語")
    await in_focus(first, "手元の語")
    await first.tap("#hand-off")
    await expect(first.locator("#seat")).to_contain_text("<b>れん")
    hall.doubt("次の語")
    await in_focus(second, "次の語")
    await first.tap("#drop")
    await reads(hall, "次の語")


async def test_a_tap_meant_for_a_phrase_that_just_ran_out_does_not_hit_the_next(devices, hall):
    page = await seated(devices, hall)
    hall.doubt("前の語")
    hall.wait(3)
    hall.doubt("次の語")
    await expect(page.locator("#waiting")).to_contain_text("1")
    await page.evaluate(
        """new MutationObserver((_, self) => (self.disconnect(), drop.click()))
             .observe(phrase, {childList: true})"""
    )
    hall.wait(2)
    await in_focus(page, "次の語")
    # Longer than a person's reaction, within which the page takes no tap.
    await asyncio.sleep(0.5)
    await page.tap("#accept")
    await until(lambda: hall.room.board.entries()[1].checked)
    assert hall.text() == "前の語次の語"


async def test_the_lecture_and_the_prompter_are_run_from_here(devices, hall):
    page, room = await seated(devices, hall), hall.room
    await page.tap("#start")
    await page.tap("#open-setup")
    await page.select_option("#language", "en")
    await page.select_option("#method", "edited")
    await page.click("#prompter-setup summary")
    # Not `check`, which looks at the box again just as an earlier status may redraw it.
    await page.click("[name=flip_horizontal]")
    await page.select_option("[name=rotation]", "90")
    await until(lambda: room.status.prompter.rotation == 90)
    status = room.status
    assert (status.lecture_id, status.language, status.method) == (1, "en", Method.EDITED)
    assert status.prompter.flip_horizontal
    await expect(page.locator("#keeping")).to_contain_text("7日")
    await page.wait_for_function("() => qr.naturalWidth > 0")
    assert await accessibility_violations(page) == []
    await page.keyboard.press("Escape")

    hall.say(" One", " two")
    await expect(page.locator("#waiting")).to_contain_text("1")
    await page.get_by_role("button", name="すべて通す").tap()
    await until(lambda: not room.board.queue())
    await page.tap("#pause")
    await expect(page.locator("#banners")).to_contain_text("一時停止中")
    await page.tap("#open-setup")
    page.on("dialog", lambda dialog: dialog.accept())
    await page.tap("#start-or-end")
    await expect(page.locator("#idle")).to_be_visible()


async def test_the_open_page_resumes_the_lecture_after_a_power_cut(
    devices, tmp_path, monkeypatch, port
):
    async with open_hall(tmp_path, port=port) as hall:
        page = await seated(devices, hall)
        await hall.choose_new_course()
        hall.say("前の話。")
        await expect(page.locator("#paragraphs")).to_have_text("前の話。")
    reboot(monkeypatch, tmp_path)
    async with open_hall(tmp_path, port=port) as hall:
        hall.say("続き。")
        await expect(page.locator("#paragraphs")).to_have_text("前の話。［…］続き。")
        await expect(page.locator("#title")).to_have_text("線形代数")


async def test_after_a_slip_the_next_keys_go_where_the_editor_expects(devices, hall):
    page = await seated(devices, hall, LAPTOP)
    hall.doubt("子有地を")
    hall.doubt("求めます")
    await expect(page.locator("#waiting")).to_contain_text("1")
    for key in ("Delete", "Control+z"):
        await page.keyboard.press(key)
    await flashed(page, "元に戻しました")
    await in_focus(page, "子有地を")
    await page.keyboard.insert_text("固有値を")
    await expect(page.locator("#focus-label")).to_contain_text("置き換わります")
    for key in ("Enter", "ArrowUp", "Escape"):
        await page.keyboard.press(key)
    await expect(page.locator("#text")).to_have_value("")
    await reads(hall, "固有値を求めます")


async def test_the_editor_is_asked_for_the_course_and_warned_before_sound_is_erased(devices, hall):
    course = await hall.choose_new_course()
    await hall.room.store.call(update_course, replace(course, keep_sound=True))
    await hall.room.reload_courses()
    hall.room.lectern.choose_course(None)
    hall.say("始めます。")
    page = await seated(devices, hall)
    await page.get_by_role("button", name="選ぶ").tap()
    await page.select_option("#course", label="線形代数")
    await expect(page.locator("#banners")).to_be_empty()
    async with page.expect_event("dialog"):
        page.on("dialog", lambda dialog: dialog.dismiss())
        await page.select_option("#course", label="科目なし")
    await expect(page.locator("#course")).to_have_value(str(course.id))
    assert hall.room.status.keeps_sound
