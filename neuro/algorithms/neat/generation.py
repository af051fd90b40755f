"""One generation: breeding it, and selecting from it once it is scored."""

from neuro.algorithms.neat.reproduction import allot_offspring, breed
from neuro.algorithms.neat.species import adapt_threshold, speciate
from neuro.algorithms.neat.state import State
from neuro.jit.decorators import entry_point, inlined


@entry_point
def begin_generation(state: State) -> None:
    """Breed the children, and note what a checkpoint needs in order to breed them again."""
    counters = state.context.counters
    counters.next_innovation_before = counters.next_innovation
    counters.next_node_before = counters.next_node
    counters.threshold_before = counters.threshold
    counters.random_before = state.context.random[0]
    allot_offspring(state)
    adapt_threshold(state)
    breed(state)
    counters.scoring = True
    counters.cursor = 0


@entry_point
def end_generation(state: State) -> None:
    """Sort the scored children into species, and make them the parents."""
    counters = state.context.counters
    counters.scoring = False
    counters.generation += 1
    speciate(state)
    _choose_champion(state)
    counters.parents, counters.children = counters.children, counters.parents


@inlined
def _choose_champion(state: State) -> None:
    """The champion was copied into this generation, and gives way only to a child that is strictly better."""
    counters, members = state.context.counters, state.genomes.members
    previous_loss = members[counters.champion].loss
    best = counters.champions_copy
    for child in range(counters.children, counters.children + counters.population):
        if members[child].loss < members[best].loss:
            best = child
    counters.champion = best
    if members[best].loss < previous_loss:
        counters.improvements += 1
