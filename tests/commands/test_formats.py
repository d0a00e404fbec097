import io

from jimakubox.speech import Label, Phrase, to_samples
from jimakubox.transcript_formats import write


def phrase(text, start, end, label=Label.VALID, continues=False):
    return Phrase(text, label, to_samples(start), to_samples(end), continues=continues)


def written(phrases, form):
    out = io.StringIO()
    write(phrases, form, out)
    return out.getvalue()


LECTURE = [
    phrase("えー", 0, 0.4, Label.INVALID),
    phrase("表ソ𠮷é", 0.5, 1.5),
    phrase("ではありません。", 1.5, 2.25, continues=True),
    phrase("次です。", 3661, 3661.2, Label.CHECK),
]


def test_text_is_a_sentence_a_line_without_what_was_dropped():
    assert written(LECTURE, "txt") == "表ソ𠮷éではありません。\n次です。\n"


def test_jsonl_has_every_phrase():
    lines = written(LECTURE, "jsonl").splitlines()
    assert len(lines) == 4
    assert lines[0] == '{"text": "えー", "label": "invalid", "start": 0.0, "end": 0.4}'


def test_srt_cues_stay_long_enough_to_read():
    assert written(LECTURE, "srt") == (
        "1\n00:00:00,500 --> 00:00:02,250\n表ソ𠮷éではありません。\n\n"
        "2\n01:01:01,000 --> 01:01:01,800\n次です。\n\n"
    )


def test_markup_in_a_caption_stays_text():
    phrases = [phrase("a<b>&\n\n-->", 0, 1)]
    assert written(phrases, "vtt").endswith("\na&lt;b&gt;&amp; --&gt;\n\n")
    assert written(phrases, "srt").endswith("\na＜b＞& --＞\n\n")


def test_a_long_sentence_becomes_several_cues():
    phrases = [phrase("固有値と", second, second + 1) for second in range(21)]
    assert written(phrases, "vtt").count("-->") == 3


def test_text_typed_ahead_of_the_recogniser_leaves_the_cues_readable_and_in_order():
    phrases = [
        phrase("体操です。", 0, 2),
        phrase("［笑い］", 9, 9),
        phrase("次の話です。", 3, 5),
        phrase("板書を見て。", 9, 9),
        phrase("本田さん。", 6, 7),
        phrase("ここからは手で打った長い文です。", 20, 20),
    ]
    assert written(phrases, "vtt").split("\n\n")[1:-1] == [
        "00:00:00.000 --> 00:00:02.000\n体操です。",
        "00:00:03.000 --> 00:00:09.000\n［笑い］次の話です。",
        "00:00:09.000 --> 00:00:10.375\n板書を見て。本田さん。",
        "00:00:20.000 --> 00:00:22.000\nここからは手で打った長い文です。",
    ]
