import numpy as np
import pandas as pd
import pytest

from neuro.network.rows import tile_rows
from neuro.runs.history import Champion
from neuro.runs.model import Model
from neuro.server.inspection import Inspection
from neuro.server.live import LiveRun
from neuro.server.run_edits import RunEdits
from neuro.tasks.metric import SQUARED_ERROR
from neuro.views.charts import influence
from neuro.views.pictures.neuron import received_sums
from neuro.views.text import genome
from tests.builders import finished_run, make_network, uploaded


def test_importance_and_response_follow_a_known_network():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.uniform(0, 10, 500), "b": random.uniform(0, 10, 500), "idle": random.random(500)})
    problem = uploaded(frame.assign(y=3 * frame["a"] + frame["b"])).problem(0)
    model = Model(make_network({4: ("identity", {0: 0.5, 1: 0.39, 2: 0.13})}, n_inputs=3), problem.encoder)
    rises = influence.importances(model, problem)
    assert list(rises) == ["a", "b"]
    assert rises["a"] / rises["b"] == pytest.approx(9, rel=0.3)
    found = influence.response(model, problem, "a")
    assert np.polyfit(found.at, found.values[:, 0], 1)[0] == pytest.approx(3, rel=0.05)


def test_a_node_receives_the_weighted_sum_of_its_sources():
    network = make_network({5: ("relu", {1: 2}), 3: ("tanh", {0: 1, 5: 3, 2: -1})})
    assert received_sums(network, 1, tile_rows(np.array([[0.5, 0.25], [-1, 1]]))).tolist() == [3.75, 0]


def test_the_history_says_what_changed():
    first = make_network({5: ("relu", {1: 2}), 3: ("identity", {5: 1, 2: 1})})
    second = make_network({5: ("sin", {1: 2}), 6: ("step", {1: 1}), 3: ("identity", {5: 4, 6: 1})})
    table = genome.history([Champion(0, first, 0.5, None), Champion(7, second, 0.1, None)], SQUARED_ERROR)
    assert table["What changed"][0] == "ReLU → Sine, + Step, + 2 connections, − 1 connection, 1 weight moved"


def test_the_genome_has_disabled_genes_and_each_species_has_a_best():
    run = finished_run(generations=150)
    inspection = Inspection.of_live(LiveRun(run, lambda live: None), RunEdits("run", []), lambda: None)
    genes = genome.connection_genes(inspection.genes(), inspection.network, inspection.encoder)
    assert genes["Innovation"].is_monotonic_increasing
    assert len(genes) > genes["Enabled"].sum() == len(run.champion.network.weights)
    errors = [individual.network.error(run.table_task.training_rows) for individual in inspection.individuals[1:]]
    assert (len(errors), min(errors)) == (len(run.algorithm.stats().species_sizes), run.champion.train_score)
