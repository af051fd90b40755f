"""What each lesson's text says really happens, for every choice of its controls."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.lessons import RACES, every_setup, finished_race
from neuro.algorithms.protocol import Gene
from neuro.experiments.lesson_claims import Exploration
from neuro.experiments.lessons import LESSONS, LessonChoice
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.network.graph import Network, Node
from neuro.runs.history import Champion, Totals
from neuro.runs.run import Run
from neuro.runs.visits import Visits
from neuro.views.diagram.drawing import diagram
from neuro.views.generation_lesson import MUTATIONS, most_changed_edge, one_generation
from neuro.views.pictures.functions import neuron_curve
from neuro.views.text.gene_rows import gene_kinds, gene_table

SETUPS = [
    pytest.param(lesson.name, values, id="-".join(map(str, [lesson.name, *values.values()])))
    for lesson in RACES
    for values in every_setup(lesson)
]


def champion(train_score, test_score, *functions):
    """A champion with one hidden neuron for each function, side by side."""
    hidden = [Node(3 + place, CODES[name], [(1, 1.0)]) for place, name in enumerate(functions)]
    output = Node(2, CODES["identity"], [(node.id, 1.0) for node in hidden])
    return Champion(
        0, Network.from_nodes([*hidden, output], n_inputs=1, n_outputs=1, rule="value"), train_score, test_score
    )


@pytest.mark.parametrize(("name", "values"), SETUPS)
def test_the_claim_holds_on_the_seed_that_the_page_opens_with(name, values):
    outcome = finished_race(LessonChoice.of(name, **values))
    assert outcome.holds, outcome.text


def test_a_race_that_goes_otherwise_says_so_with_its_figures():
    worse, better = champion(0.1, 0.25, "sigmoid"), champion(0.01, 0.05, "sigmoid", "gaussian")
    spirals = LessonChoice.of("gradients", data="spirals")
    assert spirals.outcome([worse, better]).text.startswith("As expected, gradients end with less than half")
    assert spirals.outcome([better, worse]).text.startswith(
        "This seed is an exception. The test error is 25.0% with gradients, and 5.0% by chance."
    )


@pytest.mark.parametrize(("name", "values"), SETUPS)
def test_no_claim_holds_for_networks_that_have_learnt_nothing(name, values):
    choice = LessonChoice.of(name, **values)
    nothing = SimpleNamespace(champions=[champion(0.25, 0.5, "sigmoid")], totals=Totals(), visits=Visits())
    holds = choice.outcome([choice.lesson.result(nothing)] * len(choice.entrants())).holds
    # That one claim is that the search fails.
    assert holds == (values == {"functions": "without"})


def test_the_outcome_tells_a_chain_from_neurons_side_by_side():
    choice = LessonChoice.of("shapes", neurons=2)
    assert "2 sigmoids, of which one feeds another" in finished_race(choice).text
    pair = champion(1e-5, 1e-5, "sigmoid", "sigmoid")
    assert "2 sigmoids side by side" in choice.outcome([pair, champion(0, 0, "gaussian")]).text


@pytest.mark.parametrize("seed", range(2))
def test_weights_squeeze_and_mirror_and_the_bias_slides(seed):
    bias = 0.05 * (seed + 1)
    for activation in ACTIVATIONS:
        curve = neuron_curve(activation, 1, 0.013)
        assert neuron_curve(activation, 2, 0.013)[40:121] == pytest.approx(curve[::2])
        assert neuron_curve(activation, -1, 0.013) == pytest.approx(curve[::-1])
        assert neuron_curve(activation, 1, 0.013 + bias)[: -1 - seed] == pytest.approx(curve[1 + seed :])
        assert np.ptp(neuron_curve(activation, 0, bias)) == 0


@pytest.mark.parametrize("seed", range(2))
def test_the_operators_do_what_the_lesson_says(seed):
    found = one_generation(seed)

    def numbers(individual):
        return [gene.innovation for gene in individual.genes]

    for name, n_new in (("Weights", 0), ("New connection", 1), ("New node", 2), ("New function", 0)):
        assert {len(child.genes) - len(found.parent.genes) for child in found.mutants[name]} == {n_new}
    assert all(max(numbers(child)) > max(numbers(found.parent)) for child in found.mutants["New function"])
    assert found.n_worse("New function") > len(found.mutants["New function"]) / 2
    assert all(numbers(child) == numbers(found.parent) for child in found.crossed)
    inherited = {gene.weight for child in found.crossed for gene in child.genes}
    assert (
        {gene.weight for gene in found.parent.genes}
        < inherited
        <= {gene.weight for gene in found.parent.genes + found.weaker.genes}
    )
    assert (
        sum(species.offspring > 0 for species in sorted(found.species, key=lambda species: species.best_score)[1:]) > 1
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_first_child_of_every_step_is_drawn_unlike_its_parent(seed):
    found = one_generation(seed)

    def drawn(individual):
        picture = diagram(individual.network, found.run.task.encoder, (400, 200))
        return re.findall(r'data-function="\w+"|stroke-width="[\d.]+"', picture)

    for children in (*found.mutants.values(), found.crossed):
        assert drawn(children[0]) != drawn(found.parent)
    edge = most_changed_edge(found.parent, found.crossed[0])
    assert edge in {(gene.source, gene.target) for gene in set(found.crossed[0].genes) - set(found.parent.genes)}
    assert most_changed_edge(found.parent, found.parent) is None
    assert set(gene_kinds(found.parent.genes, found.weaker.genes).values()) == {"matching", "disjoint", "excess"}
    assert set(LESSONS["generation"].controls[0].options) == {*MUTATIONS, "Crossover", "Species"}


def test_genes_are_labelled_as_in_the_neat_paper_and_show_their_ends():
    first, second = ([Gene(number, 1, 2, 0.5, True) for number in numbers] for numbers in ([1, 2, 5, 8], [1, 2, 6, 9]))
    kinds = gene_kinds(first, second)
    assert kinds == {1: "matching", 2: "matching", 5: "disjoint", 6: "disjoint", 8: "disjoint", 9: "excess"}
    assert gene_kinds(second, first) == kinds
    table = gene_table({"Fitter": first, "Weaker": second}, {1: "<x>", 2: "y"}, kinds)
    assert (table.count("&lt;x&gt;→y"), table.count(">disjoint<"), table.count(">excess<")) == (6, 3, 1)


def test_gradients_get_a_tenth_of_the_generations():
    guessed, fitted = LessonChoice.of("gradients").entrants()
    assert guessed.recipe.generations == 10 * fitted.recipe.generations


def test_the_evolved_and_the_fixed_shape_get_about_equally_many_evaluations_at_one_pace():
    grown, fixed = LessonChoice.of("structure").entrants()
    runs = [Run(entrant.recipe) for entrant in (grown, fixed)]
    for run in runs:
        run.finish()
    assert runs[0].totals.evaluations == pytest.approx(runs[1].totals.evaluations, rel=0.08)
    assert grown.recipe.generations / grown.pace == fixed.recipe.generations / fixed.pace < 60


def test_only_the_selection_differs_in_the_maze():
    by_fitness, by_novelty = (entrant.recipe for entrant in LessonChoice.of("novelty").entrants())
    assert by_novelty.settings.changed_from(by_fitness.settings) == {"selection": "novelty"}
    assert by_fitness.generations == by_novelty.generations


@pytest.mark.parametrize(
    ("by_fitness", "by_novelty", "holds"), [(None, 50, True), (31, 21, True), (21, 31, False), (0, 0, False)]
)
def test_novelty_has_to_reach_the_goal_first(by_fitness, by_novelty, holds):
    outcome = LessonChoice.of("novelty").outcome([Exploration(by_fitness, 500), Exploration(by_novelty, 1500)])
    assert outcome.holds == holds
    assert f"Novelty visited 1,500 places and reached the goal at generation {by_novelty}." in outcome.text


def test_only_memory_differs_between_the_two_blind_networks():
    without, with_it = (entrant.recipe for entrant in LessonChoice.of("memory").entrants())
    assert with_it.settings.changed_from(without.settings) == {"recurrent": True}
    assert replace(with_it, settings=without.settings) == without
