import re
from pathlib import Path

import unidic_lite

from jimakubox.demo import demo_script
from jimakubox.language import get_language
from jimakubox.language.pages import dictionary_pages


def resident_kilobytes():
    mapping = re.escape(str(Path(unidic_lite.DICDIR).resolve())) + r"/.*?^Rss: +(\d+)"
    smaps = Path("/proc/self/smaps").read_text()
    return sum(map(int, re.findall(mapping, smaps, re.DOTALL | re.MULTILINE)))


def test_pages_kept_for_a_long_text_are_handed_back_after_it():
    with dictionary_pages.kept():
        get_language("ja").words(str(demo_script("ja")) * 10)
        assert resident_kilobytes() > 1000
    assert resident_kilobytes() == 0
