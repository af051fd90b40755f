import numpy as np
import pandas as pd
import pytest

from neuro.data.builtin import BUILT_INS
from neuro.data.choice import DataChoice
from neuro.data.encoder import fit_encoder
from neuro.data.problem import make_problem
from neuro.data.split import split_rows
from neuro.errors import UserError


def test_the_encoder_scales_fills_and_one_hot_encodes_by_the_training_rows():
    training = pd.DataFrame(
        {
            "size": [10, 20, np.nan, 30, 20, 20],
            "colour": ["red", "red", "blue", "blue", None, None],
            "same": [7.0] * 6,
            "price": [100, 200, 300, 200, 200, 200],
        }
    )
    encoder = fit_encoder(training, ["price"], classify=False)
    new = pd.DataFrame({"colour": ["blue", "green", None], "same": [7, 7, 7], "size": [np.nan, 40, 10]})
    assert encoder.input_labels == ["size", "colour = blue", "colour = red", "colour missing", "same"]
    assert encoder.encode_inputs(new)[:, :4].tolist() == [[0, 1, 0, 0], [2, 0, 0, 0], [-1, 0, 0, 1]]
    assert encoder.targets.encode(training)[:3, 0].tolist() == [0, 0.5, 1]
    assert encoder.targets.decode(np.array([[0.25]], np.float32)).tolist() == [[150]]


def test_large_values_are_scaled_before_they_are_rounded():
    table = pd.DataFrame({"time": 1.7e12 + np.arange(3.0), "y": [0, 1, 2]})
    assert fit_encoder(table, ["y"], classify=False).encode_inputs(table)[:, 0].tolist() == [-1, 0, 1]


def test_test_rows_never_reach_the_encoder():
    table = DataChoice("penguins").table(0)
    _, test = split_rows(len(table), 0.2, 0, pd.factorize(table["species"])[0])
    altered = table.copy()
    altered.loc[test, ["body_mass_g", "island"]] = [1e9, "Elsewhere"]
    original, changed = make_problem(table, seed=0), make_problem(altered, seed=0)
    assert changed.encoder == original.encoder
    assert np.array_equal(changed.training.inputs, original.training.inputs)
    assert not np.array_equal(changed.test.inputs, original.test.inputs)


def test_splits_are_stratified_and_keep_every_class_in_training():
    classes = np.repeat([0, 1, 2, 3], [100, 50, 2, 1])
    training, test = split_rows(len(classes), 0.2, 3, classes)
    assert sorted([*training, *test]) == list(range(len(classes)))
    assert np.bincount(classes[training]).tolist() == [80, 40, 2, 1]


@pytest.mark.parametrize(
    ("name", "rows", "inputs", "outputs"),
    [
        ("xor", 4, 2, 1),
        ("cancer", 683, 9, 1),
        ("penguins", 344, 10, 3),
        ("two-sines", 200, 1, 2),
        ("concrete", 1030, 8, 1),
    ],
)
def test_built_in_shapes(name, rows, inputs, outputs):
    problem = DataChoice(name).problem(0)
    assert sum(len(part.inputs) for part in (problem.training, problem.test) if part) == rows
    assert (problem.training.inputs.shape[1], problem.training.targets.shape[1]) == (inputs, outputs)


def test_xor_stays_zero_and_one():
    assert set(DataChoice("xor").problem(0).training.inputs.ravel()) == {0, 1}


@pytest.mark.parametrize("name", [name for name, built_in in BUILT_INS.items() if built_in.size])
def test_generated_sets_follow_size_and_noise(name):
    quiet, noisy = (DataChoice(name, size=500, noise=noise).table(0).select_dtypes("number") for noise in (0, 0.3))
    assert len(quiet) == 500
    assert (noisy - quiet).std().max() == pytest.approx(0.3, rel=0.15)


def test_the_built_in_cancer_table_is_the_papers(shared_data):
    published = pd.read_csv(shared_data / "paper" / "cancer.csv").dropna()
    assert (DataChoice("cancer").table(0).to_numpy() == published.to_numpy()).all()


@pytest.mark.parametrize(
    ("targets", "task", "message"),
    [
        (("specis",), None, "nearest name is 'species'"),
        (("species", "island"), None, "one column at a time"),
        (("species",), "regression", "holds text"),
        (("bill_length_mm",), "classification", "2 to 100 classes"),
    ],
)
def test_impossible_targets_are_refused(targets, task, message):
    with pytest.raises(UserError, match=message):
        DataChoice("penguins", targets, task).problem(0)
