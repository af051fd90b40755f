import shlex

import numpy as np
import pandas as pd
import pytest

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.experiments.plan import Contestant, make_plan
from neuro.export.command import repeating_command
from neuro.runs.recipe import Recipe
from neuro.server.links import link_of, recipe_of
from neuro.views.text.preview import doubts, preview
from tests.builders import uploaded


def visits(n_subjects=20, name="mouse"):
    random = np.random.default_rng(0)
    subjects = np.repeat(np.arange(n_subjects), random.integers(3, 9, n_subjects))
    columns = {name: subjects + 1, "diet": subjects % 3, "dose": random.random(len(subjects))}
    return pd.DataFrame(columns | {"y": random.normal(size=len(subjects))})


def plan_of(data, folds):
    return make_plan(data, [Contestant.of("neat")], folds=folds)


@pytest.mark.parametrize("split", ["shuffled", "ordered"])
@pytest.mark.parametrize("folds", [1, 4])
def test_no_group_is_on_both_sides(split, folds):
    frame = visits().sample(frac=1, random_state=0).reset_index(drop=True)
    frame.loc[::15, "mouse"] = np.nan
    plan, table = plan_of(uploaded(frame, group="Mouse", split=split), folds)
    problems = [plan.problem(table, number) for number in range(4)]
    for problem in problems:
        training, test = (set(frame.mouse.fillna(0)[rows]) for rows in problem.split)
        assert test
        assert not training & test
        assert problem.encoder.input_labels == ["diet", "dose"]
        if folds == 1:
            assert len(problem.split.test) / len(frame) == pytest.approx(0.2, abs=0.05)
    if (split, folds) == ("shuffled", 4):
        assert sorted(np.concatenate([problem.split.test for problem in problems])) == list(range(len(frame)))


def test_an_ordered_split_tests_the_last_groups():
    split = uploaded(visits(), group="mouse", split="ordered").problem(0).split
    assert split.training.max() < split.test.min()


@pytest.mark.parametrize("folds", [1, 5])
def test_every_split_has_every_class(folds):
    frame = visits(25).assign(y=lambda frame: np.where(frame.mouse <= 5, "ill", "well"))
    plan, table = plan_of(uploaded(frame, group="mouse"), folds)
    for number in range(10):
        assert all(frame.y[rows].nunique() == 2 for rows in plan.problem(table, number).split)


def test_the_group_is_not_the_default_target_and_may_be_a_column_that_the_reader_left_out():
    frame = visits(30, "patient_id")[["diet", "dose", "y", "patient_id"]]
    assert "patient_id" in uploaded(frame).table().left_out
    for name in ("patient_id", "mouse"):
        encoder = uploaded(frame.rename(columns={"patient_id": name}), group=name).problem(0).encoder
        assert (encoder.input_labels, encoder.target_names) == (["diet", "dose"], ["y"])


@pytest.mark.parametrize(
    ("frame", "choices", "folds", "message"),
    [
        (visits(1), {}, 1, "at least 2 groups, but 'mouse' has 1"),
        (visits(4), {}, 5, "at least 5 groups, but 'mouse' has 4"),
        (visits(5), {"split": "ordered"}, 5, "at least 6 groups"),
        (visits(3).assign(y=lambda frame: frame.mouse), {"task": "classification"}, 1, "too few groups"),
        (visits(), {"targets": ("mouse",)}, 1, "cannot also be a target"),
        (visits(name="mice"), {}, 1, "mouse"),
    ],
)
def test_impossible_groups_are_refused(frame, choices, folds, message):
    with pytest.raises(UserError, match=message):
        plan_of(uploaded(frame, group="mouse", **choices), folds)


@pytest.mark.parametrize("frame", [visits(), visits().sample(frac=1, random_state=0), visits(6, "Subject")])
def test_a_column_of_ids_is_offered_until_it_is_taken(frame):
    name = frame.columns[0]
    assert any(f"--group {name}" in doubt for doubt in doubts(preview(uploaded(frame))))
    assert preview(uploaded(frame, group=name)).likely_group is None


@pytest.mark.parametrize("name", ["cancer", "penguins", "diabetes", "concrete"])
def test_ordinary_columns_are_not_offered(name):
    assert preview(DataChoice(name)).likely_group is None


def test_links_and_commands_carry_the_group_and_as_is():
    recipe = Recipe.create(DataChoice("diabetes", group="age", as_is=True), "neat")
    opened, complaints = recipe_of(link_of(recipe), Recipe.create(DataChoice("xor"), "neat"), {})
    assert (opened.data, complaints) == (recipe.data, [])
    assert shlex.split(repeating_command(recipe, 5))[3:7] == ["--group", "age", "--as-is", "--algorithm"]
