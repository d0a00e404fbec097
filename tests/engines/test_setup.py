import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from jimakubox.access import passwords
from jimakubox.audio.wav import wav_of
from jimakubox.box.audition import Result, choose
from jimakubox.cli import main
from jimakubox.demo import demo_script
from jimakubox.errors import UserError
from jimakubox.recogniser.choice import chosen_engine, record_choice
from jimakubox.settings import Settings
from jimakubox.speech import SAMPLE_RATE
from jimakubox.state_lock import sole_use
from jimakubox.store.database import open_database
from jimakubox_models import published

# No test here may reach a maker's site, whatever it asks for.
pytestmark = pytest.mark.usefixtures("site")


def result(engine, errors, delay_s=2.0, load=0.6):
    errors = [errors] * 12 if isinstance(errors, int) else errors
    return Result(engine, tuple((count, 50) for count in errors), delay_s / 2, delay_s, load)


@pytest.mark.parametrize(
    ("small", "others", "chosen"),
    [
        (result("whisper-small", 6), [result("vosk", 9, 1.0, 0.1)], "whisper-small"),
        (result("whisper-small", 6), [result("reazonspeech", 3)], "reazonspeech"),
        (result("whisper-small", 6), [result("a", [5, 6] * 6)], "whisper-small"),
        (result("whisper-small", [40] + [4] * 11), [result("a", 4)], "whisper-small"),
        (result("whisper-small", 6), [result("a", 1, load=0.95)], "whisper-small"),
        (result("whisper-small", 6, load=0.9), [result("a", 12), result("b", 9)], "b"),
        (result("whisper-small", 6, delay_s=9), [result("a", 9, delay_s=7)], "a"),
        (result("whisper-small", 6, delay_s=9), [result("nonsense", 45)], "whisper-small"),
    ],
    ids=["default", "better", "barely", "lucky", "slow-rival", "slow", "all-slow", "useless"],
)
def test_the_default_is_kept_unless_there_is_good_reason(small, others, chosen):
    assert choose([small, *others])[0].engine == chosen


def test_nothing_is_chosen_on_a_transcript_of_something_else():
    with pytest.raises(UserError, match="match the recording"):
        choose([result("whisper-small", 45)])


@pytest.fixture
def setup(tmp_path, capsys):
    def setup(*options, status=0):
        assert main(["setup", "--state-dir", str(tmp_path), *map(str, options)]) == status
        return "".join(capsys.readouterr())

    return setup


def test_engines_that_crash_or_cannot_be_had_are_passed_over(
    setup, tmp_path, speech, whisper_base, tiny_transducer, monkeypatch
):
    monkeypatch.setattr(published, "models_dir", lambda: tmp_path / "models")
    damaged = shutil.copytree(published.model_folder(tiny_transducer, "ja"), tmp_path / "damaged")
    (damaged / published.REAZON_FILES["tokens"]).write_text("not a token list")
    (tmp_path / "own.wav").write_bytes(wav_of(speech[: 6 * SAMPLE_RATE]))
    (tmp_path / "own.txt").write_text("\n".join(demo_script("ja").split()[:2]), encoding="cp932")
    said = setup(
        *("--audio", tmp_path / "own.wav", "--transcript", tmp_path / "own.txt"),
        *("--engine", "vosk", "--engine", f"reazonspeech:{damaged}", "--engine", whisper_base),
    )
    assert "passed over. Cannot download vosk-model-small-ja-0.22.zip" in said
    assert "ended unexpectedly" in said
    assert "Chose whisper-base for ja" in said
    assert chosen_engine(Settings(), tmp_path, "ja")[0] == "whisper-base"
    assert chosen_engine(Settings(), tmp_path, "en")[0] == "whisper-small"
    assert "Keeping whisper-base" in setup("--keep")


def test_the_settings_outrank_the_audition_where_their_engine_has_the_language(tmp_path):
    record_choice(tmp_path, "en", "vosk")
    settings = Settings(engine="reazonspeech", threads=2)
    assert chosen_engine(settings, tmp_path, "ja") == ("reazonspeech", 2)
    assert chosen_engine(settings, tmp_path, "en") == ("vosk", 2)
    assert chosen_engine(replace(settings, engine="whisper-base"), tmp_path, "en")[0] != "vosk"


def test_mistakes_are_refused_before_any_work(setup, tmp_path):
    assert "go together" in setup("--audio", "talk.wav", status=1)
    assert "no engine 'wisper'" in setup("--engine", "wisper", status=1)
    with sole_use(tmp_path):
        assert "already running" in setup("--engine", "vosk", status=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_password_can_come_from_standard_input(setup, tmp_path, monkeypatch, encoding):
    def give(password, status):
        (tmp_path / "typed").write_text(f"{password}\r\n", encoding)
        with (tmp_path / "typed").open() as typed:
            monkeypatch.setattr("sys.stdin", typed)
            return setup("--password", status=status)

    assert "10 to" in give("short", 1)
    give("correct horse battery", 0)
    with closing(open_database(tmp_path)) as db:
        assert passwords.matches("correct horse battery", passwords.stored_hash(db))
