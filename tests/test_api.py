import io
import json
import os
import pickle
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import neuro as api
from neuro import UserError

ALGORITHMS = {"memetic": 12, "ha-neat": 60, "vafnn": 400}


@pytest.fixture(scope="module")
def houses():
    random = np.random.default_rng(0)
    area, zone = random.uniform(30, 200, 120).round(1), random.choice(["north", "south", "east"], 120)
    price = (3 * area + 0.01 * area**2 + 80 * (zone == "east") + random.normal(0, 5, 120)).round(2)
    columns = {"house_id": random.permutation(120) + 5000, "area": area, "zone": zone, "floors": 1, "price": price}
    return pd.DataFrame(columns, index=[f"h{row}" for row in range(120)])


@pytest.fixture(scope="module")
def run(houses):
    return api.evolve(houses, target="price", generations=20, seed=0)


def fitness(network):
    return -abs(network.activate([1.0, 0.0])[0] - 1) - abs(network.activate([1.0, 1.0])[0])


def fitness_task(function=fitness):
    return api.FitnessTask(function, inputs=2, outputs=1)


@pytest.mark.parametrize(("algorithm", "generations"), ALGORITHMS.items())
def test_one_seed_gives_one_result_however_it_is_run(neuro, houses, tmp_path, algorithm, generations):
    houses.to_csv(tmp_path / "houses.csv", index=False)
    options = ["--algorithm", algorithm, "--generations", generations, "--seed", 2, "--json"]
    printed = json.loads(neuro("evolve", tmp_path / "houses.csv", *options)[1])
    whole = api.evolve(houses, algorithm=algorithm, generations=generations, seed=2)
    assert whole.summary() == printed | {"evolve_seconds": whole.summary()["evolve_seconds"]}
    assert "Left out as ids: 'house_id'." in whole.notes

    seen = []
    stopped = api.evolve(
        houses, algorithm=algorithm, seed=2, callback=lambda run: seen.append(run.generation) or run.generation == 5
    )
    assert seen == [1, 2, 3, 4, 5]
    stopped.save(tmp_path / "a.neuro", with_data=False)
    resumed = api.load(tmp_path / "a.neuro", data=houses).evolve(generations=generations)
    pd.testing.assert_frame_equal(resumed.history, whole.history)
    pd.testing.assert_frame_equal(resumed.front, whole.front)


@pytest.mark.parametrize(("algorithm", "generations"), ALGORITHMS.items())
@pytest.mark.parametrize("target", ["price", "zone"])
def test_the_front_gives_the_same_networks_with_and_without_data(houses, algorithm, generations, target):
    run = api.evolve(houses, target=target, algorithm=algorithm, generations=generations)
    bare, front = run.without_data(), run.front
    assert front["connections"].is_monotonic_increasing
    assert front["recommended"].sum() == 1
    for size, test_error in zip(front["connections"], front["test_error"], strict=True):
        assert run.model(connections=size).scores()["test_error"] == test_error
        assert bare.model(connections=size).network.nodes() == run.model(connections=size).network.nodes()
    with pytest.raises(UserError, match="The smallest has"):
        run.model(connections=-1)
    with pytest.raises(UserError, match="data="):
        bare.evolve(generations=10**6)


def test_predictions_keep_the_index_and_warn_of_what_is_unfamiliar(run, houses, tmp_path):
    model = run.model()
    predicted = model.predict(houses)
    assert predicted.index.equals(houses.index)
    assert (predicted["price"] - houses["price"]).abs().mean() < 10
    houses.to_csv(tmp_path / "new.csv", index=False)
    assert np.array_equal(model.predict(tmp_path / "new.csv"), predicted)
    assert model.predict(houses.iloc[:0]).shape == (0, 1)
    assert model.predict(houses.iloc[3]).iloc[0, 0] == predicted.iloc[3, 0]
    with pytest.warns(UserWarning, match="Gaps that were filled.*never saw.*far outside"):
        model.predict({"area": [None, 1e5], "zone": ["east", "west"]})


def test_numbered_classes_come_back_as_numbers(houses):
    table = houses[["area"]].assign(large=(houses["area"] > 100).astype(int))
    model = api.evolve(table, generations=5).model()
    assert (model.predict(table)["large"] == table["large"]).mean() > 0.95
    assert model.predict_proba(table).idxmax(axis=1).tolist() == model.predict(table)["large"].tolist()


def test_changing_the_callers_frame_does_not_change_the_run(houses):
    frame = houses.copy()
    run = api.evolve(frame, generations=2)
    before = run.to_bytes()
    frame.iloc[:, 1] *= 2
    assert pickle.loads(pickle.dumps(run)).model().scores() == run.model().scores()
    assert run.to_bytes() == before


def test_pruning_and_edits_give_new_models(run, houses):
    model = run.model()
    assert np.allclose(model.prune().predict(houses), model.predict(houses), rtol=1e-4)
    assert model.prune(connections=2).n_connections <= 2 < model.n_connections
    assert model.importance().index[0] == "area"
    assert model.knock_out("price").predict(houses)["price"].nunique() == 1
    edited = model.with_weight("bias", "price", 3.0)
    assert edited.weights.query("From == 'bias' and To == 'price'")["Weight"].tolist() == [3]
    assert edited.scores()["train_error"] > model.scores()["train_error"] == run.train_score
    assert run.start_from(edited).evolve(generations=2).train_score < 0.01
    with pytest.raises(UserError, match="leads forwards"):
        model.with_weight("price", "price", 1)


def test_a_notebook_gets_diagrams_and_charts(run):
    assert run.model()._repr_svg_() in run._repr_html_()
    for chart in ("score", "size", "front", "activations"):
        assert run.plot(chart).data
    for chart in ("importance", "response", "residuals"):
        assert run.model().plot(chart).data
    assert api.evolve("xor", algorithm="neat", generations=3).plot("search").data


