"""What the live view says is true of the moment and the network that it shows."""

import json
import math
import re
from dataclasses import replace

import pytest

from neuro.data.choice import DataChoice
from neuro.network.pruning import prune
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.snapshot import Snapshot
from neuro.server.frames import View, ViewedRun, frame
from neuro.server.live import LiveRun
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask
from neuro.views.text.summary import size_text
from tests.builders import finished_run, make_run, story


class Tested(FitnessTask):
    """The score is the output for an input of 1, and the test always gives the same score."""

    __test__ = False
    has_test = True

    def __init__(self, test_score):
        super().__init__(lambda network: network.activate([1.0])[0], inputs=1, outputs=1, goal=9)
        self.test_score = test_score

    def test(self, network):
        return self.test_score


def task_run(test_score=0.0, algorithm="ha-neat"):
    task = Tested(test_score)
    return Run(replace(Recipe.create(TaskChoice.of(task), algorithm, {}, 0), generations=100), task)


def live_run(run):
    return LiveRun(run, lambda live: None, math.inf)


def shown(live, **view):
    return frame(ViewedRun(live), View(**view))


def play(live):
    live.play()
    while live.take_turn() is not None:
        pass
    return live


@pytest.mark.parametrize("algorithm", ["ha-neat", "vafnn", "cma-es", "memetic"])
def test_a_snapshot_has_the_present_population_and_does_not_store_it(algorithm):
    run = make_run("xor", algorithm, 71)
    while not run.finished:
        run.advance(1, work=20_000)
        when, stats = Snapshot.of(run).population_stats[-1]
        present = run.algorithm.stats()
        assert (when, stats.species_sizes, stats.gauges) == (run.generation, present.species_sizes, present.gauges)
        assert (stats.function_counts == present.function_counts).all()
    assert story(run) == story(finished_run("xor", algorithm, 71))


def test_the_species_are_those_of_the_generation_that_the_title_names():
    run = make_run("cancer", generations=403)
    species = {}
    while not run.finished:
        species[run.generation] = len(run.algorithm.stats().species_sizes)
        run.advance(1)
    species[403] = len(run.algorithm.stats().species_sizes)
    live = live_run(run)
    titles = {None: shown(live)["texts"]["search-title"]}
    titles |= {
        kept.generation: shown(live, at=kept.generation)["texts"]["search-title"] for kept in run.champions.items
    }
    assert any(" at " in title for title in titles.values())
    for at, title in titles.items():
        count, named = re.fullmatch(r"Species: (\d+)(?: at (\d+))?", title).groups()
        assert int(count) == species[int(named) if named else 403 if at is None else at]


def test_the_populations_histogram_names_its_generation_if_that_is_not_the_one_shown():
    run = finished_run("cancer", generations=403)
    recorded = [dated.generation for dated in run.population_stats.items]
    between = next(kept.generation for kept in run.champions.items if kept.generation not in recorded)

    def notes(at):
        chart = shown(live_run(run), at=at, chart="activations", activations="population")["parts"]["activations"]
        return [note["text"] for note in chart["content"]["layout"]["annotations"]]

    assert notes(None) == []
    assert notes(between) == [f"at generation {max(when for when in recorded if when < between)}"]


def test_the_command_prints_the_present_gauges(neuro):
    _, printed, _ = neuro("evolve", "moons", "--algorithm", "cma-es", "--generations", 67, "--seed", 0, "--json")
    assert json.loads(printed)["spread"] == finished_run("moons", "cma-es", 67).algorithm.stats().gauges["spread"]


def test_a_past_champion_stands_beside_a_front_that_is_named_as_the_present_one():
    live = live_run(finished_run("moons", "memetic", 8))
    assert shown(live)["texts"]["search-title"] == "Front"
    assert shown(live, at=0)["texts"]["search-title"] == "Front at 8"
    assert "from the front" in shown(live, size=1, prune=True)["texts"]["message"]
    assert "from the front" not in shown(live, prune=True)["texts"]["message"]


@pytest.mark.parametrize("data", ["cancer", "concrete", "two-sines", "xor"])
def test_the_note_on_pruning_quotes_the_headline(data):
    run = finished_run(data, "vafnn", 300, pool="zero,tanh", hidden=8)
    live = live_run(run)
    prunable = [kept for kept in run.champions.items if prune(kept.network).reasons]
    assert prunable
    for champion in prunable:
        texts = shown(live, prune=True, at=champion.generation)["texts"]
        name, figure = re.search(r"The (.+) is unchanged: (.+)\.$", texts["pruned"]).groups()
        assert texts["headline"] == f"{name} {figure}"
        assert texts["size"] == size_text(prune(champion.network).network)


def test_a_past_champion_is_not_shown_with_the_present_cost():
    live = play(live_run(task_run()))
    assert "Networks scored" in shown(live)["parts"]["prediction"]["content"]
    assert "Networks scored" not in shown(live, at=0)["parts"]["prediction"]["content"]


@pytest.mark.parametrize("algorithm", ["ha-neat", "neat", "cma-es"])
def test_xor_stops_at_the_first_champion_without_a_wrong_label_and_play_goes_further(algorithm):
    whole = finished_run("xor", algorithm, 120)
    solved_at = next(kept.generation for kept in whole.champions.items if kept.train_score == 0)
    live = play(live_run(make_run("xor", algorithm, 120)))
    content = shown(live)
    assert (content["status"], content["generation"]) == ("paused", solved_at)
    assert content["texts"]["solved"] == f"Solved at generation {solved_at}"
    assert shown(live, at=0)["texts"]["solved"] == ""
    assert story(play(live).run) == story(whole)
    assert shown(live)["texts"]["solved"] == f"Solved at generation {solved_at}"


@pytest.mark.parametrize(("algorithm", "generations"), [("vafnn", 20_000), ("memetic", 30)])
def test_an_algorithm_with_more_to_do_goes_on_unless_it_is_told_to_stop(algorithm, generations):
    assert play(live_run(make_run("xor", algorithm, generations))).snapshot.status == "finished"
    live = live_run(make_run("xor", algorithm, generations))
    live.set_stop_when_solved(True)
    assert play(live).snapshot.generation == live.snapshot.totals.solved_at


@pytest.mark.parametrize("data", [DataChoice("penguins"), DataChoice("sine", test_share=0)])
def test_a_table_with_test_rows_or_of_numbers_is_never_solved(data):
    content = shown(play(live_run(make_run(data, "memetic", 20))))
    assert (content["status"], content["stops_when_solved"], content["texts"]["solved"]) == ("finished", None, "")


def test_only_the_training_score_stops_a_run():
    failing, passing = (play(live_run(task_run(test_score))) for test_score in (0.0, 100.0))
    assert 0 < failing.snapshot.generation == passing.snapshot.generation < 100
    assert shown(failing)["texts"]["solved"] == ""
    assert "but the test score has not" in shown(failing)["texts"]["message"]
    assert shown(passing)["texts"]["message"].startswith("Solved")


def test_a_stored_run_that_did_not_note_its_solution_finds_it_in_its_history():
    run = finished_run("xor", generations=120)
    checkpoint = run.checkpoint()
    checkpoint.totals.solved_at = None
    assert Run(run.recipe, run.task, checkpoint).totals.solved_at == run.totals.solved_at > 0
