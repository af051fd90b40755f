"""A model reads new rows exactly as it read its training rows, through every way in."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro import NeuroRegressor
from neuro.data.choice import DataChoice, Upload
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.export.spreadsheet import to_csv
from neuro.runs.model import Model
from tests.builders import finished_run, make_network, reopened
from tests.export.test_exports import by_onnx, by_python

N_ROWS = 40


def messy_rows():
    """Text whose single rows are ambiguous or misleading, beside the values that it stands for."""
    random = np.random.default_rng(0)
    area, mass, share = (
        random.integers(2, 60, N_ROWS) * 250,
        random.integers(1, 40, N_ROWS) / 8,
        random.integers(0, 99, N_ROWS),
    )
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, N_ROWS), "D")
    columns = {
        "area": [f"{number:,}".replace(",", ".") for number in area],
        "mass": [f"{number:g} kg".replace(".", ",") for number in mass],
        "share": [f"{number}%" for number in share],
        "day": days.strftime("%m/%d/%Y"),
        "time": [f"{row % 24:02}.{row % 2 * 30:02}.00" for row in range(N_ROWS)],
        "town": random.choice(["Boston", "None", "São Paulo"], N_ROWS),
        "zone": random.choice(["01", "02", "3a"], N_ROWS),
        "heated": random.choice(["True", "False"], N_ROWS),
        "y": random.permutation(N_ROWS).astype(str),
    }
    frame = pd.DataFrame(columns)
    frame.loc[3, ["mass", "town"]] = "absent", "Oslo"
    frame.loc[4, ["area", "mass", "day", "zone"]] = "", "2000 g", "?", ""
    frame.loc[5, ["area", "town"]] = "<500", "BOSTON"
    return frame


ROWS = messy_rows()


def as_file(frame, separator=";"):
    return frame.to_csv(index=False, sep=separator).encode()


def model_of(content, **read_options):
    """A saved and reopened model in which every input has a weight."""
    run = finished_run(
        DataChoice("train.csv", upload=Upload.of(content), read_options=ReadOptions(**read_options)), "memetic", 1
    )
    model = reopened(run, with_data=False).model
    n_inputs = len(model.encoder.input_labels)
    weights = {slot: 0.05 * slot for slot in range(1, n_inputs + 1)}
    return replace(model, network=make_network({n_inputs + 1: ("identity", weights)}, n_inputs)), run.problem.table


@cache
def messy_model():
    return model_of(as_file(ROWS))


def predicted(model, content, **read_options):
    return model.predict(model.read(content, "new.csv", ReadOptions(**read_options)).inputs)


@settings(max_examples=40)
@given(st.lists(st.integers(0, N_ROWS - 1) | st.integers(3, 5), min_size=1, max_size=4), st.sampled_from(";,\t"))
def test_any_rows_predict_the_same_alone_as_in_the_whole_file(rows, separator):
    model, table = messy_model()
    assert len(model.formats) == 8
    expected, some = model.predict(table.frame)[rows], ROWS.iloc[rows].drop(columns="y")
    read = model.read(as_file(some, separator), "new.csv", ReadOptions()).inputs
    assert np.array_equal(model.predict(read), expected)
    assert np.array_equal(model.predict(model.read_frame(some).inputs), expected)
    assert by_python(model, some) == pytest.approx(expected, abs=1e-3)
    assert by_onnx(model, read.assign(**some[["town", "zone", "heated"]].reset_index(drop=True))) == pytest.approx(
        expected, abs=1e-3
    )


def test_an_estimator_predicts_each_row_alone_as_among_the_others():
    X = ROWS.drop(columns="y")
    estimator = NeuroRegressor("ha-neat", generations=5, random_state=0).fit(X, np.arange(N_ROWS))
    assert len(Model(estimator.network_, estimator.encoder_).used_inputs) > 5
    assert [estimator.predict(X.iloc[[row]])[0] for row in range(N_ROWS)] == estimator.predict(X).tolist()


@pytest.mark.parametrize(
    ("column", "trained", "given"),
    [
        ("town", "Boston", " boston "),
        ("town", "São Paulo", "SÃO  PAULO"),
        ("town", "None", ""),
        ("zone", "01", "1"),
        ("zone", "02", "2.0"),
        ("heated", "True", "1"),
        ("heated", "False", "0"),
        ("heated", "False", "FALSCH"),
        ("mass", "2 kg", "2000 g"),
        ("mass", "2,5 kg", "2.5"),
        ("day", "03/25/2024", "25/03/2024"),
        ("day", "03/25/2024", "2024-03-25"),
    ],
)
def test_another_spelling_predicts_the_same(column, trained, given):
    model, _ = messy_model()
    row = ROWS.iloc[[0]].assign(**{column: given})
    expected = predicted(model, as_file(row.assign(**{column: trained})))
    assert by_python(model, row) == pytest.approx(expected, abs=1e-3)
    if column == "mass" and "." in given:
        row = row.assign(area=row["area"].str.replace(".", ""))
    assert predicted(model, as_file(row)) == pytest.approx(expected)
    if model.formats[column].kind == "category":
        read = model.read_frame(row).inputs
        assert by_onnx(model, read.assign(**{column: given})) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("column", "given", "message"),
    [
        ("heated", "Flase", "not a label that the network knows"),
        ("mass", "2 cups", "cannot be converted to the column's unit, kg"),
        ("mass", "heavy", "is no number"),
        ("share", "0.25", "could be 0.25% or 25%"),
        ("day", "45321", "cannot be read as a month-first date"),
    ],
)
def test_what_cannot_be_read_as_in_training_is_refused(column, given, message):
    model, _ = messy_model()
    row = ROWS.iloc[[0]].assign(**{column: given})
    with pytest.raises(UserError, match=f"new.csv: In column '{column}', '{given}' in line 2 .*{message}"):
        predicted(model, as_file(row))
    for predict in (model.read_frame, lambda frame: by_python(model, frame)):
        with pytest.raises(ValueError, match=message):
            predict(row)


def test_a_file_that_shows_another_decimal_mark_is_read_by_it():
    model, _ = model_of(b"a;b;y\n" + b"".join(b"%d,5;%d,25;%d\n" % (row, row % 7, row * 3 % 11) for row in range(20)))
    assert model.read(b"a,b\n1.234,2.5\n", "new.csv", ReadOptions()).inputs.to_numpy().tolist() == [[1.234, 2.5]]
    assert model.read(b"a\tb\n1.234\t2\n", "new.csv", ReadOptions()).inputs.to_numpy().tolist() == [[1234, 2]]


def test_what_training_never_saw_is_counted():
    model, _ = messy_model()
    rows = ROWS.iloc[:3].assign(town=["Boston", "Lima", "Quito"], mass=["", "900 kg", "1 kg"])
    assert model.unfamiliar(model.read(as_file(rows), "new.csv", ReadOptions()).inputs).sentences == [
        "Gaps that were filled in: 1 in 'mass'.",
        "Labels that training never saw: 2 in 'town'.",
        "Values far outside the training range: 1 in 'mass'.",
    ]


def test_predictions_come_in_pieces_beside_the_columns_as_they_were_given(monkeypatch):
    monkeypatch.setattr("neuro.runs.model._PIECE_CELLS", 100)
    model, table = messy_model()
    pieces = list(model.predictions(model.read(as_file(ROWS), "new.csv", ReadOptions()), with_given=True))
    written = pd.read_csv(io.BytesIO(to_csv(pieces)), dtype=str, keep_default_na=False)
    assert len(pieces) == 4
    assert written["y"].astype(float).tolist() == model.predict(table.frame)[:, 0].tolist()
    assert written.iloc[:, 1:].equals(ROWS.rename(columns={"y": "y (given)"}))


def test_the_command_writes_a_file_and_never_over_its_table(neuro, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_bytes(as_file(ROWS))
    neuro("evolve", "train.csv", "--generations", 2, "--out", "run.neuro")
    code, printed, told = neuro("predict", "run.neuro", "train.csv", "--keep-columns")
    assert (code, printed.count("\n")) == (0, N_ROWS + 1)
    assert "Gaps that were filled in: 1 in 'area'" in told
    assert neuro("predict", "run.neuro", "train.csv", "--keep-columns", "--out", "out.csv")[:2] == (0, "")
    assert (tmp_path / "out.csv").read_text() == printed
    assert neuro("predict", "run.neuro", "train.csv", "--out", "./train.csv")[0] == 2
    assert (tmp_path / "train.csv").read_bytes() == as_file(ROWS)
