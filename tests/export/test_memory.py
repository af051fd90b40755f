import io
import json
import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import onnx
import onnxruntime
import pytest
import sympy
from hypothesis import given, settings

from neuro.algorithms.layered import layered_network
from neuro.errors import UserError
from neuro.export.evolved_model import EvolvedModel
from neuro.runs.model import Model
from neuro.tasks.fitness import unscaled_encoder
from neuro.tasks.task import Objective
from neuro.tasks.worlds.task import world_task
from neuro.views.diagram.layout import Structure, lay_out
from neuro.views.text.formula import equations
from tests.builders import make_network
from tests.network.test_memory import SMOOTH, sequence
from tests.oracle import evaluate_network, networks


def model_of(network):
    encoder = unscaled_encoder(["a", "b", "c"][: network.n_inputs], ["u", "v", "w"][: network.n_outputs])
    return EvolvedModel(Model(network, encoder))


def by_python(model, steps):
    module = {}
    exec(model.export("python"), module)
    agent = module["Agent"]()
    agent.act(steps[-1])
    agent.reset()
    return [agent.act(step) for step in steps]


def by_onnx(model, steps):
    content = model.export("onnx")
    onnx.checker.check_model(content, full_check=True)
    session = onnxruntime.InferenceSession(content)
    # A second episode runs beside the first, and must not disturb it.
    state = {given.name: np.zeros((2, given.shape[1]), "f4") for given in session.get_inputs() if given.name == "state"}
    outputs = []
    for step in steps:
        results = session.run(None, dict(zip("abc", np.column_stack([step, -step]), strict=False)) | state)
        if state:
            state["state"] = results.pop()
        outputs.append([result[0] for result in results])
    return outputs


def by_sympy(model, steps):
    formulas = model.formula()
    memory = {name.replace("(t)", "(t-1)"): 0.0 for name in formulas if name.endswith("(t)")}
    names = [*"abc"[: steps.shape[1]], *memory]
    function = sympy.lambdify(list(map(sympy.Symbol, names)), list(formulas.values()), "math", docstring_limit=0)
    n_outputs = model.network.n_outputs
    results = [[0.0] * len(formulas)]
    for step in steps:
        results.append(function(*step, *results[-1][n_outputs:]))
    return [result[:n_outputs] for result in results[1:]]


@pytest.mark.parametrize("run_export", [by_python, by_onnx, by_sympy])
@settings(max_examples=25)
@given(network=networks(SMOOTH, recurrent=True))
def test_exports_agree_with_the_plain_evaluator_over_a_sequence(run_export, network):
    steps = sequence(network)
    np.testing.assert_allclose(run_export(model_of(network), steps), evaluate_network(network, steps), atol=1e-3)


@pytest.fixture
def model():
    nodes = {3: ("tanh", {1: 1.0, -3: 0.5, -2: -2.0}), 2: ("identity", {3: 3.0, -3: 4.0})}
    return model_of(make_network(nodes, n_inputs=1))


def test_the_other_formats_tell_recurrent_links_apart(model):
    expected = {(1, 3, False), (3, 3, True), (2, 3, True), (3, 2, False), (3, 2, True)}
    nodes = json.loads(model.export("json"))["nodes"]
    assert {(link["source"], node["id"], link["recurrent"]) for node in nodes for link in node["links"]} == expected
    graph = nx.read_graphml(io.BytesIO(model.export("graphml")), node_type=int)
    assert set(graph.edges(data="recurrent")) == expected
    edges = [part for part in ElementTree.fromstring(model.to_svg()).iter() if "edge" in part.get("class", "")]
    assert {edge.get("data-key") for edge in edges if edge[0].get("stroke-dasharray")} == {"-3-3", "-2-3", "-3-2"}
    assert [row for [row] in equations(model.core, digits=3, width=200)][:3] == [
        r"h_{1} &= \operatorname{tanh}(\text{a} + 0.5\,h_{1}(t-1) - 2\,y_{1}(t-1))",
        r"y_{1} &= 3\,h_{1} + 4\,h_{1}(t-1)",
        r"\text{u} &= y_{1}",
    ]


def test_the_formula_clips_an_action_as_the_agent_does():
    model = Model(make_network({4: ("identity", {1: 2.0})}, n_inputs=3), world_task("double-pole-blind").encoder)
    [[row]] = equations(model, digits=3, width=200)
    assert re.fullmatch(r"\\text\{force\} &= \\operatorname\{clip\}\(.*\\text\{x\}, - 10, 10\)", row)


def test_memory_is_edited_by_name_and_rows_are_refused(model):
    assert model.weights["From"].tolist() == ["a", "h1(t−1)", "u(t−1)", "h1", "h1(t−1)"]
    edited = model.with_weight("h1(t-1)", "u", 0).with_weight("u(t−1)", "u", 1)
    assert edited.network.nodes()[-1].links == [(3, 3), (-3, 0), (-2, 1)]
    with pytest.raises(UserError, match=r"act\(observation\)"):
        model.predict([[1.0]])


@pytest.mark.parametrize("hidden", [(), (3,), (8,), (4, 3)])
def test_arcs_stay_on_the_canvas_and_clear_of_nodes(hidden):
    network = layered_network(Objective(3, 3, "value"), hidden, recurrent=True)
    ids = network.node_ids.tolist()
    edges = tuple((source, node.id) for node in network.nodes() for source, _ in node.links if source)
    layout = lay_out(Structure((1, 2, 3), tuple(ids[:-3]), tuple(ids[-3:]), edges), (640, 360), (80, 80))
    assert len(layout.arcs) == sum(size**2 for size in hidden or (3,))
    along = np.linspace(0, 1, 50)
    for start, first, second, end in layout.arcs.values():
        points = (1 - along) ** 3 * start + 3 * along * (1 - along) * ((1 - along) * first + along * second)
        points += along**3 * end
        assert ((points.real > 0) & (points.real < layout.width) & (points.imag > 0)).all()
        assert all(abs(points - complex(*centre)).min() > layout.radius for centre in layout.positions.values())
