import pytest
from hypothesis import given
from hypothesis import strategies as st

from jimakubox.align.sounds import get_ear
from jimakubox.board.board import Board
from jimakubox.board.edits import Accept
from jimakubox.outputs.typist import edits_for
from jimakubox.speech import Label, Phrase


def merged(heard, line, lang="ja", checked=False):
    """Phrases are divided by "|", and doubtful ones end in "?"."""
    ear = get_ear(lang)
    board = Board(spacing=ear.language.space)
    for text in heard.split("|"):
        label, risk = (Label.CHECK, 0.7) if text.endswith("?") else (Label.VALID, 0.02)
        (entry,) = board.add(Phrase(text.rstrip("?"), label, 0, 0, risk))
        if checked:
            board.edit("aki", Accept({entry.id: 0}))
    for edit in edits_for(ear, line, board.entries()):
        board.edit("iptalk", edit)
    return "".join(e.text + "?" * e.doubtful for e in board.entries() if not e.dropped)


@pytest.mark.parametrize(
    ("heard", "line", "expected"),
    [
        ("行列の|子有地を?|求めます。", "行列の固有値を求めます", "行列の固有値を求めます。"),
        ("行列の|子?|有地を?|求めます。", "行列の固有値を求めます", "行列の固有値を求めます。"),
        ("前の?|話です。|行列を?|書きます。", "行列を書きます。", "前の?話です。行列を書きます。"),
        ("とても|大きな|行列を|書きます。", "大きな行列を書きます", "とても大きな行列を書きます。"),
        ("行列を|書きます。", "来週は休講です。", "行列を書きます。来週は休講です。"),
    ],
)
def test_a_line_mends_confirms_or_adds(heard, line, expected):
    assert merged(heard, line) == expected


def test_english_is_mended_by_sound_and_a_slip_does_not_override_a_sure_word():
    assert merged(" the war| in a rock?| ended", "the war in Iraq ended", "en") == (
        " the war in Iraq ended"
    )
    assert (
        merged(" they spend| more money", "they send more money", "en") == " they spend more money"
    )


def test_what_an_editor_has_passed_is_left_alone():
    assert (
        merged("行列の|子有地を?|求める", "行列の固有値を求める", checked=True)
        == "行列の子有地を求める"
    )


words = st.lists(
    st.sampled_from(["行列の", "子有地", "固有値", "「を」", "。", "A 1", "求め"]), min_size=1
)


@given(words, words)
def test_any_line_leaves_some_text(heard, line):
    assert merged("?|".join(heard), "".join(line))
