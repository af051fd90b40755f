from dataclasses import replace

import pandas as pd
import pytest

from neuro.data.choice import DataChoice
from neuro.server.earlier import EarlierRun
from neuro.server.live import LiveRun
from tests.builders import finished_run, make_run, reopened, uploaded

FRAME = pd.DataFrame({"a": range(40), "b": [x % 7 for x in range(40)], "c": [x * x % 31 for x in range(40)]})
MINE = uploaded(FRAME, targets=("c",))
MOONS = DataChoice("moons")


def as_earlier(run):
    return EarlierRun(LiveRun(run, lambda live: None))


@pytest.mark.parametrize(
    ("data", "other", "is_same"),
    [
        (MOONS, MOONS, True),
        (MOONS, replace(MOONS, noise=MOONS.built_in.noise, size=MOONS.built_in.size), True),
        (MOONS, DataChoice("circles"), False),
        (MOONS, replace(MOONS, noise=0.33), False),
        (MOONS, replace(MOONS, test_share=0.5), False),
        (MINE, replace(MINE, ignored=("a",)), True),
        (MINE, replace(MINE, targets=("b",)), False),
        (MINE, replace(MINE, split="ordered"), False),
        (MINE, uploaded(FRAME * 2, targets=("c",)), False),
    ],
)
def test_runs_compare_if_their_data_targets_and_split_rules_are_the_same(data, other, is_same):
    assert as_earlier(make_run(data)).has_task_of(make_run(other, "neat", seed=1)) == is_same


def test_a_stored_run_has_the_task_of_its_upload():
    run = finished_run(MINE, generations=2)
    assert as_earlier(reopened(run).run()).has_task_of(run)