def test_a_notebook_gets_a_progress_bar_and_a_script_does_not(monkeypatch, capsys):
    api.evolve("xor", generations=3)
    assert capsys.readouterr() == ("", "")
    shown = []
    output = SimpleNamespace(update=lambda bundle, raw: shown.append(bundle["text/html"]))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=lambda *_, **__: output))
    monkeypatch.setattr("rich.console._is_jupyter", lambda: True)
    api.evolve("xor", generations=3)
    assert shown[-1].startswith('<progress value="1.000"></progress> generation 3')


def test_changed_settings_match_the_commands(neuro, tmp_path):
    path = tmp_path / "a.neuro"
    run = api.evolve("moons", algorithm="ha-neat", generations=10)
    run.save(path)
    run.evolve(generations=40, settings={"add_node": 0.5})
    resumed = json.loads(neuro("resume", path, "--generations", 40, "--set", "add_node=0.5", "--json")[1])
    planned = api.evolve("moons", algorithm="ha-neat", generations=40, changes={10: {"add_node": 0.5}})
    assert resumed["activations"] == run.summary()["activations"]
    assert api.load(path).model().network.nodes() == run.model().network.nodes() == planned.model().network.nodes()
    with pytest.raises(UserError, match="cannot change in mid-run"):
        run.evolve(generations=50, settings={"population": 10})
    assert run.recipe.generations == 40


def test_the_commands_take_a_network_from_the_front(neuro, run, houses, tmp_path):
    run.save(tmp_path / "a.neuro")
    houses.to_csv(tmp_path / "new.csv", index=False)
    small = run.model(connections=3)
    printed = neuro("predict", tmp_path / "a.neuro", tmp_path / "new.csv", "--connections", 3)[1]
    assert np.allclose(pd.read_csv(io.StringIO(printed)), small.predict(houses))
    exported = neuro("export", tmp_path / "a.neuro", "--format", "json", "--connections", 3)[1]
    assert exported == small.export("json").decode() != run.export("json").decode()


@pytest.mark.parametrize("algorithm", ["ha-neat", "vafnn"])
def test_ask_and_tell_gives_what_a_fitness_task_gives(algorithm, tmp_path):
    expected = api.evolve(fitness_task(), algorithm=algorithm, generations=8, seed=1)
    run = api.ask_and_tell(inputs=2, outputs=1, algorithm=algorithm, seed=1)
    while run.generation < 8:
        run.tell([fitness(network) for network in run.ask()])
        run.save(tmp_path / "a.neuro")
        run = api.load(tmp_path / "a.neuro")
    pd.testing.assert_frame_equal(run.history, expected.history)
    assert run.model().activate([1.0, 0.0]) == expected.model().activate([1.0, 0.0])
    assert run.evolve(generations=12, task=fitness_task()).train_score == expected.evolve(generations=12).train_score


def test_a_wrong_tell_is_refused_and_changes_nothing():
    run = api.ask_and_tell(inputs=2, outputs=1, settings={"population": 10})
    with pytest.raises(UserError, match="before each tell"):
        run.tell([0] * 10)
    networks = run.ask()
    with pytest.raises(UserError, match="10 networks, but tell"):
        run.tell([0])
    run.tell(map(fitness, networks))
    with pytest.raises(UserError, match="before each tell"):
        run.tell([0] * 10)
    assert run.train_score == max(map(fitness, networks))


@pytest.mark.parametrize("trouble", ["hang", "raise"])
def test_a_run_outlives_its_function(trouble):
    calls = iter(range(10**9))

    def unreliable(network):
        if next(calls) == 45:
            if trouble == "raise":
                raise ZeroDivisionError
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(600)
        return fitness(network)

    options = {"generations": 10, "settings": {"population": 10}}
    if trouble == "raise":
        with pytest.raises(ZeroDivisionError) as raised:
            api.evolve(fitness_task(unreliable), **options)
        run = raised.value.run
    else:
        with pytest.warns(UserWarning, match="Interrupted"):
            run = api.evolve(fitness_task(unreliable), **options)
    assert 0 < run.generation < 10
    pd.testing.assert_frame_equal(run.evolve().history, api.evolve(fitness_task(), **options).history)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[1, 2]], {}, "not on a list"),
        (fitness, {}, "FitnessTask"),
        (pd.DataFrame(), {}, "no rows"),
        ("iris", {"tagret": "a"}, "no option 'tagret'"),
        ("iris", {"split": "sideways"}, "split cannot be"),
        ("iris", {"generations": 2.5}, "whole number"),
        ("iris", {"seconds": "a"}, "must be a number"),
        ("iris", {"settings": [1]}, "must be a dict"),
        ("iris", {"seed": "a"}, "whole number"),
        ("gym:CartPole-v1", {"target": "a"}, "applies to a table"),
    ],
)
def test_mistakes_get_a_message(data, options, message):
    with pytest.raises(UserError, match=message):
        api.evolve(data, **options)


def test_saving_replaces_no_other_file(run, tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y\n")
    with pytest.raises(UserError, match="not a run file"):
        run.save(table)
    assert table.read_text() == "x,y\n"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_file_of_version_1_opens_saves_and_goes_on(algorithm, tmp_path):
    old = api.load(Path(__file__).parent / "storage" / "version-1" / f"{algorithm}.neuro")
    old.save(tmp_path / "copy.neuro")
    assert old.without_data().front["connections"].equals(old.front["connections"])
    last = old.generation + 3
    assert api.load(tmp_path / "copy.neuro").evolve(last).history.equals(old.evolve(last).history)
