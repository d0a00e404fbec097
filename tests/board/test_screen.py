import pytest
from hypothesis import given
from hypothesis import strategies as st

from jimakubox.board.board import Board
from jimakubox.board.display import Style
from jimakubox.board.edits import Accept, Drop, Replace
from jimakubox.board.entry import Method
from jimakubox.board.furigana import annotate
from jimakubox.board.screen import LINES_KEPT, Screen
from jimakubox.board.wrapping import NO_END, NO_START, cells, row_ends
from jimakubox.language import get_language
from jimakubox.speech import Label, Phrase, to_samples


class Shown:
    def __init__(self, method=Method.TRIAGE, columns=10, room=Method.TRIAGE):
        self.board, self.screen = Board(room), Screen(method, columns)
        self.board.join("aki")

    def say(self, *texts, label=Label.VALID, **fields):
        for text in texts:
            self.screen.apply(self.board.add(Phrase(text, label, 0, 0, **fields)), 0)
        return self.board.entries(1)[0].id

    def edit(self, edit):
        return self.screen.apply(self.board.edit("aki", edit), 0)

    @property
    def rows(self):
        return [row.text for line in self.screen.lines() for row in line.rows]

    @property
    def styles(self):
        return [p.style for line in self.screen.lines() for row in line.rows for p in row.pieces]


def test_triage_keeps_a_held_phrases_place_and_marks_the_correction():
    shown = Shown()
    held = shown.say("子有地A", label=Label.CHECK)
    shown.say("です")
    assert shown.rows == ["－－－-です"]
    shown.edit(Replace({held: 0}, "固有値A"))
    assert (shown.rows, shown.styles) == (["固有値Aです"], [Style.CORRECTED, Style.PLAIN])


def test_a_phrase_released_unchecked_is_marked_until_someone_passes_it():
    shown = Shown()
    held = shown.say("子有地", label=Label.CHECK)
    shown.screen.apply(shown.board.tick(to_samples(5)), 0)
    assert (shown.rows, shown.styles) == (["子有地"], [Style.DOUBTFUL])
    shown.edit(Accept({held: 0}))
    assert shown.styles == [Style.PLAIN]


def test_draft_shows_grey_text_at_once():
    shown = Shown(Method.DRAFT)
    held = shown.say("子有地", label=Label.CHECK)
    assert (shown.rows, shown.styles) == (["子有地"], [Style.DRAFT])
    shown.edit(Accept({held: 0}))
    assert shown.styles == [Style.PLAIN]


def test_edited_shows_passed_text_in_order_and_counts_the_rest():
    shown = Shown(Method.EDITED, room=Method.EDITED)
    first, second = shown.say("これが"), shown.say("固有値")
    shown.edit(Accept({second: 0}))
    assert (shown.rows, shown.screen.backlog) == ([], 2)
    shown.edit(Accept({first: 0}))
    assert (shown.rows, shown.screen.backlog) == (["これが固有値"], 0)


def test_lines_break_between_phrases_and_after_a_sentence():
    shown = Shown()
    shown.say("今日は", "行列の", "固有値について", "話します。", "まず")
    assert shown.rows == ["今日は行列の", "固有値について", "話します。", "まず"]


def test_a_full_stop_never_starts_a_line():
    shown = Shown()
    shown.say("あいうえおかきくけこ")
    shown.say("。", continues=True)
    assert shown.rows == ["あいうえおかきくけこ。"]
    assert shown.screen.lines()[0].rows[0].squeeze == pytest.approx(10 / 11)


def test_english_rows_start_with_a_word():
    shown = Shown()
    shown.say(" The matrix", " has two", " eigenvalues that we will now find together")
    assert shown.rows == ["The matrix has two", "eigenvalues that we", "will now find", "together"]


@pytest.mark.parametrize("new", ["あ", "あいうえおかき", "あいうえお" * 6])
def test_a_correction_re_wraps_no_other_line(new):
    shown = Shown()
    shown.say("一行目の", "文字です", "二行目の")
    target = shown.say("まちがい")
    shown.say("三行目の", "文字です")
    before = shown.screen.lines()
    redraw = shown.edit(Replace({target: 0}, new))
    after = shown.screen.lines()
    assert (after[0], after[2], redraw.lines) == (before[0], before[2], (after[1],))
    assert "".join(row.text for row in after[1].rows) == "二行目の" + new
    assert all(cells(row.text) * row.squeeze <= 20.001 for row in after[1].rows)


def test_the_correction_line_is_for_text_that_had_scrolled_away():
    shown = Shown()
    old = shown.say("子有地について")
    recent = shown.say(*["あいうえおかきく"] * 3)
    shown.edit(Drop({recent: 0}))
    shown.edit(Replace({old: 0}, "固有値について"))
    (correction,) = shown.screen.view(rows=3, now=0).corrections
    assert (correction.before, correction.after) == ("子有地について", "固有値について")
    assert shown.screen.view(rows=4, now=0).corrections == ()
    later = shown.screen.view(rows=3, now=to_samples(3600))
    assert (later.corrections, len(later.rows)) == ((), 3)


def test_a_long_lecture_keeps_a_bounded_screen_and_still_reports_corrections():
    shown = Shown()
    first = shown.say("子有地について")
    shown.say(*["あいうえおかきく"] * 3 * LINES_KEPT)
    assert len(shown.rows) == LINES_KEPT
    assert shown.edit(Replace({first: 0}, "固有値")).corrections[0].after == "固有値"


@given(st.lists(st.sampled_from(["漢", "ちょっと", "「あ」", "、", " word", "𠮷"]), max_size=40))
def test_wrapping_follows_the_japanese_rules(parts):
    text = "".join(parts).replace("、、", "、あ")
    ends = row_ends(text, 16, set())
    rows = [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    assert "".join(rows) == text
    assert all(cells(row.lstrip()) <= 16 and row[-1] not in NO_END for row in rows)
    assert all(row[0] not in NO_START for row in rows[1:])


def test_furigana_stands_over_the_kanji_alone():
    assert annotate("取り出したベクトルの値", get_language("ja")) == [
        ("取", "と"),
        ("り", ""),
        ("出", "だ"),
        ("したベクトルの", ""),
        ("値", "あたい"),
    ]
