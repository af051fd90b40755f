"""Experiments in worlds, where a replicate is a seed and a higher score is better."""

import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.verdicts import Design, simulate
from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Contestant, Key, make_plan
from neuro.experiments.replicate import Outcome
from neuro.experiments.statistics import Results
from neuro.experiments.store import ExperimentStore
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.compare_state import CompareState
from neuro.storage.database import Visitor
from neuro.storage.store import Store
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds.task import world_task
from neuro.views.charts.comparison import curves_chart
from neuro.views.palette import LIGHT
from neuro.views.text.standings import replicate_table, results_json, summary_table, verdict_sentences

CARTPOLE = TaskChoice.of(world_task("cartpole"))
PAIR = [Contestant.of("ha-neat"), Contestant.of("cma-es", {"population": 10})]
ME = Visitor("me")


def experiment(data=CARTPOLE):
    return Experiment.of(*make_plan(data, PAIR, repeats=3, generations=12))


@pytest.fixture(scope="module")
def results():
    done = experiment()
    done.run(lambda finished: None, jobs=1)
    return Results.of(done.plan, done.outcomes)


def judged(*scores):
    """The results of two contestants and the baseline, with these test scores."""
    plan, _ = make_plan(CARTPOLE, PAIR, repeats=len(scores[0]))
    costs = [{"evaluations": 2000}, {"evaluations": 1000}, {}]
    return Results.of(
        plan,
        {key: Outcome(1, measures={"test_score": scores[key[0]][key[1]], **costs[key[0]]}) for key in plan.keys},
    )


def test_a_replicate_is_the_run_of_its_seed_with_the_worlds_settings(results):
    table = replicate_table(results)
    assert "fold" not in table and len(table) == 9
    for row in table[table.contestant == "HA-NEAT"].itertuples():
        run = Run(replace(Recipe.create(CARTPOLE, "ha-neat", seed=row.seed), generations=12))
        while run.totals.solved_at is None and not run.finished:
            run.advance(1)
        assert row.evaluations_to_solve == run.totals.evaluations
        run.finish()
        assert (row.test_score, row.evaluations) == (run.champion.test_score, run.totals.evaluations)


def test_the_report_counts_the_solved_runs_and_has_the_worlds_baseline(results):
    report, baseline = results_json(results), CARTPOLE.task.baseline()
    assert report["results"][0]["solved"] == 3 and summary_table(results)["Solved"][0] == "3 of 3"
    assert [(entry["label"], entry["test_score"]["median"]) for entry in report["baselines"]] == [
        (f"Rule “{baseline.label}”", baseline.test_score)
    ]
    assert "error" not in json.dumps(report)


def test_curves_are_drawn_over_evaluations(results):
    lines = {trace.get("name"): trace for trace in curves_chart(results, LIGHT)["data"]}
    x = lines["CMA-ES population=10"]["x"]
    assert (x[0], x[-1]) == (10, 130)
    assert lines[results.plan.contestants[-1].label]["x"] == [10, max(lines["HA-NEAT"]["x"])]


def test_without_a_budget_each_contestant_gets_the_worlds():
    plan, _ = make_plan(CARTPOLE, PAIR)
    budgets = [CARTPOLE.task.default_generations(contestant.algorithm) for contestant in PAIR]
    assert [plan.recipe(Key(place, 0)).generations for place in range(2)] == budgets


def test_a_stored_experiment_goes_on_and_its_replicates_open(home, results):
    store, first = ExperimentStore(Store(home)), experiment()

    def keep_some(finished):
        store.keep(ME.id, first, finished)
        if len(first.outcomes) == 4:
            first.cancel()

    first.run(keep_some, jobs=1)
    assert store.unfinished_twin(ME, experiment(TaskChoice.of(world_task("bird")))) is None
    assert store.unfinished_twin(ME, experiment()).id == first.id
    later = ExperimentStore(Store(home)).open(ME, first.id)
    assert len(later.pending) == 5
    later.run(lambda finished: store.keep(ME.id, later, finished), jobs=1)
    assert results_json(Results.of(later.plan, store.open(ME, first.id).outcomes)) == results_json(results)
    champion = store.replicate_file(later, Key(1, 2)).checkpoint.champions.items[-1]
    assert CARTPOLE.task.test(champion.network) == later.outcomes[Key(1, 2)].measures["test_score"]


@pytest.mark.parametrize(
    ("data", "algorithm", "folds", "message"),
    [
        (CARTPOLE, "memetic", None, "takes only tables"),
        (CARTPOLE, "neat", 5, "Folds split a table's rows"),
        (TaskChoice("mine.py"), "neat", None, "a table or a world"),
    ],
)
def test_what_cannot_work_is_refused_at_once(data, algorithm, folds, message):
    with pytest.raises(UserError, match=message):
        make_plan(data, [Contestant.of(algorithm)], folds=folds)


@pytest.mark.parametrize(("repeats", "solving", "least_power"), [(10, 0, 0.8), (30, 0.5, 0.8)])
def test_equal_contestants_seldom_get_a_verdict_and_a_better_one_often_does(repeats, solving, least_power):
    rates = simulate(Design("world", 1, repeats, solving=solving), False, "line", n_trials=150)
    # The test's level is 5%, and so few trials measure that roughly.
    assert max(rates.false_among_2, rates.false_among_5, rates.false_among_23) <= 0.08
    assert rates.found_among_2 >= least_power


def test_a_tie_at_the_ceiling_does_not_hide_many_failures():
    sentences = verdict_sentences(judged([500] * 30, [500] * 16 + [100] * 14, [40] * 30))
    assert sentences[1].startswith("HA-NEAT beats CMA-ES population=10 (p < 0.001) and ")
    assert sentences[-1] == "The budgets are unequal: from 1,000 to 2,000 evaluations."
    assert judged([500] * 30, [500] * 30, [40] * 30).verdicts()[0].finding == "equal"


def test_a_wide_gap_on_few_seeds_asks_for_more():
    sentences = verdict_sentences(judged([500] * 5, [500] * 5, [40] * 5))
    assert sentences[1].startswith("Noise could explain") and sentences[2].endswith("more repeats to rule out luck.")


def test_copies_of_the_baselines_score_are_no_evidence():
    # One time in nine, a fair coin falls the same way in 8 or more of 10 throws.
    scores = np.array([110, 120, 130, 140, 150, 160, 170, 180, 90, 80])
    assert judged(scores, scores - 1, [100] * 10).verdicts()[1].p_value == pytest.approx(3 * 112 / 1024)
    assert judged(scores, scores - 1, [400] * 10).verdicts()[1].finding == "worse"


def test_the_page_follows_the_loaded_world_and_lines_up_who_can_take_part():
    state, moons = CompareState(), DataChoice("moons")
    for table, world, picked in ((moons, "car", "car"), (moons, "car", "car"), (DataChoice("sine"), "car", None)):
        state.follow(table, world)
        assert state.picked == picked
    state.offer(["ha-neat", "neat", "vafnn", "cma-es"])
    assert [contestant.algorithm for contestant in state.contestants] == ["ha-neat", "neat", "cma-es"]
    state.offer(CompareState().algorithms)
    assert state.contestants == CompareState().contestants
    state.keep_only(["NEAT", "Memetic"])
    state.offer(["ha-neat", "neat", "vafnn", "cma-es"])
    assert [contestant.algorithm for contestant in state.contestants] == ["neat"]
