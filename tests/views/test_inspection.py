from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from neuro.data.encoder import fit_encoder
from neuro.network.rows import tile_rows
from neuro.runs.history import Champion
from neuro.runs.model import Model
from neuro.server.inspection import Inspection
from neuro.server.live import LiveRun
from neuro.server.run_edits import RunEdits
from neuro.tasks.metric import SQUARED_ERROR
from neuro.views.charts import influence
from neuro.views.palette import LIGHT
from neuro.views.pictures.neuron import received_sums
from neuro.views.text import genome
from neuro.views.text.formula import equations, formula_pages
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


def test_the_response_stays_where_rows_are_and_marks_them():
    random = np.random.default_rng(0)
    a = np.r_[random.uniform(0, 1, 200), random.uniform(9, 10, 200), [np.nan] * 40]
    frame = pd.DataFrame({"a": a, "kind": random.choice(["p", "q"], 440), "y": random.random(440)})
    problem = uploaded(frame).problem(0)
    model = Model(make_network({3: ("identity", {1: 1, 2: 1})}), problem.encoder)
    curve, rug = influence.response_chart(model, influence.response(model, problem, "a"), "a", [0], LIGHT)["data"]
    training = problem.table.frame.iloc[problem.split.training]
    assert {*curve["x"], *rug["x"]} <= set(training["a"].dropna())
    [gap] = np.flatnonzero(np.isnan(curve["y"]))
    assert (curve["x"][gap - 1], curve["x"][gap + 1]) == (
        training["a"][training["a"] < 5].max(),
        training["a"][training["a"] > 5].min(),
    )
    levels = influence.response_chart(model, influence.response(model, problem, "kind"), "kind", [0], LIGHT)
    ticks = {f"{level} ({count} rows)" for level, count in training["kind"].value_counts().items()}
    assert set(levels["layout"]["xaxis"]["ticktext"]) == ticks


@pytest.mark.parametrize("height", range(3, 14))
def test_a_page_of_the_formula_cuts_only_an_equation_that_no_page_holds_and_says_so(height):
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 9))).add_prefix("column ")
    links = dict.fromkeys(range(1, 9), 1)
    network = make_network({10: ("sin", links), 11: ("sin", {1: 1}), 9: ("identity", links | {10: 1, 11: 1})}, 8)
    model = Model(network, fit_encoder(frame, ["column 8"], classify=False))
    pages = [page.split(" \\\\\n") for page in formula_pages(model, digits=3, width=20, height=height)]
    assert max(map(len, pages)) <= height
    for page, following in pairwise(pages):
        assert not following[0].startswith("&")
        assert ("continues" in page[-1]) == ("(continued)" in following[0])
    rows = [row for page in pages for row in page if "continue" not in row]
    whole = equations(model, digits=3, width=20)
    assert rows[: sum(map(len, whole))] == [row for equation in whole for row in equation]
    if height >= max(map(len, whole)):
        assert len(rows) == sum(map(len, pages))


def test_the_formula_gives_what_fills_gaps_and_isolates_right_to_left_names():
    days = pd.to_datetime(["2024-01-01", "2024-01-03", "2024-01-09", None])
    frame = pd.DataFrame({"גובה": [1, 2.5, 9, None], "day": days, "idle": [1.0, 2, 3, 4], "y": [1.0, 2, 3, 4]})
    model = Model(make_network({4: ("identity", {1: 1, 2: 1})}, 3), fit_encoder(frame, ["y"], classify=False))
    [page] = formula_pages(model, digits=4, width=200, height=9)
    assert page.endswith("\\text{\u2068גובה\u2069} = 2.5,\\; \\text{day} = \\text{2024-01-03}")
