import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import neuro
from neuro.algorithms.neat import operators
from neuro.algorithms.population import Ancestor
from neuro.errors import UserError
from neuro.tasks.metric import WRONG_LABELS
from neuro.tasks.worlds.task import world_task
from neuro.views.charts.live import Charts
from neuro.views.diagram.difference import difference
from neuro.views.family.ancestry import ancestry_picture
from neuro.views.family.species import Lives
from neuro.views.family.steps import Line, change_text
from neuro.views.family.tree import species_tree
from neuro.views.palette import LIGHT, species_colour
from tests.builders import finished_run, make_network, make_run, snapshot_of

SIZE = (1000, 300)
DIRECT = {3: ("identity", {1: 0.5, 2: 1})}
SPLIT = {4: ("gaussian", {1: 1}), 3: ("identity", {4: 0.5, 2: 1})}


@pytest.fixture(scope="module")
def run():
    return finished_run(generations=150)


def line_of(run):
    return Line(run.ancestry(), run.recipe, run.task.metric)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (DIRECT, SPLIT, "gained a Gaussian node"),
        (DIRECT, {3: ("identity", {1: 0.7, 2: 1})}, "only its weights changed"),
        (DIRECT, {3: ("identity", {2: 1, 1: 0.5})}, "nothing in its network changed"),
        (
            DIRECT,
            {3: ("identity", {0: 1, 1: 1, -3: 1})},
            "gained a recurrent connection and a bias weight, lost a connection",
        ),
        (SPLIT, {9: ("relu", {1: 1}), 3: ("identity", {9: 0.5, 2: 1})}, "changed a Gaussian node to ReLU"),
        (SPLIT, {9: ("gaussian", {1: 2}), 3: ("identity", {9: 0.5, 2: 1})}, "only its weights changed"),
        (SPLIT, {4: ("gaussian", {1: 1}), 3: ("identity", {2: 1})}, "lost a connection, cut off a Gaussian node"),
        (
            SPLIT,
            {7: ("exp", {2: 1}), 9: ("relu", {1: 1}), 3: ("identity", {9: 0.5, 7: 1})},
            "gained an Exponential node, changed a Gaussian node to ReLU",
        ),
    ],
)
def test_a_difference_is_said_in_plain_words(before, after, words):
    assert change_text(difference(make_network(before), make_network(after))) == words


def test_the_engines_own_mutations_are_recognised():
    neat = finished_run(generations=60, add_node=0.2).algorithm
    parents = [index for index in neat.state.ranking.tolist() if len(neat.individual(index).network.functions) > 3]
    assert len(parents) > 20
    for index in parents:
        parent = neat.individual(index).network
        redrawn = operators.child_of(neat, operators.NEW_FUNCTION, index).network
        changes = difference(parent, redrawn)
        assert changes.changed_nodes == redrawn.node_ids[redrawn.functions != parent.functions].tolist()
        assert not (changes.gained_nodes or changes.lost_nodes or changes.gained_links or changes.lost_links)
        grown = operators.child_of(neat, operators.NEW_NODE, index).network
        assert re.fullmatch(r"gained an? \w+ node", change_text(difference(parent, grown)))


def test_a_step_tells_the_scores_shown_from_what_the_birth_did():
    ancestors = (
        Ancestor(0, make_network(DIRECT), 0.12, None, 1),
        Ancestor(41, make_network(SPLIT), 0.07, 0.05, 12, sheltered_rank=87),
    )
    line = Line(ancestors, make_run().recipe, WRONG_LABELS)
    assert line.sentence(1) == "Generation 41: gained a Gaussian node; error 12.0% to 7.0%."
    assert "had 5.0%, so the birth itself did harm" in line.birth(1)
    assert "ranked 87th of 100 and would have been culled, but it competed only within species 12" in line.birth(1)
    direct_child = ancestors[1]._replace(parent_score=0.12, sheltered_rank=None)
    assert replace(line, ancestors=(ancestors[0], direct_child)).birth(1) == ""


