import pytest
import pytest_asyncio
from playwright.async_api import expect

from jimakubox.access.keyring import Role
from jimakubox.archive import routes as archive
from jimakubox.archive.sound import encode, save_sound
from jimakubox.course import routes as course
from jimakubox.speech import to_samples
from tests.archive.stored import store_lecture
from tests.archive.test_routes import make_course, tape
from tests.browser import LAPTOP, PHONE, accessibility_violations
from tests.course.documents import pdf, slides
from tests.rooms import open_hall
from tests.waiting import until

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def hall(tmp_path, devices):
    async with open_hall(tmp_path, [course.attach, archive.attach]) as hall:
        await make_course(await hall.client(Role.COORDINATOR), "線形代数", keep_sound=True)
        await hall.room.store.call(store_lecture, "<img src=x>|今日は|子有地を|求めます。", 1)
        await hall.room.store.call(save_sound, 1, 0, to_samples(4), encode(tape(0, to_samples(4))))
        yield hall
        await devices.close()


async def test_the_editor_types_a_word_anywhere(hall, devices):
    hall.say("この", "行列の", "小", "誘致を", "求めます。")
    page = await devices.open(hall, Role.EDITOR, LAPTOP)
    await expect(page.locator("#landing-hint")).to_be_visible()
    await page.fill("#text", "固有値")
    await expect(page.locator("#landing span")).to_have_text("小誘致→固有値")
    await expect(page.locator(".previewed")).to_have_count(2)
    assert await accessibility_violations(page) == []
    await page.press("#text", "Enter")
    await until(lambda: hall.text() == "この行列の固有値を求めます。")

    # With a doubtful phrase in focus, Enter is that phrase's, and Alt+Enter lands.
    hall.say("退学化の")
    doubtful = hall.doubt("手順は")
    await expect(page.locator("#phrase")).to_have_text("手順は")
    await page.fill("#text", "対角化")
    await expect(page.locator("#landing span")).to_have_text("退学化→対角化")
    await expect(page.locator("#landing small")).to_be_visible()
    await page.press("#text", "Alt+Enter")
    await until(lambda: hall.text().endswith("対角化の手順は"))
    assert not hall.room.board.get(doubtful.id).checked


async def test_text_that_sounds_like_nothing_is_appended(hall, devices):
    hall.say("始めます。")
    page = await devices.open(hall, Role.EDITOR, LAPTOP)
    await expect(page.locator("#landing-hint")).to_be_visible()
    await page.fill("#text", "レポート提出")
    await page.press("#text", "Enter")
    await until(lambda: hall.text() == "始めます。レポート提出")


async def test_the_coordinator_adds_materials_and_a_student_reads(hall, devices):
    page = await devices.open(hall, Role.COORDINATOR, LAPTOP)
    await page.get_by_role("link", name="資料・用語").click()
    await expect(page.locator("#course-name")).to_have_text("線形代数")
    files = {"第1回.pptx": slides("エルミート行列"), "scan.pdf": pdf([])}
    await page.set_input_files(
        "#files", [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )
    await expect(page.locator("#uploads .error")).to_contain_text("scan.pdf には文字がありません")
    await expect(page.get_by_label("エルミート行列 の読み")).to_have_value("エルミートギョウレツ")
    await page.fill("#new-student input", "A123")
    await page.press("#new-student input", "Enter")
    await expect(page.locator("#students")).to_contain_text("A123")
    assert await accessibility_violations(page) == []

    student = await devices.new(PHONE)
    await student.goto(await page.input_value("#link"))
    await expect(student.locator("#results")).to_contain_text("線形代数")
    await expect(student.locator("#restore")).to_be_hidden()
    await student.fill("#search input", "固有値")
    await student.press("#search input", "Enter")
    await student.locator("#results mark").click()
    await expect(student.locator(".found")).to_have_text("子有地を")
    await expect(student.locator("#transcript")).to_contain_text("<img src=x>")
    await expect(student.locator("#player")).to_be_hidden()
    assert await accessibility_violations(student) == []


async def test_the_coordinator_lands_on_the_moment_listens_and_corrects(hall, devices):
    page = await devices.open(hall, Role.COORDINATOR, LAPTOP)
    await expect(page.locator("#courses")).to_contain_text("線形代数")
    await page.goto(f"{hall.page_url}/archive?q=こゆうち")
    await expect(page.locator("#results mark")).to_have_text("子有地を")
    assert await accessibility_violations(page) == []
    await page.locator("#results mark").click()
    await expect(page.locator("#player")).to_have_js_property("duration", 2.8)
    assert await page.evaluate("document.querySelector('audio').seekable.end(0)") == 2.8
    await page.locator(".found").click()
    await page.fill("#correction input", "固有値を")
    await page.press("#correction input", "Enter")
    await expect(page.locator("#correction")).to_be_hidden()
    await page.reload()
    await expect(page.locator(".found")).to_have_text("固有値を")
