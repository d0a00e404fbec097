import gc
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from jimakubox.pipeline.recording import SimulatedClock
from jimakubox.recogniser.registry import prepare_engine
from tests.daemons import reserved_port
from tests.patience import be_patient
from tests.rooms import open_hall

pytest_plugins = ["tests.browser"]

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
MODEL_TEST_TIMEOUT_S = 900

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The first test to ask for a model also downloads and converts it."""
    for item in items:
        if {"whisper_small", "whisper_base"} & set(item.fixturenames):
            item.add_marker(pytest.mark.timeout(MODEL_TEST_TIMEOUT_S))


@pytest.fixture(autouse=True)
def patient_product(monkeypatch):
    be_patient(monkeypatch.setattr)


@pytest.fixture
def caplog(caplog):
    """asyncio and aiohttp log what earlier tests left unclosed whenever it is collected."""
    gc.collect()
    caplog.clear()
    return caplog


@pytest.fixture
def steady_cpu(monkeypatch):
    """Each step of a simulated live run costs the same, whatever this machine is doing."""
    readings = count()
    monkeypatch.setattr(
        SimulatedClock, "computing", lambda clock: next(readings) * 0.02 * clock.slowdown
    )


@pytest.fixture
def port():
    with reserved_port() as port:
        yield port


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path) as hall:
        yield hall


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
