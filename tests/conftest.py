import sys

import pytest
from hypothesis import settings

from benchmarks.harness import SHARED_DATA
from neuro.cli import main
from neuro.runs.warm_up import compile_in_other_processes
from neuro.server.autosave import Autosaver
from neuro.server.scheduler import Scheduler
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage.database import Visitor
from neuro.storage.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_sessionstart():
    """The first process compiles, and its workers then find the cache full."""
    compile_in_other_processes()


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("The papers' tables are not beside the checkout. Set NEURO_SHARED_DATA to their folder.")
    return SHARED_DATA


@pytest.fixture
def scheduler():
    scheduler = Scheduler()
    yield scheduler
    scheduler.close()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real folder of stored runs."""
    monkeypatch.setenv("NEURO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def autosaver(home):
    autosaver = Autosaver(Store(home))
    yield autosaver
    autosaver.close()


@pytest.fixture
def session(scheduler, autosaver):
    return Session(scheduler, UserStore(autosaver, Visitor("me")))


@pytest.fixture
def neuro(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["neuro", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return call
