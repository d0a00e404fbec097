from pathlib import Path

import pytest
from hypothesis import settings

from jimakubox.recogniser.registry import prepare_engine

pytest_plugins = ["tests.browser"]

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shipped_models_only(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JIMAKUBOX_TRAINED", str(tmp_path_factory.mktemp("trained")))
        yield


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("no corpus of real speech beside the checkout")
    return CORPUS


@pytest.fixture(scope="session")
def whisper_small():
    prepare_engine("whisper-small", "ja")
    return "whisper-small"


@pytest.fixture(scope="session")
def whisper_base():
    prepare_engine("whisper-base", "ja")
    return "whisper-base"
