"""The pages in Chromium, early and after three hours of text: `python -m bench.page_speed`.

All the text passes through the open pages. Another 100 viewers are connected during the taps.
"""

import asyncio
import tempfile
import time
from pathlib import Path

from playwright.async_api import async_playwright, expect

from bench.room_delay import THREE_HOURS, fill, full_room, spread
from jimakubox.access.keyring import Role
from tests.browser import PHONE, Devices, launch_chromium
from tests.rooms import open_hall

FIVE_MINUTES = THREE_HOURS // 36
# Spells of five minutes' text before each measurement.
STAGES = {"After 5 minutes": 1, "After 30 minutes": 5, "After three hours": 30}
PHRASES_TIMED, TAPS = 60, 100

NOTE_TAPS = """() => {
  window.times = [];
  addEventListener('click', () => times.push(performance.timeOrigin + performance.now()), true);
}"""
# An observer runs after the page's handler, which has already laid the new text out.
NOTE_CORRECTIONS = """() => {
  window.times = [];
  new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    if (added.some((node) => node.className === 'corrected')) {
      times.push(performance.timeOrigin + performance.now());
    }
  }).observe(lines, {childList: true, subtree: true});
}"""


async def figures(session):
    metrics = (await session.send("Performance.getMetrics"))["metrics"]
    return {metric["name"]: metric["value"] for metric in metrics}


async def catch_up(hall, pages):
    mark = f"目印{time.monotonic_ns() % 10**6}。"
    hall.say(mark)
    for page in pages:
        await expect(page.locator("#lines, #paragraphs")).to_contain_text(mark)


async def measure(name, hall, editor, viewer):
    sessions = [await page.context.new_cdp_session(page) for page in (editor, viewer)]
    for session in sessions:
        await session.send("Performance.enable", {"timeDomain": "threadTicks"})
        await session.send("HeapProfiler.collectGarbage")
    before = [await figures(session) for session in sessions]
    for _ in range(PHRASES_TIMED // 6):
        fill(hall, 6)
        await asyncio.sleep(0.3)
    after = [await figures(session) for session in sessions]
    work = [
        f"{1000 * (new['TaskDuration'] - old['TaskDuration']) / PHRASES_TIMED:.1f} ms,"
        f" {old['Nodes']:.0f} nodes, {old['JSHeapUsedSize'] / 1e6:.1f} MB"
        for old, new in zip(before, after, strict=True)
    ]
    async with full_room(hall):
        for _ in range(TAPS):
            hall.doubt("子有地", "固有値")
            await asyncio.sleep(0.25)
            await editor.locator("#candidates button").first.tap()
            await asyncio.sleep(0.1)
    taps, shown = [await page.evaluate("times.splice(0)") for page in (editor, viewer)]
    delays = [end - start for start, end in zip(taps, shown, strict=True)]
    print(f"| {name} | {work[0]} | {work[1]} | {spread(delays)} |", flush=True)


async def main():
    with tempfile.TemporaryDirectory() as state:
        async with async_playwright() as playwright, open_hall(Path(state)) as hall:
            devices = Devices(await launch_chromium(playwright))
            pages = (
                await devices.open(hall, Role.EDITOR),
                await devices.open(hall, Role.VIEWER, PHONE),
            )
            await pages[0].evaluate(NOTE_TAPS)
            await pages[1].evaluate(NOTE_CORRECTIONS)
            print(
                "| | Editor: CPU a phrase, size | Viewer: the same | Tap to viewer, median / 95th |"
            )
            print("|---|---|---|---|")
            for name, spells in STAGES.items():
                for _ in range(spells):
                    fill(hall, FIVE_MINUTES)
                    await catch_up(hall, pages)
                await measure(name, hall, *pages)
            await devices.browser.close()
            assert not devices.errors, devices.errors


if __name__ == "__main__":
    asyncio.run(main())
