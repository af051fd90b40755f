"""NEAT behind the `Algorithm` protocol."""

from collections.abc import Sequence

import numpy as np

from neuro.algorithms.neat.ancestry import forget_ancestors
from neuro.algorithms.neat.expression import count_functions, network_of
from neuro.algorithms.neat.first_state import first_state
from neuro.algorithms.neat.generation import begin_generation, end_generation
from neuro.algorithms.neat.novelty import MOST_ARCHIVED, novelty_of, with_most_novel
from neuro.algorithms.neat.records import ancestors_of_champion, population_of, species_lives
from neuro.algorithms.neat.settings import HaNeatSettings, NeatSettings
from neuro.algorithms.neat.species import forget_species
from neuro.algorithms.neat.state import SMALLEST_LOSS, set_rules
from neuro.algorithms.neat.storage import genes_of, pack_state, start_from, unpack_state
from neuro.algorithms.neat.table_loop import evolve
from neuro.algorithms.population import Ancestor, Population, SpeciesLife, score_quartiles
from neuro.algorithms.protocol import SLICE_WORK, Gene, Individual, Inspectable, Origin, PopulationStats
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker, pack
from neuro.tasks.task import Evaluation, Objective


class Neat(Inspectable):
    """A population of genomes in species, which grow from networks without hidden nodes."""

    stalled = False

    def __init__(
        self, objective: Objective, settings: HaNeatSettings | NeatSettings, seed: int, origin: Origin = None
    ) -> None:
        self.objective = objective
        self.state = first_state(objective, settings, seed)
        self._counters = self.state.context.counters
        self._archive = np.empty((0, 2), np.float32)
        """The behaviours that novelty search remembers."""
        self.retune(settings)
        if isinstance(origin, Unpacker):
            unpack_state(origin, self.state)
            archive = origin.reals("archive", None, 0, 1)
            origin.require(len(archive) % 2 == 0 and len(archive) <= 2 * MOST_ARCHIVED, "archive")
            self._archive = archive.reshape(-1, 2).astype(np.float32)
            self._set_fitness()
        elif origin:
            start_from(origin, self.state)

    @property
    def generation(self) -> int:
        """The number of whole generations."""
        return int(self._counters["generation"])

    @property
    def mid_generation(self) -> bool:
        """Whether the children are bred, and not yet scored."""
        return bool(self._counters["scoring"])

    @property
    def improvements(self) -> int:
        """How often the champion has changed."""
        return int(self._counters["improvements"])

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        """Evolve on the table's rows."""
        assert self.objective.rows is not None
        if evolve(self.state, self.objective.rows, generations, work):
            self._limit_records()

    def ask(self) -> list[Network]:
        """Return the children's networks. A parent that lives on unchanged keeps its score, and is not among them."""
        if not self.mid_generation:
            begin_generation(self.state)
        return [self._network(child) for child in self._unscored_children().tolist()]

    def tell(self, evaluations: Sequence[Evaluation]) -> None:
        """Finish the generation with the children's evaluations."""
        members, unscored = self.state.genomes.members, self._unscored_children()
        members["loss"][unscored] = [evaluation.loss for evaluation in evaluations]
        members["score"][unscored] = [evaluation.score for evaluation in evaluations]
        if evaluations and evaluations[0].behaviour:
            members["behaviour"][unscored] = [evaluation.behaviour for evaluation in evaluations]
        children = self._generation_at("children")
        if self.state.context.rules["seeks_novelty"]:
            novelty = novelty_of(children["behaviour"], self._archive)
            self._archive = with_most_novel(self._archive, children["behaviour"], novelty)
            children["selection_loss"] = -novelty
        else:
            children["selection_loss"] = children["loss"]
        end_generation(self.state)
        self._set_fitness()
        self._limit_records()

    def retune(self, settings: HaNeatSettings | NeatSettings) -> None:
        """Take new rates and a new pool."""
        set_rules(self.state.context.rules, settings)

    def champion(self) -> Network:
        """Return the best network so far."""
        return self._network(int(self._counters["champion"]))

    def stats(self) -> PopulationStats:
        """Return the population's functions, and the sizes of its species."""
        counts = np.zeros(len(ACTIVATIONS), np.int64)
        count_functions(self.state, counts)
        species = self.state.species[: self._counters["n_species"]]
        return PopulationStats(
            counts,
            species_sizes=tuple(species["size"].tolist()),
            species_ids=tuple(species["id"].tolist()),
            score_quartiles=score_quartiles(self._generation_at("parents")["score"]),
        )

    def individuals(self) -> tuple[Individual, ...]:
        """Return the champion, and then the best of each species."""
        bests = self.state.ranking[self.state.species["first_rank"][: self._counters["n_species"]]]
        return tuple(map(self.individual, [int(self._counters["champion"]), *bests.tolist()]))

    def individual(self, index: int) -> Individual:
        """Return the network and the genes of the genome at this index."""
        network = self._network(index)
        ids = network.slot_ids.tolist()
        genes = [
            Gene(number, -ids[source] if recurrent else ids[source], ids[target], weight, enabled)
            for number, source, target, weight, enabled, recurrent in genes_of(self.state.genomes, index).tolist()
        ]
        return Individual(network, genes, int(self.state.genomes.members["species_id"][index]))

    def population(self) -> Population | None:
        """Return the last scored generation."""
        return population_of(self.state, self.objective) if self.generation >= 0 else None

    def ancestry(self) -> tuple[Ancestor, ...]:
        """Return the champion's ancestors that changed its shape, and then the champion."""
        return ancestors_of_champion(self.state, self.objective) if self.generation >= 0 else ()

    def species_lives(self) -> tuple[SpeciesLife, ...]:
        """Return the living species, and those of the dead that mattered most."""
        return species_lives(self.state)

    def pack(self) -> Arrays:
        """Return the population after the last whole generation."""
        return pack_state(self.state) | pack(archive=self._archive)

    def _unscored_children(self) -> np.ndarray:
        children = self._counters["children"] + np.arange(self._counters["population"])
        return children[~self.state.genomes.members["scored"][children]]

    def _generation_at(self, half: str) -> np.ndarray:
        """Return the members that are the "parents" or the "children"."""
        first = int(self._counters[half])
        return self.state.genomes.members[first : first + int(self._counters["population"])]

    def _limit_records(self) -> None:
        forget_ancestors(self.state.ancestry, self._generation_at("parents"))
        forget_species(self.state)

    def _set_fitness(self) -> None:
        """Set the parents' fitness. Only a table's loss has a natural zero, so on other tasks it goes by rank."""
        parents = self._generation_at("parents")
        losses = parents["selection_loss"]
        if self.objective.rows is not None:
            parents["fitness"] = 1 / np.maximum(losses, SMALLEST_LOSS)
        else:
            parents["fitness"] = (len(losses) - np.sort(losses).searchsorted(losses)) ** 2

    def _network(self, index: int) -> Network:
        return network_of(self.state.genomes, self.objective, index)
