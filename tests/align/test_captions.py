import pytest

from jimakubox.align.captions import Cue, parse_captions, read_captions
from jimakubox.errors import UserError
from jimakubox.speech import to_samples

SRT = """1
00:00:03,000 --> 00:00:06,500
今日は<i>固有値</i>と
固有ベクトルです。

2
00:00:07,000 --> 00:00:09,000
42
"""
CUES = [
    Cue("今日は固有値と\n固有ベクトルです。", (to_samples(3), to_samples(6.5))),
    Cue("42", (to_samples(7), to_samples(9))),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "text",
    [SRT, SRT.replace("\n", "\r\n"), SRT.replace("\n\n", "\n"), SRT.replace("ベクトル", "ﾍﾞｸﾄﾙ")],
    ids=["clean", "crlf", "no-blank-lines", "half-width"],
)
def test_srt_as_people_save_it(tmp_path, text, encoding):
    path = tmp_path / "captions.srt"
    path.write_bytes(text.encode(encoding))
    assert read_captions(path) == CUES


def test_vtt_loses_its_notes_names_and_markup():
    text = (
        "WEBVTT\n\nNOTE by hand\n\nfirst\n00:03.000 --> 00:06.500 align:start\n"
        "<v Ann>x &lt; 3 &amp; <ruby>値<rt>ち</rt></ruby>\n\nNOTE unsure\nof this\n\n"
        "second\n01:00:07.000 --> 01:00:09.000\nif a < b and c > d\n"
    )
    cues = parse_captions("a.vtt", text)
    assert [cue.text for cue in cues] == ["x < 3 & 値", "if a < b and c > d"]
    assert cues[1].span == (to_samples(3607), to_samples(3609))


def test_roll_up_captions_are_read_once():
    screens = ["one", "one\ntwo", "two\nthree", "three\nfour"]
    text = "\n\n".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{s}" for n, s in enumerate(screens))
    assert [cue.text for cue in parse_captions("a.vtt", text)] == ["one", "two", "three", "four"]


def test_a_typists_log_loses_its_clock_times_and_speakers():
    cues = parse_captions("log.txt", "[10:31:05] 先生／始めます。\n\n10:30に集合です。")
    assert cues == [Cue("始めます。"), Cue("10:30に集合です。")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no captions"),
        (b"WEBVTT\n", "holds no captions"),
        (SRT.replace("00:00:09,000", "soon").encode(), "line 7"),
        (b"OggS\0\2\0\0\xff\xfe", "not text"),
    ],
)
def test_bad_files_are_named(tmp_path, data, message):
    (path := tmp_path / "bad.srt").write_bytes(data)
    with pytest.raises(UserError, match=message):
        read_captions(path)


@pytest.mark.parametrize(
    "marked",
    [
        "<I>固有値</I>",
        '<FONT COLOR="#ffff00">固有値</FONT>',
        "{i}固有値{/i}",
        "<v\t先生><ruby>固有値<rt.small>こゆうち</rt></ruby>",
    ],
)
def test_markup_is_dropped_however_it_is_written(marked):
    assert parse_captions("a.srt", SRT.replace("<i>固有値</i>", marked)) == CUES
