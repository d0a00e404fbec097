import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jimakubox.settings import FILE_NAME, PAGES_CLOSED, Settings, WebSettings, load_settings

CLEAN = '# 教室の設定\nlang = "en"\n\n[prompter]\nflip_horizontal = true\nrotation = 90\n'


@pytest.fixture
def load(tmp_path):
    def load(content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / FILE_NAME).write_bytes(data)
        return load_settings(tmp_path, boot=tmp_path / "boot")

    return load


def test_no_file_gives_the_defaults(tmp_path):
    assert load_settings(tmp_path, boot=tmp_path) == Settings()


def test_values_are_read(load):
    prompter = replace(Settings().prompter, flip_horizontal=True, rotation=90)
    assert load(CLEAN) == Settings(lang="en", prompter=prompter)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_file_saved_by_notepad_reads_the_same(load, encoding):
    assert load(CLEAN.replace("\n", "\r\n").encode(encoding)) == load(CLEAN)


def test_a_file_typed_with_the_ime_on_reads_the_same(load):
    typed = CLEAN.replace('lang = "en"', "lang　＝　“ｅｎ”").replace("90", "９０")
    assert load(typed) == load(CLEAN)


def test_needless_quotes_and_capitals_change_nothing(load):
    typed = CLEAN.replace('"en"', '"ＥＮ "').replace("90", '"９０"').replace("true", '"True"')
    assert load(typed) == load(CLEAN)


@given(st.lists(st.sampled_from([*"[]=\"'#.,{}\n ＝1", "oled", "bus", "lang", "9" * 5000])))
def test_no_file_raises(tmp_path_factory, pieces):
    folder = tmp_path_factory.mktemp("settings")
    (folder / FILE_NAME).write_text("".join(pieces), encoding="utf-8")
    assert all("\n" not in problem for problem in load_settings(folder, folder).problems)


def test_a_misspelt_engine_gives_way_to_the_usual_one(load):
    settings = load('engine = "wisper"')
    assert settings.engine == ""
    assert "Choose one of whisper-small" in settings.problems[0]


def test_the_boot_partition_comes_first(load, tmp_path):
    (tmp_path / "boot").mkdir()
    (tmp_path / "boot" / FILE_NAME).write_text("threads = 2")
    assert load(CLEAN) == Settings(threads=2)


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("flip_vertcal = true", 'Did you mean "flip_vertical", under [prompter]?'),
        ("Flip-Vertical = true", 'Did you mean "flip_vertical", under [prompter]?'),
        ("threads = 2", 'Did you mean "threads", above the first heading?'),
        ("[olde]\nbus = 1", "Did you mean [oled]?"),
        ("[zzzzzz]", "Remove it."),
        ('flip_vertical = "yes"', "true or false"),
        ("columns = 400", "from 8 to 40"),
        ("columns = true", "from 8 to 40"),
        ("columns = 12.5", "whole number"),
        ('[oled]\ndriver = "ssd1309"', 'one of "ssd1306", "sh1106", "none"'),
        ("flip_vertical = True", "line 7 was passed over"),
        ("font = 'unclosed\n[oled]\n#'", "line 7 was passed over"),
        ("rotation = 180", "line 7 was passed over"),
        ("[[oled]]", "Write [oled]"),
    ],
)
def test_a_mistake_is_named_and_costs_only_its_own_key(load, line, remedy):
    settings = load(CLEAN + line)
    [problem] = settings.problems
    assert FILE_NAME in problem
    assert remedy in problem
    assert re.search("[ぁ-ん]", settings.mistakes[0].ja)
    assert replace(settings, mistakes=()) == load(CLEAN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(255)), "Save it as UTF-8"),
        ("a = " + "[" * 5000, "replace it"),
        ("#" * 200_000, "larger than 100 kB"),
    ],
    ids=["binary", "nested", "huge"],
)
def test_an_unreadable_file_gives_the_defaults_with_the_pages_closed(load, content, cause):
    settings = load(content)
    _, problem = settings.problems
    assert cause in problem
    assert "\n" not in problem
    assert replace(settings, mistakes=()) == Settings(web=WebSettings(listen="127.0.0.1"))


@pytest.mark.parametrize(
    "web",
    [
        "[web]\nlisten = 127.0.0.1",
        '[web]\nlisten = ["127.0.0.1"]',
        '[web]\nlisen = "127.0.0.1"',
        "[web]\nonly_here = true",
        '[web]\nprivate_key = "k.pem"\ncertificate = "C:\\certs\\box.pem"',
        '[web]\nport = 443\n[web]\ncertificate = "c.pem"',
        '[web\ncertificate = "c.pem"',
        '[wbe]\ncertifcate = "c.pem"',
        "[Web]\nport = 443",
        '[[web]]\nlisten = "127.0.0.1"',
        '#[web]\nlisten = "127.0.0.1"',
        "[server]\ntls = true",
        '[iptalk]\ntypists = [\n[web]\nlisten = "127.0.0.1"\n]',
    ],
)
def test_a_mistake_that_may_concern_the_web_closes_the_pages_and_nothing_else(load, web):
    settings = load(CLEAN + web)
    assert (settings.web.listen, settings.mistakes[0]) == ("127.0.0.1", PAGES_CLOSED)
    assert replace(settings, mistakes=(), web=WebSettings()) == load(CLEAN)


def test_a_mistake_elsewhere_leaves_a_good_web_section_as_it_is(load):
    settings = load('[web]\ncertificate = "c.pem"\n[button]\nport = 1\nserial = web')
    assert (settings.web, len(settings.mistakes)) == (WebSettings(certificate="c.pem"), 2)
