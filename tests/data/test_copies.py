import numpy as np
import pandas as pd
import pytest

from neuro.data.choice import DataChoice
from neuro.data.copies import find_copies
from neuro.experiments.plan import Contestant, make_plan
from tests.builders import uploaded


def measurements(n_rows=40, seed=0):
    values = np.random.default_rng(seed).uniform(-1, 1, (n_rows, 4)).round(3)
    return pd.DataFrame(values, columns=["a", "b", "c", "y"])


def repeated(frame, times):
    return frame.loc[frame.index.repeat(times)].reset_index(drop=True)


def assert_same_examples(problem, other):
    assert problem.encoder == other.encoder
    for examples, expected in ((problem.training, other.training), (problem.test, other.test)):
        assert np.array_equal(examples.inputs, expected.inputs)
        assert np.array_equal(examples.targets, expected.targets)


@pytest.mark.parametrize("split", ["shuffled", "ordered"])
@pytest.mark.parametrize("times", [5, [3] * 8 + [1] * 32, [2] + [1] * 39])
def test_copies_give_the_problem_of_the_table_without_them(split, times):
    copied = repeated(measurements(), times)
    copied.insert(0, "id", range(1, len(copied) + 1))
    problem = uploaded(copied, split=split).problem(3)
    assert_same_examples(problem, uploaded(measurements(), split=split).problem(3))
    assert problem.notes[-1].endswith(f"so that each counts once: {len(copied) - 40}.")


@pytest.mark.parametrize("split", ["shuffled", "ordered"])
def test_folds_count_copies_once(split):
    plans = [
        make_plan(uploaded(frame, split=split), [Contestant.of("neat")], folds=3)
        for frame in (repeated(measurements(), 4), measurements())
    ]
    for number in range(4):
        assert_same_examples(*(plan.problem(table, number) for plan, table in plans))


def test_an_oversampled_class_with_gaps_counts_once():
    once = measurements(100).assign(y=["rare"] * 10 + ["common"] * 90)
    once.loc[::7, "b"] = np.nan
    oversampled = pd.concat([once, once[:10].sample(80, replace=True, random_state=0)])
    assert_same_examples(uploaded(oversampled).problem(0), uploaded(once).problem(0))


def test_as_is_counts_every_copy():
    problem = uploaded(repeated(measurements(), 5), as_is=True).problem(0)
    assert (len(problem.split.training), len(problem.split.test), problem.notes) == (160, 40, ())


def chance_tables(random, n_rows):
    small = pd.DataFrame(random.integers(0, 6, (n_rows, 3)), columns=["a", "b", "c"])
    noise = random.normal(size=n_rows)
    yield small.assign(y=random.integers(0, 2, n_rows))
    yield small.assign(y=small.sum(axis=1) + (noise / 2).round())
    yield small.assign(y=small.a * 1.37 + np.sqrt(small.b + small.c))
    yield small[["a"]].assign(y=small.a**2)
    yield small[["a", "b"]].assign(y=(10 * small.a + noise).round(1))
    yield (small % 2).assign(y=small.sum(axis=1) % 2)
    yield pd.get_dummies(small.astype(str), dtype=float).assign(y=small.sum(axis=1) // 8)
    yield (small[["a"]].to_numpy() + (small / 3).round()).assign(y=(small.a + noise > 3) * 1)
    yield pd.DataFrame({"x": noise.round(1), "y": (noise + random.normal(0, 0.2, n_rows)).round(1)})


@pytest.mark.parametrize("n_rows", [30, 200, 5000])
@pytest.mark.parametrize("seed", range(5))
def test_rows_that_repeat_by_chance_are_no_copies(n_rows, seed):
    tables = chance_tables(np.random.default_rng(seed), n_rows)
    # In a short table, one unlikely repeat cannot be told from a copy.
    assert sum(find_copies(table, ["y"]).sum() for table in tables) <= (1 if n_rows < 100 else 0)


def test_a_few_rows_copied_many_times_show_among_rounded_values():
    iris = DataChoice("iris").table().frame.drop_duplicates().reset_index(drop=True)
    assert find_copies(repeated(iris, [10] * 8 + [1] * (len(iris) - 8)), [iris.columns[-1]]).sum() == 72


def test_a_table_of_small_numbers_that_was_pasted_twice_keeps_its_own_repeats():
    once = next(chance_tables(np.random.default_rng(0), 500))
    assert find_copies(pd.concat([once, once]), ["y"]).tolist() == [False] * 500 + [True] * 500


def test_a_measurement_shows_copies_among_a_few_categories():
    random = np.random.default_rng(0)
    once = pd.DataFrame({"site": random.choice(["a", "b", "c"], 100), "y": random.normal(size=100)})
    assert find_copies(repeated(once, 2), ["y"]).sum() == 100


@pytest.mark.parametrize("name", ["cancer", "iris"])
def test_built_in_tables_keep_their_repeats(name):
    assert_same_examples(DataChoice(name).problem(0), DataChoice(name, as_is=True).problem(0))
