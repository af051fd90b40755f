import pytest
from hypothesis import settings

from benchmarks.harness import SHARED_DATA
from neuro.runs.scheduler import Scheduler
from neuro.runs.warm_up import compile_in_other_processes

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled_engine():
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
