from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sympy

import neuro
from neuro.network.activations import CODES
from neuro.network.graph import Network, Node

ODD_NAME = "__import__('os') + E"


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(1)
    x, kind = random.normal(5, 2, 200), random.choice(["a", "b", "c"], 200)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, 200), "D")
    table = pd.DataFrame({ODD_NAME: x, "kind": kind, "day": day, "y": np.sin(x) + (kind == "a") + day.month / 5})
    table.loc[:1, ODD_NAME] = 1e7
    table.loc[5, ODD_NAME] = np.nan
    return table


@pytest.fixture(scope="module")
def model(table):
    return neuro.evolve(table, generations=10, test_share=0).model()


def evaluated(model, table):
    [formula], values = model.formula().values(), model.formula_inputs(table)
    return sympy.lambdify([sympy.Symbol(name) for name in values], formula)(*values.to_numpy().T)


def with_nodes(model, nodes):
    network = Network.from_nodes(nodes, n_inputs=model.network.n_inputs, n_outputs=1, rule="value")
    return neuro.EvolvedModel(replace(model.core, network=network))


@pytest.mark.filterwarnings("ignore:Gaps")
@pytest.mark.parametrize("function", CODES)
def test_the_formula_gives_the_prediction_with_every_activation(model, table, function):
    assert model.core.encoder.inputs[0].bounds
    inputs = [(slot, 0.9 - 0.35 * slot) for slot in range(1 + model.network.n_inputs)]
    code = CODES[function]
    nodes = [Node(20, code, inputs), Node(21, code, [(1, 0.3), (20, 0.05)]), Node(22, CODES["identity"], [(21, 1.0)])]
    model = with_nodes(model, nodes)
    is_close = np.isclose(evaluated(model, table), model.predict(table)["y"], rtol=1e-3, atol=1e-3)
    assert is_close.mean() > 0.99


@pytest.mark.filterwarnings("ignore:Gaps")
def test_symbols_are_the_users_names(model, table):
    formula, row = model.formula()["y"], table.iloc[[7]]
    assert sympy.Symbol(ODD_NAME) in formula.free_symbols
    values = {sympy.Symbol(name): value for name, value in model.formula_inputs(row).iloc[0].items()}
    assert float(formula.subs(values)) == pytest.approx(model.predict(row).iloc[0, 0], abs=1e-3)


@pytest.mark.parametrize(("name", "algorithm"), [("iris", "memetic"), ("iris", "ha-neat"), ("moons", "ha-neat")])
def test_for_classes_it_gives_the_position_of_the_class(name, algorithm):
    model = neuro.evolve(name, algorithm=algorithm, generations=30).model()
    labels = [model.classes[int(position)] for position in evaluated(model, name)]
    assert labels == model.predict(name).iloc[:, 0].tolist()


def test_a_formula_that_would_be_vast_is_refused(model):
    nodes = [Node(20, CODES["sinc"], [(1, 1.0)])]
    nodes += [Node(node, CODES["sinc"], [(node - 1, 0.5)]) for node in range(21, 60)]
    assert with_nodes(model, nodes[:4]).formula()["y"].free_symbols == {sympy.Symbol(ODD_NAME)}
    with pytest.raises(neuro.UserError, match="latex"):
        with_nodes(model, nodes).formula()
