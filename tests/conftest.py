import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

import soccer_model
from soccer_model.data import simulate
from soccer_model.inference import toolchain

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--simulations", type=int, default=120, help="for each calibration test")
    parser.addoption("--steps", type=int, default=30, help="of the random walk in a browser")
    parser.addoption("--walk-seed", type=int, default=0)


def pytest_collection_modifyitems(items):
    """The slow tests drive a browser, read the real data or simulate many datasets."""
    for item in items:
        if {"browser", "real_data", "simulations"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOCCER_MODEL_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def simulations(request):
    return request.config.getoption("--simulations")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home for datasets, with a space in its path."""
    folder = tmp_path / "my home"
    folder.mkdir()
    monkeypatch.setenv("SOCCER_MODEL_HOME", str(folder))
    return folder


@pytest.fixture
def eve_of_the_fixtures(monkeypatch):
    """The simulated fixtures are for the next day."""
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-03-01T12:00Z")


@pytest.fixture(scope="session")
def real_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("SOCCER_MODEL_TEST_DATA", default)).resolve()
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("SOCCER_MODEL_REQUIRE_DATA") else pytest.skip
        stop("no real data: set SOCCER_MODEL_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def stan():
    toolchain.prepare(print)


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """The simulated templates, by kind."""
    folder = tmp_path_factory.mktemp("simulated files")
    for kind in ("matches", "fixtures", "appearances"):
        simulate.template(kind).to_csv(folder / f"{kind}.csv", index=False)
    return {path.stem: path for path in folder.iterdir()}


@pytest.fixture(scope="session")
def simulated(files):
    """Every model, fitted once to the templates as the dataset `simulated`."""
    return soccer_model.fit(files.values(), "simulated")


@pytest.fixture
def home_with_simulated(simulated, tmp_path, monkeypatch):
    """A copy of that dataset that a test may change."""
    folder = shutil.copytree(os.environ["SOCCER_MODEL_HOME"], tmp_path / "copy")
    monkeypatch.setenv("SOCCER_MODEL_HOME", str(folder))
    return folder
