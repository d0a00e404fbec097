from contextlib import closing

import pytest

from jimakubox.align.sounds import get_ear
from jimakubox.archive.index import sound_key
from jimakubox.archive.search import search
from jimakubox.archive.transcripts import correct
from jimakubox.board.entry import Kind
from jimakubox.course.library import load_terms
from jimakubox.errors import UserError
from jimakubox.speech import to_samples
from jimakubox.store.courses import create_course
from jimakubox.store.database import open_database
from jimakubox.store.lectures import delete_lecture
from tests.archive.stored import bytes_on_disk, store_lecture


@pytest.fixture
def db(tmp_path):
    with closing(open_database(tmp_path)) as db:
        yield db


def found(db, text, **options):
    return [(hit.text.strip(), hit.how) for hit in search(db, text, **options)]


def test_text_kana_and_a_misrecognition_are_all_found(db):
    store_lecture(db, "まず|固有値を|求め、|こゆうちが|出たら、|子有地を|-えー|比べます。")
    assert found(db, "固有値") == [
        ("固有値を", "text"),
        ("こゆうちが", "sound"),
        ("子有地を", "sound"),
    ]
    assert len(found(db, "こゆうち")) == len(found(db, "ｺﾕｳﾁ")) == 3
    last = search(db, "固有値")[-1]
    assert (last.start, last.after) == (to_samples(5), "比べます。")


def test_a_match_may_cross_phrases_and_dropped_fillers(db):
    store_lecture(db, "行列の|-えー|対角化を|します。")
    assert found(db, "行列の 対角化") == [("行列の対角化を", "text")]
    assert found(db, "角") == [("対角化を", "text")]
    assert found(db, "えー") == []


def test_a_close_sound_is_found(db):
    store_lecture(db, "これが|ハミルトリアンです。")
    store_lecture(db, " Find the| I can values| in the bedrock.", lang="en")
    assert found(db, "ハミルトニアン") == [("ハミルトリアンです。", "close")]
    assert found(db, "Eigenvalues") == [("I can values", "close")]
    assert found(db, "rock") == []


def test_a_sound_inside_another_word_is_not_a_match(db):
    store_lecture(db, "大学の|コンピューター")
    assert found(db, "意外") == found(db, "医学") == []


def test_newest_first_within_the_courses_asked_for(db):
    ours, theirs = (create_course(db, name, "ja", None).id for name in "ab")
    ids = [store_lecture(db, "行列と|その|行列", course) for course in (ours, theirs, ours)]
    assert [hit.lecture.id for hit in search(db, "行列", [ours], limit=3)] == [
        ids[2],
        ids[2],
        ids[0],
    ]
    assert search(db, "行列", []) == []


def test_a_later_correction_reaches_the_index_and_teaches_the_course(db):
    course = create_course(db, "a", "ja", None).id
    lecture = store_lecture(db, "退学化を|します。", course)
    assert found(db, "退学") == [("退学化を", "text")]
    with db:
        correct(db, lecture, 2, "対角化を", version=0)
    assert found(db, "対角") == [("対角化を", "text")]
    assert ("対角化を", "text") not in found(db, "退学")
    assert load_terms(db, course)[0].heard_as[0].startswith("退学")
    with pytest.raises(UserError, match="Someone else"):
        correct(db, lecture, 2, "別の文", version=0)


def test_terms_come_only_from_what_a_person_wrote_or_often_passed(db):
    course = create_course(db, "a", "ja", None).id
    store_lecture(db, "線形代数です。|" * 4 + "評算です。", course, checked=True)
    store_lecture(db, "戦型台数です。|" * 4 + "です。", course)
    store_lecture(db, "固有空間です。", course, checked=True, kind=Kind.TYPED)
    search(db, "です")
    spellings = {term.text for term in load_terms(db, course)}
    assert {"線形代数", "固有空間"} <= spellings and not {"戦型台数", "評算"} & spellings


def test_deleting_leaves_neither_text_nor_sound_on_the_disk(db, tmp_path):
    course = create_course(db, "a", "ja", None).id
    store_lecture(db, "残る|講義です。", course)
    lecture = store_lecture(db, "|".join(["極秘試験問題の|話です。"] * 300), course, checked=True)
    assert found(db, "極秘試験")
    traces = ["極秘".encode(), sound_key(get_ear("ja").ways_to_say("極秘試験")[0])]
    assert all(trace in bytes_on_disk(tmp_path) for trace in traces)
    delete_lecture(db, lecture)
    assert not any(trace in bytes_on_disk(tmp_path) for trace in traces)
    assert found(db, "極秘試験") == [] and found(db, "講義")


@pytest.mark.parametrize("text", ["", " 。%", "あ" * 101])
def test_a_query_that_is_no_query(db, text):
    with pytest.raises(UserError, match="Search for a word"):
        search(db, text)


def test_a_word_cut_between_phrases_is_marked_in_both_when_found_by_sound(db):
    store_lecture(db, "これが|コンピュ|ーターです。")
    assert found(db, "こんぴゅーたー") == [("コンピューターです。", "sound")]
