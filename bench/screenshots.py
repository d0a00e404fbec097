"""Draws the pages with a scripted lecture: `python -m bench.screenshots FOLDER`."""

import asyncio
import sys
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Insert, Replace
from jimakubox.board.entry import Kind
from jimakubox.box import devices as hardware
from jimakubox.pipeline.hearing import MicrophoneState
from jimakubox.room.wiring import ATTACHMENTS
from jimakubox.speech import Label
from jimakubox.store.courses import create_course
from tests.browser import LAPTOP, PHONE, TABLET, TABLET_UPRIGHT, Devices, launch_chromium
from tests.rooms import open_hall
from tests.waiting import until

# "~" marks a filler, "?" a phrase left unchecked, and "a>b" a correction.
SCRIPT = """
それでは 始めます。 ~えーと 前回は 行列の 掛け算が 空間の 変換を 表す ことを 見ました。
今日は その 変換で 向きが 変わらない ベクトルを 探します。 ~あのー こういう ベクトルを
固有ベクトルと 呼びます。 その ときの 倍率が 子有地です。>固有値です。 名前は 難しそうですが、
考え方は 簡単です。 去年の 試験では 半分の 人が 間違えました。 ［笑い］ まず ?2行2列の 行列で
試して みましょう。 ~えー 行列式が ゼロに なる 値を 求めれば いいのです。
"""
ENGLISH = (
    "Last week|we saw|that a matrix|transforms space.|Some vectors|keep|"
    "their direction.|The factors|by which|they stretch|are called"
)
ATTACHED = [attach for attach in ATTACHMENTS if attach is not hardware.attach]


def lecture(hall):
    for word in SCRIPT.split():
        heard, _, right = word.lstrip("~?").partition(">")
        hall.wait(0.6)
        if word.startswith("［"):
            hall.room.edit("", Insert(word, kind=Kind.CUE))
            continue
        entry = hall.say(
            heard, label={"~": Label.INVALID, "?": Label.CHECK}.get(word[0], Label.VALID)
        )
        if right:
            hall.room.edit("", Replace({entry.id: 0}, right))


async def main(folder):
    with tempfile.TemporaryDirectory() as state:
        async with async_playwright() as playwright, open_hall(Path(state), ATTACHED) as hall:
            devices, room = Devices(await launch_chromium(playwright)), hall.room

            async def shoot(page, name):
                await asyncio.sleep(0.6)
                await page.screenshot(path=folder / f"{name}.png")

            course = await room.store.call(create_course, "線形代数 I", "ja", 180)
            await room.reload_courses()
            room.lectern.choose_course(course.id)
            lecture(hall)
            editor = await devices.open(hall, Role.EDITOR, TABLET)
            viewer = await devices.open(hall, Role.VIEWER, PHONE)
            await until(lambda: room.status.seat)
            await editor.locator("#flash").evaluate("flash => flash.hidden = true")
            hall.say("これで", "行列の")
            hall.doubt("体格化が", "対角化が", "対角化は", "退化が")
            hall.wait(0.4)
            hall.say("できます。")
            hall.wait(0.8)
            await shoot(editor, "editor")
            await shoot(viewer, "viewer")
            tablet = await devices.open(hall, Role.VIEWER, TABLET)
            await shoot(tablet, "viewer-tablet")
            await viewer.click("#open-settings")
            await viewer.check("[name=furigana]")
            await shoot(viewer, "viewer-settings")
            await viewer.keyboard.press("Escape")
            hall.wait(0.1, microphone=MicrophoneState.NO_SIGNAL)
            await shoot(viewer, "viewer-fault")
            for name, size in {"upright": TABLET_UPRIGHT, "phone": PHONE, "laptop": LAPTOP}.items():
                await editor.set_viewport_size(size["viewport"])
                await shoot(editor, f"editor-{name}")
            await editor.set_viewport_size(TABLET["viewport"])
            await editor.click("#open-setup")
            await shoot(editor, "editor-setup")
            coordinator = await devices.open(hall, Role.COORDINATOR, LAPTOP, locale="en-GB")
            await shoot(coordinator, "coordinator")
            await coordinator.click("#new-course")
            await shoot(coordinator, "coordinator-course")
            hall.wait(0.1)
            room.end_lecture()
            room.lectern.choose_language("en")
            room.start_lecture()
            editor = await devices.open(hall, Role.EDITOR, LAPTOP, locale="en-GB")
            viewer = await devices.open(hall, Role.VIEWER, PHONE, "?theme=light", locale="en-GB")
            hall.say(*(f" {phrase}" for phrase in ENGLISH.split("|")))
            hall.doubt(" I can values", " eigenvalues", " icon values")
            await editor.click("#hand-off")
            await shoot(editor, "editor-english")
            await shoot(viewer, "viewer-english")
            await devices.browser.close()
            assert not devices.errors, devices.errors


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
