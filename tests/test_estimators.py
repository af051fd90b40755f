import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from neuro import NeuroClassifier, NeuroRegressor, load
from neuro.data.choice import DataChoice

BUDGETS = {"memetic": 10, "ha-neat": 150, "neat": 150, "vafnn": 30_000}


@pytest.mark.parametrize("algorithm", BUDGETS)
@pytest.mark.parametrize("kind", [NeuroRegressor, NeuroClassifier])
def test_scikit_learns_checks(kind, algorithm):
    results = check_estimator(kind(algorithm, generations=BUDGETS[algorithm]), on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"} == {}


def test_text_columns_gaps_and_probabilities():
    table = DataChoice("penguins").table().frame
    X, y = table.drop(columns="species"), table["species"]
    model = NeuroClassifier(generations=30, random_state=0).fit(X, y)
    assert model.score(X, y) > 0.98
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == model.predict(X)).all()
    assert model.predict(X.iloc[[3]].assign(sex=np.nan)).shape == (1,)
    as_array = NeuroClassifier(generations=30, random_state=0).fit(X.to_numpy(), y.to_numpy())
    assert np.array_equal(as_array.predict_proba(X.to_numpy()), model.predict_proba(X))
    with pytest.raises(ValueError, match=r"'body_mass_g', 'heavy' .* is no number"):
        model.predict(X.assign(body_mass_g="heavy"))


def test_many_targets_keep_their_units_and_survive_pickling():
    x = np.linspace(0, 1, 100)
    X = pd.DataFrame({"y": x, "when": pd.date_range("2020-01-01", periods=100), "flag": x > 0.5}, index=[7] * 100)
    y = pd.DataFrame({"y": 1e6 + 1000 * x**2, "z": -3 * x})
    model = pickle.loads(pickle.dumps(NeuroRegressor(generations=50, random_state=0).fit(X, y)))
    assert (abs(model.predict(X) - y.to_numpy()).max(axis=0) < [10, 0.03]).all()


def test_pipelines_and_cross_validation():
    table = DataChoice("concrete").table().frame.sample(frac=1, random_state=0)
    model = make_pipeline(
        StandardScaler(), NeuroRegressor(generations=40, settings={"max_connections": 35}, random_state=0)
    )
    assert cross_val_score(model, table.iloc[:, :-1], table.iloc[:, -1], cv=3).mean() > 0.8


def test_a_time_limit_replaces_the_default_budget_and_can_be_repeated():
    X = np.random.default_rng(0).normal(size=(50, 2))
    timed = NeuroRegressor(max_seconds=0.2, random_state=1).fit(X, X[:, 0] * X[:, 1])
    counted = NeuroRegressor(generations=timed.generations_, random_state=1).fit(X, X[:, 0] * X[:, 1])
    assert timed.evolve_seconds_ >= 0.2
    assert timed.network_.nodes() == counted.network_.nodes()


def test_a_notebook_shows_the_network_and_names_stay_text():
    model = NeuroRegressor(generations=5)
    assert "image/svg+xml" not in model._repr_mimebundle_()
    model.fit(pd.DataFrame({"<b>x</b>": np.arange(20.0)}), np.arange(20.0))
    drawing = model._repr_mimebundle_()["image/svg+xml"]
    assert "<b>x</b>" in "".join(ElementTree.fromstring(drawing).itertext())
    assert drawing in model._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"algorithm": "magic"}, "The algorithms are"), ({"settings": {"max_connections": -1}}, "from 0 to 1,000")],
)
def test_bad_parameters_are_refused_on_fit(options, message):
    with pytest.raises(ValueError, match=message):
        NeuroRegressor(**options).fit([[0], [1]], [0, 1])


def test_importing_them_does_not_import_streamlit():
    script = "import sys; from neuro import NeuroClassifier, NeuroRegressor; print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_text_among_numbers_is_read_as_a_file_is():
    x = np.linspace(1, 9, 40).round(3)
    as_text, mixed = pd.Series(x).astype(str), pd.Series(x, dtype=object)
    as_text[7] = mixed[7] = "?"
    clean = pd.DataFrame({"x": pd.Series(x).mask(np.arange(40) == 7)})
    expected = NeuroRegressor(generations=10, random_state=0).fit(clean, 2 * x).predict(clean)
    assert np.ptp(expected) > 15
    for X in (as_text.to_frame("x"), mixed.to_frame("x")):
        model = NeuroRegressor(generations=10, random_state=0).fit(X, 2 * x)
        assert np.array_equal(model.predict(X), expected)
        assert np.array_equal(model.predict(clean), expected)


def test_unseen_labels_are_counted_and_a_column_of_them_is_refused():
    X = pd.DataFrame({"zone": pd.Categorical(["01", "02", "03"] * 10)})
    model = NeuroRegressor(generations=10, random_state=0).fit(X, [10, 50, 90] * 10)
    assert model.predict(pd.DataFrame({"zone": [3, 1.0, 2]})) == pytest.approx([90, 10, 50], abs=0.5)
    with pytest.warns(UserWarning, match="never saw: 1 in 'zone'"):
        model.predict(pd.DataFrame({"zone": ["01", "07"]}))
    with pytest.raises(ValueError, match=r"'07' .* is not a label that the network knows"):
        model.predict(pd.DataFrame({"zone": ["07"]}))


def test_a_search_tunes_single_settings_and_leaves_the_callers_alone():
    X = np.random.default_rng(0).normal(size=(40, 2))
    settings = {"add_node": 0.1}
    model = NeuroRegressor("neat", generations=5, settings=settings, random_state=0)
    search = GridSearchCV(model, {"settings__population": [10, 20]}, cv=2).fit(X, X[:, 0])
    assert search.best_estimator_.run_.settings["population"] == search.best_params_["settings__population"]
    assert clone(model.set_params(settings__population=50)).get_params()["settings__population"] == 50
    assert (settings, model.settings) == ({"add_node": 0.1}, {"add_node": 0.1, "population": 50})


def test_sparse_input_gives_what_dense_input_gives():
    X = sparse.random_array((60, 3), density=0.5, rng=0)
    y = X.toarray() @ [1, 2, 3]
    from_sparse, from_dense = (NeuroRegressor(generations=5, random_state=0).fit(rows, y) for rows in (X, X.toarray()))
    assert np.array_equal(from_sparse.predict(X), from_dense.predict(X.toarray()))


def test_the_run_saves_and_goes_on_but_a_pickle_holds_no_rows(tmp_path):
    table = DataChoice("iris").table().frame
    model = NeuroClassifier(generations=5, random_state=0).fit(table.iloc[:, :-1], table["species"])
    model.run_.save(tmp_path / "a.neuro")
    assert load(tmp_path / "a.neuro").evolve(generations=9).train_score == model.run_.evolve(generations=9).train_score
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.run_.needs, model.run_.needs) == ("data", None)
    assert copy.run_.model().predict(table).equals(model.run_.model().predict(table))