@pytest.mark.parametrize("algorithm", ["ha-neat", "vafnn"])
def test_each_step_has_its_networks_scores_and_lays_them_out_alike(algorithm):
    run = finished_run(algorithm=algorithm, generations=150)
    line = line_of(run)
    assert len(line.ancestors) > 3
    assert line.ancestors[-1].network.digest == run.champion.network.digest
    for step in range(1, len(line.ancestors)):
        changes = line.difference(step)
        before, after = (run.task.evaluate(network).score for network in (changes.before, changes.after))
        assert line.sentence(step).endswith((f"{before:.1%} to {after:.1%}.", f"stayed at {before:.1%}."))
        sides = ElementTree.fromstring(ancestry_picture(line, step, run.task.encoder, SIZE))[0:3:2]
        left, right = ({g.get("data-key"): g for g in side.findall(".//*[@class='node']")} for side in sides)
        assert all(right[key].get("transform") == node.get("transform") for key, node in left.items())
        assert all(right[key].find("*[@data-sign='+']") is not None for key in right.keys() - left.keys())
        for key, node in left.items():
            has_changed = node.get("data-function") != right[key].get("data-function")
            assert has_changed == (node.find("*[@data-sign='f']") is not None)


def test_the_tree_shows_the_species_that_matter_and_counts_the_rest(run):
    lives = Lives(run.algorithm.species_lives(), run.recipe)
    branches = lives.branches(12)
    shown = [branch.life for branch in branches]
    population = run.algorithm.population()
    [champions] = [life for life in shown if life.holds_champion]
    assert population.scores[population.species == champions.id].min() == run.champion.train_score
    assert set(sorted(lives.lives, key=lambda life: -life.total_size)[:7]) <= set(shown)
    n_founded = run.algorithm.state.context.counters["last_species"]
    assert f"{n_founded - 12:,} smaller or shorter-lived species" in lives.folded_text(branches)
    ids = [life.id for life in shown]
    for place, (life, stem) in enumerate(branches):
        if life.parent in ids:
            assert stem == life.parent
        if stem:
            assert all(passed.born >= life.born for passed in shown[ids.index(stem) + 1 : place]), "Branches cross."
    tree = ElementTree.fromstring(species_tree(lives, branches, snapshot_of(run), SIZE))
    rows = tree.findall(".//*[@data-choice]")
    assert [row[2].get("fill") for row in rows] == list(map(species_colour, ids))


def test_each_death_is_explained():
    run = finished_run(generations=100, stagnation=4)
    lives = Lives(run.algorithm.species_lives(), run.recipe)
    fates = {life.cause: lives.fate(life) for life in lives.lives}
    assert "stopped improving for 4 generations" in fates["stagnation"]
    assert "too unfit" in fates["unfit"]
    assert "joined other species" in fates["absorbed"]
    assert fates[None].startswith("It is alive")


def test_the_species_chart_gives_each_large_species_its_own_colour(run):
    *bands, others = Charts(snapshot_of(run), LIGHT).search()["data"]
    recorded = dict(run.stats_until_now)
    tops = np.array([[0] * len(others["x"])] + [band["y"] for band in bands])
    assert set(others["y"]) == {1}
    for generation, heights in zip(others["x"], np.diff(tops, axis=0).T, strict=True):
        stats = recorded[generation]
        true = sorted(zip(stats.species_sizes, map(species_colour, stats.species_ids), strict=True))
        drawn = [
            (round(100 * height), band["fillcolor"]) for height, band in zip(heights, bands, strict=True) if height
        ]
        assert set(drawn) <= set(true)
        assert true[-1] in drawn or true[-1][0] < 10


def test_python_gets_both_as_tables(tmp_path):
    run = neuro.evolve("moons", algorithm="ha-neat", generations=100, progress=False)
    ancestry, species = run.ancestry, run.species
    assert (ancestry["generation"].iloc[0], ancestry["train_error"].iloc[-1]) == (0, run.train_score)
    assert ancestry["change"].str.contains("gained").any()
    assert species["died"].isna().equals(species["cause"].isna())
    assert species["parent"].isna().equals(species["born"] == 0)
    run.save(tmp_path / "run.neuro")
    loaded = neuro.load(tmp_path / "run.neuro")
    assert loaded.ancestry.equals(ancestry)
    assert loaded.species.equals(species)
    unscored = neuro.ask_and_tell(inputs=1, outputs=1, algorithm="neat")
    assert (len(unscored.ancestry), len(unscored.species)) == (0, 0)
    for name in ("ancestry", "species"):
        with pytest.raises(UserError, match="CMA-ES"):
            getattr(neuro.start("moons", algorithm="cma-es"), name)


def test_outputs_are_named_by_their_actions():
    labels = [world_task(name).encoder.targets.labels for name in ("mountain-car", "cartpole", "bird")]
    assert labels == [["left", "roll", "right"], ["push right"], ["flap"]]
