import pytest

from jimakubox.board.board import Board
from jimakubox.board.edits import Accept, Drop, Insert, Replace, StaleEditError, Undo
from jimakubox.board.entry import Kind, Method
from jimakubox.speech import GAP_MARK, Heard, Label, Phrase, to_samples


def attended(*editors, **options):
    board = Board(**options)
    for editor in editors or ["aki"]:
        board.join(editor)
    return board


def say(board, text, label=Label.VALID, ago=0, **fields):
    end = board.now - to_samples(ago)
    (entry,) = board.add(Phrase(text, label, end, end, **fields))
    return entry.id


def doubt(board, text="子有地", **fields):
    return say(board, text, Label.CHECK, **fields)


def wait(board, seconds):
    return board.tick(board.now + to_samples(seconds))


def seen(board, *ids):
    return {entry_id: board.get(entry_id).version for entry_id in ids}


def text(board):
    return "".join(entry.text for entry in board.entries() if not entry.dropped)


def test_only_doubtful_phrases_are_held_and_fillers_are_dropped():
    board = attended()
    say(board, "えーと", Label.INVALID)
    say(board, "これが")
    held = doubt(board)
    assert [entry.id for entry in board.entries() if entry.held] == [held]
    assert text(board) == "これが子有地"


def test_an_untouched_phrase_is_released_five_seconds_after_it_was_spoken():
    board = attended()
    wait(board, 10)
    held = doubt(board, ago=2)
    assert wait(board, 2.9) == []
    (released,) = wait(board, 0.1)
    assert (released.id, released.held, released.doubtful) == (held, False, True)


def test_a_phrase_in_hand_is_released_after_eight_and_can_still_be_fixed():
    board = attended()
    held = doubt(board)
    board.touch("aki", held)
    assert wait(board, 7.9) == []
    assert not wait(board, 0.1)[0].held
    board.edit("aki", Replace({held: 0}, "固有値"))
    assert text(board) == "固有値"


def test_a_phrase_that_arrives_too_late_is_not_held_or_counted_against_the_editor():
    board = attended()
    wait(board, 10)
    assert not any(board.get(doubt(board, ago=6)).held for _ in range(4))
    wait(board, 1)
    assert not board.away


def test_nothing_is_held_with_no_editor_or_on_collapse():
    board = Board()
    assert not board.get(doubt(board)).held
    board.join("aki")
    doubt(board)
    assert [entry.held for entry in board.set_collapsed(True)] == [False]
    assert not board.get(doubt(board)).held


def test_three_time_outs_stop_the_holding_until_a_touch():
    board = attended()
    for _ in range(3):
        assert board.get(doubt(board)).held
        wait(board, 5)
    assert board.away
    assert not board.get(doubt(board)).held
    board.touch("aki")
    assert board.get(doubt(board)).held


def test_an_edit_breaks_the_run_of_time_outs():
    board = attended()
    for _ in range(5):
        held = doubt(board)
        wait(board, 5)
        board.edit("aki", Accept(seen(board, held)))
    assert not board.away


def test_under_edited_everything_waits_as_long_as_the_editor_takes():
    board = attended(method=Method.EDITED)
    ids = [say(board, "これが"), *(doubt(board) for _ in range(4))]
    say(board, "。", continues=True)
    wait(board, 60)
    assert [entry.id for entry in board.queue("aki")] == ids
    board.leave("aki")
    assert board.queue() == []


def test_handoff_leaves_the_phrase_in_hand_and_moves_the_rest():
    board = attended("aki", "ren")
    first, second = doubt(board), doubt(board)
    board.hand_off()
    third = doubt(board)
    assert [entry.id for entry in board.queue("aki")] == [first]
    assert [entry.id for entry in board.queue("ren")] == [second, third]


def test_alone_handoff_switches_attendance_and_a_reconnection_does_not_undo_it():
    board = attended()
    doubt(board)
    assert [entry.held for entry in board.hand_off()] == [False]
    board.leave("aki")
    board.join("aki")
    assert board.seat.holder is None
    board.hand_off()
    assert board.seat.holder == "aki"


