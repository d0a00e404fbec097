import io
import random
import zipfile

import pytest

from jimakubox.errors import UserError
from jimakubox.recogniser.registry import open_engine, prepare_engine
from jimakubox_models.published import VOSK_FILES, model_folder

MODEL = "vosk-model-small-ja-0.22"
ZIP = f"{MODEL}.zip"


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch, site):
    monkeypatch.setenv("JIMAKUBOX_MODELS", str(tmp_path / "models"))
    site.files[ZIP] = zipped(1)
    return tmp_path / "models"


def weights(seed):
    return random.Random(seed).randbytes(100_000)


def zipped(seed, names=VOSK_FILES):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in names:
            archive.writestr(f"{MODEL}/{name}", weights(seed))
    return packed.getvalue()


def installed():
    return (model_folder("vosk", "ja") / VOSK_FILES[0]).read_bytes()


def break_off(site):
    site.break_after = 200_000
    with pytest.raises(UserError, match=r"Cannot download .*broke off.*try again"):
        prepare_engine("vosk", "ja")
    with pytest.raises(UserError, match="not set up"):
        open_engine("vosk", "ja")


def test_a_broken_download_resumes_and_is_then_never_fetched_again(site, models):
    break_off(site)
    prepare_engine("vosk", "ja")
    prepare_engine("vosk", "ja")
    assert installed() == weights(1)
    assert site.sent == len(site.files[ZIP]) + 1
    assert {path.name for path in models.iterdir()} == {MODEL, f"{MODEL}.lock"}


def test_it_starts_again_if_the_file_has_changed(site):
    break_off(site)
    site.files[ZIP] = zipped(2)
    prepare_engine("vosk", "ja")
    assert installed() == weights(2)


def test_it_starts_again_if_the_site_takes_no_ranges(site):
    break_off(site)
    site.takes_ranges = False
    prepare_engine("vosk", "ja")
    assert installed() == weights(1)


@pytest.mark.parametrize(
    ("body", "content_type", "cause"),
    [
        (None, "", "Not Found"),
        (b"<html>Sign in</html>", "text/html", "sign-in"),
        (zipped(1).replace(weights(1)[:9], bytes(9)), "application/zip", "is damaged"),
        (zipped(1, ["README"]), "application/zip", "has no am/final.mdl"),
    ],
    ids=["missing", "portal", "corrupt", "other"],
)
def test_a_bad_download_installs_nothing_and_does_not_block_a_good_one(
    site, body, content_type, cause
):
    site.files[ZIP], site.content_type = body, content_type
    with pytest.raises(UserError, match=cause):
        prepare_engine("vosk", "ja")
    site.files[ZIP], site.content_type = zipped(1), "application/zip"
    prepare_engine("vosk", "ja")
    assert installed() == weights(1)


@pytest.mark.parametrize("unpacked", [False, True])
def test_a_folder_takes_the_place_of_the_network(site, tmp_path, unpacked):
    stick = tmp_path / "stick"
    stick.mkdir()
    with pytest.raises(UserError, match=f"has no {ZIP}"):
        prepare_engine("vosk", "ja", stick)
    if unpacked:
        zipfile.ZipFile(io.BytesIO(zipped(3))).extractall(stick)
    else:
        (stick / ZIP).write_bytes(zipped(3))
    prepare_engine("vosk", "ja", stick)
    assert (installed(), site.sent) == (weights(3), 0)
    assert any(stick.iterdir())


def test_a_downloaded_transducer_runs(site, tiny_transducer, speech):
    site.files = {p.name: p.read_bytes() for p in model_folder(tiny_transducer, "ja").iterdir()}
    prepare_engine("reazonspeech", "ja")
    engine = open_engine("reazonspeech", "ja")
    assert any(update.words for update in engine.hear(speech[:64_000], spare=True))
