import numpy as np
import pandas as pd
import pytest

from neuro.data.builtin import BUILT_INS
from neuro.data.choice import DataChoice
from neuro.data.data_checks import leaking_inputs, suspected_gap_codes
from neuro.data.encoder import fit_encoder
from neuro.data.problem import make_problem
from neuro.data.split import split_rows
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.experiments.plan import Contestant, make_plan
from neuro.experiments.presets import preset_plan
from neuro.views.text.preview import doubts, preview
from tests.builders import uploaded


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
    table = DataChoice("penguins").table().frame
    _, test = split_rows(len(table), 0.2, 0, pd.factorize(table["species"])[0])
    table.insert(0, "same", 1.0)
    altered = table.copy()
    altered.loc[test, ["body_mass_g", "island", "same"]] = [1e9, "Elsewhere", 2.0]
    original, changed = make_problem(Table(table), seed=0), make_problem(Table(altered), seed=0)
    assert (changed.encoder.inputs, changed.encoder.targets) == (original.encoder.inputs, original.encoder.targets)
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
        ("concrete", 1005, 8, 1),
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
    quiet, noisy = (DataChoice(name, size=500, noise=noise).table().frame.select_dtypes("number") for noise in (0, 0.3))
    assert len(quiet) == 500
    assert (noisy - quiet).std().max() == pytest.approx(0.3, rel=0.15)


def test_the_built_in_cancer_table_is_the_papers(shared_data):
    published = pd.read_csv(shared_data / "paper" / "cancer.csv").dropna()
    assert (DataChoice("cancer").table().frame.to_numpy() == published.to_numpy()).all()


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


def test_rare_and_unseen_levels_share_one_input():
    training = pd.DataFrame({"town": ["Oslo"] * 5 + ["Bern"] * 3 + ["Graz", "Linz"], "y": range(10)})
    encoder = fit_encoder(training, ["y"], classify=False)
    new = pd.DataFrame({"town": ["OSLO ", "Graz", "Rome"]})
    assert encoder.input_labels == ["town = Oslo", "town = Bern", "town: any other"]
    assert encoder.encode_inputs(new).tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 1]]


def test_dates_become_numbers_and_a_gap_the_median():
    days = pd.to_datetime(["2020-01-01", "2020-01-02", None, "2020-01-05"])
    table = pd.DataFrame({"day": days, "y": range(4)})
    assert fit_encoder(table, ["y"], classify=False).encode_inputs(table)[:, 0].tolist() == [-1, -0.5, -0.5, 1]


def test_an_ordered_split_tests_on_the_last_rows_that_have_a_target():
    frame = pd.DataFrame({"x": np.arange(22) / 2, "y": [*np.arange(20.0), None, None]})
    problem = uploaded(frame, split="ordered", test_share=0.25).problem(0)
    assert problem.split.test.tolist() == [15, 16, 17, 18, 19]
    assert problem.encoder.targets.columns[0].high == 14
    assert problem.notes == ("Rows set aside because they have no target: 2.",)


def test_an_ordered_split_refuses_a_class_that_it_would_never_train_on():
    frame = pd.DataFrame({"x": np.arange(20) / 2, "y": ["a", "b"] * 9 + ["c", "c"]})
    with pytest.raises(UserError, match="Class 'c' has test rows but no training rows"):
        uploaded(frame, split="ordered").problem(0)
    assert uploaded(frame).problem(0).encoder.targets.classes == ("a", "b", "c")


def test_ids_text_and_constants_are_left_out_unless_asked_for():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "Sample": range(1, 61),
            "patient_id": random.permutation(60) + 500,
            "dose": random.random(60),
            "site": "Oslo",
            "response": random.random(60),
            "remark": [f"seen on ward {ward}" for ward in range(60)],
        }
    )
    problem = uploaded(frame).problem(0)
    assert (problem.encoder.input_labels, problem.encoder.targets.labels) == (["dose"], ["response"])
    assert [name for name in frame if not any(repr(name) in note for note in problem.notes)] == ["dose", "response"]
    assert uploaded(frame, inputs=("sample", "dose")).problem(0).encoder.input_labels == ["Sample", "dose"]


def test_a_counter_stays_when_it_is_the_only_input():
    frame = pd.DataFrame({"index": range(30), "sales": np.sin(range(30))})
    assert uploaded(frame).problem(0).encoder.input_labels == ["index"]


@pytest.mark.parametrize("classify", [False, True])
def test_an_input_that_gives_the_target_away_is_found(classify):
    random = np.random.default_rng(1)
    honest = random.normal(size=300)
    value = honest + random.normal(size=300)
    target = np.where(value > 0, "yes", "no") if classify else value
    frame = pd.DataFrame(
        {"honest": honest, "copy": np.exp(value), "group": random.choice(["a", "b"], 300), "y": target}
    )
    assert list(leaking_inputs(uploaded(frame).problem(0))) == ["copy"]


def test_codes_for_gaps_are_suspected_but_ordinary_negative_numbers_are_not():
    values = np.arange(40.0)
    frame = pd.DataFrame({"coded": np.where(values % 9, values, -200), "plain": values % 7 - 1})
    assert suspected_gap_codes(Table(frame)) == {"coded": "-200"}


def test_a_target_with_one_value_is_refused_to_users_but_not_to_estimators():
    frame = pd.DataFrame({"x": np.arange(20) / 2, "sick": 1.0})
    data = uploaded(frame, targets=("sick",))
    with pytest.raises(UserError, match="'sick' has only one value"):
        data.problem(0)
    with pytest.raises(UserError, match="'sick' has only one value"):
        make_plan(data, [Contestant.of("neat")])
    assert not make_problem(Table(frame), seed=0, test_share=0).training.targets.any()


@pytest.mark.parametrize(("values", "is_offered"), [([1, 2, 3], True), ([1, 2.5, 3], False), (range(15), False)])
def test_a_few_whole_numbers_are_offered_as_classes(values, is_offered):
    frame = pd.DataFrame({"x": np.sin(np.arange(30)), "y": np.resize(values, 30)})
    assert any("--task classification" in doubt for doubt in doubts(preview(uploaded(frame)))) == is_offered


def test_the_papers_experiments_take_their_table_as_it_is():
    plan, _ = preset_plan("table2-cancer", DataChoice("cancer"), quick=True)
    assert plan.data.as_is