def test_the_seat_and_the_queue_pass_on_when_their_holder_leaves():
    board = attended("aki", "ren")
    held = doubt(board)
    board.touch("aki", held)
    board.leave("aki")
    board.join("aki")
    assert board.seat.holder == board.get(held).queued_for == "ren"


def test_an_edit_of_an_unseen_change_is_refused_whole():
    board = attended("aki", "ren")
    first, second = say(board, "子"), say(board, "有地")
    stale = seen(board, first, second)
    board.edit("ren", Replace(seen(board, second), "有値"))
    with pytest.raises(StaleEditError):
        board.edit("aki", Replace(stale, "固有値"))
    assert text(board) == "子有値"


def test_edits_can_be_undone_one_by_one():
    board = attended()
    filler, first, second = say(board, "あの", Label.INVALID), say(board, "子"), say(board, "有地")
    states = []
    for make in [
        lambda: Replace(seen(board, first, second), "固有値"),
        lambda: Replace(seen(board, first), "固有値は"),
        lambda: Accept(seen(board, filler)),
        lambda: Insert("行列の", after=filler),
        lambda: Insert("最大の", after=filler),
        lambda: Drop(seen(board, first)),
        lambda: Insert("［笑い］", kind=Kind.CUE),
        lambda: Insert("さて", after=0),
    ]:
        states.append(text(board))
        board.edit("aki", make())
    assert text(board) == "さてあの行列の最大の［笑い］"
    for state in reversed(states):
        board.edit("aki", Undo())
        assert text(board) == state
    assert board.edit("aki", Undo()) == []


def test_undo_does_not_overwrite_a_colleagues_later_change():
    board = attended("aki", "ren")
    entry = say(board, "子有地")
    board.edit("aki", Replace(seen(board, entry), "固有地"))
    board.edit("ren", Replace(seen(board, entry), "固有値"))
    with pytest.raises(StaleEditError):
        board.edit("aki", Undo())
    assert text(board) == "固有値"


def test_a_request_sent_again_is_done_once_even_after_a_restart():
    board = attended()
    board.edit("aki", Insert("板書を見て"), "r1")
    resumed = attended()
    resumed.load(board.entries(), 0)
    for either in (board, resumed):
        assert either.edit("aki", Insert("板書を見て"), "r1") == []
        assert text(either) == "板書を見て"


@pytest.mark.parametrize("edit", [Drop({2: 0}), Replace({2: 0}, "正確")])
def test_a_late_negation_after_a_changed_phrase_goes_to_the_editor(edit):
    board = attended()
    say(board, "性格")
    board.edit("aki", edit)
    assert board.get(say(board, "ではありません", continues=True)).held


def test_late_punctuation_is_shown_once_and_never_held():
    board = attended()
    board.edit("aki", Replace({say(board, "子有地"): 0}, "固有値"))
    say(board, "。", continues=True)
    say(board, "えー", Label.INVALID)
    say(board, "、", continues=True)
    assert (text(board), board.queue()) == ("固有値。", [])


def test_typing_by_hand_hides_recognition_until_the_typist_goes():
    board = attended()
    board.set_manual(True)
    say(board, "でたらめ")
    board.edit("aki", Insert("手で打った文。"))
    board.leave("aki")
    say(board, "続き")
    assert text(board) == "手で打った文。続き"


def test_english_edits_keep_their_spaces():
    board = attended(spacing=" ")
    first, second = say(board, " a rock"), say(board, " is")
    board.edit("aki", Replace(seen(board, first), "Iraq "))
    board.edit("aki", Insert("really", after=second))
    assert text(board) == " Iraq is really"
    board.edit("aki", Replace(seen(board, first), "a rock"))
    assert not board.get(first).corrected


def test_a_gap_is_shown_at_once_and_can_be_filled_in():
    board = attended()
    gap = say(board, GAP_MARK, Label.CHECK)
    assert not board.get(gap).held
    board.edit("aki", Replace(seen(board, gap), "ここは大事です"))
    assert board.get(gap).corrected


def test_old_entries_let_go_of_the_engines_words():
    board = Board()
    for _ in range(1000):
        say(board, "語", words=(Heard("語", 0, 1, 0.9),))
    assert 0 < sum(bool(entry.words) for entry in board.entries()) <= 400
