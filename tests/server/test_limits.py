from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from neuro.algorithms.catalogue import ALGORITHMS, AlgorithmInfo
from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.experiments.plan import Contestant, make_plan
from neuro.experiments.store import ExperimentStore
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.experiment_runner import ExperimentRunner
from neuro.server.experiment_session import ExperimentSession
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage.database import Visitor
from tests.builders import finished_run, make_run, reopened, uploaded


def wide_table(n_columns=30, n_targets=1):
    """Each column is a category that makes ten inputs."""
    random = np.random.default_rng(0)
    columns = {f"c{number}": random.choice(list("abcdefghij"), 300) for number in range(n_columns)}
    targets = {f"y{number}": random.random(300) for number in range(n_targets)}
    return uploaded(pd.DataFrame(columns | targets), targets=tuple(targets))


def forbid_building(monkeypatch):
    monkeypatch.setattr(AlgorithmInfo, "load", lambda info: pytest.fail("The algorithm took its memory."))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_no_network_outgrows_the_size_that_its_algorithm_states(algorithm):
    run = finished_run("penguins", algorithm, 30)
    size = run.recipe.largest_size(run.problem.encoder)
    network = run.champion.network
    assert len(network.weights) <= size.connections
    assert len(network.functions) - network.n_outputs <= size.hidden_nodes
    if algorithm == "vafnn":
        assert len(network.weights) == size.connections


def test_a_large_network_is_refused_on_every_way_in_before_it_is_built(session, scheduler, autosaver, monkeypatch):
    owner = Session(scheduler, UserStore(autosaver, Visitor("owner", sees_all=True)))
    recipe = Recipe.create(wide_table(), "vafnn", {"hidden": 100})
    owner.start(recipe)
    owner.share()
    run = owner.current.run
    autosaver.store.save("me", "stored", run.checkpoint(), run.task)
    session.start(Recipe.create(recipe.data, "vafnn"))
    current = session.current
    experiment_session = ExperimentSession(
        ExperimentRunner(ExperimentStore(autosaver.store)), session.user_store, is_public=False
    )
    forbid_building(monkeypatch)
    for way_in in (
        lambda: session.start(recipe),
        lambda: session.change_setting("hidden", 100),
        lambda: session.open_file(reopened(run)),
        lambda: session.open_file(reopened(run, with_data=False)),
        lambda: session.reopen("stored"),
        lambda: session.inspector.inspect("stored"),
        lambda: session.copy_from(owner),
        lambda: experiment_session.start(*make_plan(recipe.data, [Contestant.of("vafnn", {"hidden": 100})])),
    ):
        with pytest.raises(UserError, match="at most 10,000 connections, not 30,201"):
            way_in()
    assert session.current is current


def test_a_file_is_judged_by_its_networks_as_well_as_its_settings(session):
    large = make_run(wide_table(), "vafnn", hidden=100)
    small_settings = replace(Recipe.create(large.recipe.data, "vafnn"), start=large.champion.network)
    with pytest.raises(UserError, match="at most 10,000 connections"):
        session.open_file(reopened(Run(small_settings), with_data=False))


def test_a_population_counts_with_its_starting_connections(session, monkeypatch):
    forbid_building(monkeypatch)
    with pytest.raises(UserError, match="4,010 connections in each network, the population can be at most 249"):
        session.start(Recipe.create(wide_table(n_targets=10), "neat", {"population": 250}))


def test_every_run_has_a_limit(monkeypatch):
    forbid_building(monkeypatch)
    with pytest.raises(UserError, match="population can be at most"):
        make_run(wide_table(n_targets=20), "neat", population=2000)


def test_negative_zero_is_zero():
    assert DataChoice("sine", noise=-0.0).table().frame.equals(DataChoice("sine", noise=0.0).table().frame)
    assert str(ALGORITHMS["memetic"].settings.parse({"temperature": "-0"}).temperature) == "0.0"
