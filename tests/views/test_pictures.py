import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from neuro.data.builtin import BUILT_INS
from neuro.data.problem import make_problem
from neuro.data.table import Table
from neuro.network.rows import BIAS
from neuro.runs.run import Run
from neuro.tasks.table.task import TableTask
from neuro.views.diagram.drawing import diagram
from neuro.views.diagram.edges import MAX_DRAWN_EDGES
from neuro.views.diagram.icons import thumbnail
from neuro.views.diagram.layout import Structure, lay_out
from neuro.views.pictures.confusion import confusion_counts
from neuro.views.pictures.node_output import node_picture
from neuro.views.pictures.prediction import prediction
from neuro.views.pictures.scene import Scene
from tests.builders import finished_run, make_run
from tests.oracle import networks

SIZE = (600, 360)
HOSTILE = '<script>alert("x")</script> & \x01'


def parts(markup, kind):
    return ElementTree.fromstring(markup).findall(f".//*[@class='{kind}']")


def pictures(run):
    network, scene = run.champion.network, Scene(run.problem)
    return [
        diagram(network, run.problem.encoder, SIZE, run.table_task.training_rows),
        prediction(network, scene, SIZE),
        node_picture(network, 0, scene, SIZE),
    ]


@pytest.mark.parametrize("data", BUILT_INS)
def test_every_built_in_set_draws_as_valid_svg(data):
    for markup in [thumbnail(data), *pictures(finished_run(data, "vafnn", 50))]:
        assert len(ElementTree.fromstring(markup)) > 0
        assert not re.search(r'[ "M(](nan|inf)', markup)


def test_the_diagram_has_every_node_and_edge_with_its_numbers():
    run = finished_run("circles", generations=400)
    network = run.champion.network
    markup = diagram(network, run.problem.encoder, SIZE)
    assert [int(node.get("data-key")) for node in parts(markup, "node")] == network.node_ids.tolist()
    weights = [float(edge.get("data-tip").split("\n")[1].split()[1]) for edge in parts(markup, "edge")]
    assert weights == pytest.approx(network.weights[network.sources != BIAS], rel=1e-3)


def test_a_huge_network_shows_its_strongest_edges_and_says_so():
    [markup, *_] = pictures(make_run("cancer", "vafnn", hidden="60,60"))
    assert len(parts(markup, "edge")) == MAX_DRAWN_EDGES
    assert "strongest 600 of 4,200" in markup


@pytest.mark.parametrize("n_inputs", [1, 2, 3])
@pytest.mark.parametrize(
    "target", [[0.0, 1.5, 2.0], [HOSTILE, "b", "c"], [4.0] * 3], ids=["numbers", "classes", "flat"]
)
def test_names_stay_text(n_inputs, target):
    inputs = {f"{HOSTILE}{index}": np.arange(30.0) * index for index in range(n_inputs)}
    problem = make_problem(Table(pd.DataFrame(inputs | {HOSTILE: target * 10})), seed=0)
    for markup in pictures(Run(make_run().recipe, TableTask(problem))):
        assert not [element for element in ElementTree.fromstring(markup).iter() if "script" in element.tag]


def test_the_confusion_matrix_agrees_with_the_error():
    run = finished_run("iris", generations=10)
    counts = confusion_counts(run.champion.network, Scene(run.problem).counted[1], 3)
    assert counts.sum(axis=1).tolist() == [10, 10, 10]
    assert 1 - counts.trace() / 30 == pytest.approx(run.champion.test_score)


@given(networks())
def test_no_edge_passes_through_a_node_and_no_nodes_overlap(network):
    ids = network.node_ids.tolist()
    edges = tuple((source, node.id) for node in network.nodes() for source, _ in node.links if source != BIAS)
    inputs = tuple(range(1, network.first_node))
    layout = lay_out(
        Structure(inputs, tuple(ids[: -network.n_outputs]), tuple(ids[-network.n_outputs :]), edges), SIZE, (50, 50)
    )
    centres = np.array([layout.positions[node] for node in ids])
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) + 1e9 * np.eye(len(ids))
    assert gaps.min() >= 2 * layout.radius
    t = np.linspace(0, 1, 30)
    for edge in edges:
        for (x0, y0), (x1, y1) in pairwise(layout.waypoints(edge)):
            x = x0 + (x1 - x0) * (1.5 * t * (1 - t) + t**3)
            y = y0 + (y1 - y0) * (3 * t**2 - 2 * t**3)
            assert np.hypot(x[:, None] - centres[:, 0], y[:, None] - centres[:, 1]).min() >= layout.radius - 1e-6
