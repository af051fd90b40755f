"""Medians and quartiles over replicates, and whether a difference is more than noise."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import Literal, NamedTuple

import numpy as np

from neuro.algorithms.catalogue import find_algorithm
from neuro.experiments.plan import Contestant, Key, Plan
from neuro.experiments.replicate import Outcome
from neuro.experiments.significance import SIGNIFICANCE, advantage, p_value, why_untestable
from neuro.tasks.metric import Metric

Finding = Literal["better", "worse", "equal", "noise", "unknown"]
_NEGLIGIBLE_RATIO = 0.01
_NEGLIGIBLE_SHARE = 0.001
_NEGLIGIBLE_SCORE = 1e-10


class Quartiles(NamedTuple):
    """The median of a measure, and the quartiles around it."""

    q25: float
    median: float
    q75: float


@dataclass(frozen=True, eq=False)
class Standing:
    """One contestant's replicates so far, by number."""

    place: int
    contestant: Contestant
    outcomes: dict[int, Outcome]
    failures: dict[int, str]

    def values(self, measure: str) -> dict[int, float]:
        """Return one measure of each replicate that has it."""
        outcomes = self.outcomes.items()
        return {number: outcome.measures[measure] for number, outcome in outcomes if measure in outcome.measures}

    def quartiles(self, measure: str) -> Quartiles | None:
        """Return the quartiles of one measure, or None if no replicate has it."""
        values = list(self.values(measure).values())
        return Quartiles(*np.quantile(values, [0.25, 0.5, 0.75]).tolist()) if values else None

    @property
    def n_solved(self) -> int:
        """How many replicates reached the task's goal."""
        return len(self.values("evaluations_to_solve"))

    @cached_property
    def activations(self) -> Counter[str]:
        """How many hidden nodes have each function, over all replicates."""
        return sum((Counter(outcome.activations) for outcome in self.outcomes.values()), Counter())


class Verdict(NamedTuple):
    """How another contestant compares with the leader."""

    other: Standing
    finding: Finding
    """What the leader is, against the other."""
    p_value: float | None = None
    """With Bonferroni's correction. It is 1 for practically equal scores, and None where there is no test."""


@dataclass(frozen=True, eq=False)
class Results:
    """An experiment's outcomes so far, by contestant."""

    plan: Plan
    standings: list[Standing]

    @classmethod
    def of(cls, plan: Plan, outcomes: Mapping[Key, Outcome]) -> "Results":
        """Sort outcomes by contestant."""
        standings = [Standing(place, contestant, {}, {}) for place, contestant in enumerate(plan.contestants)]
        for (place, number), outcome in sorted(dict(outcomes).items()):
            if outcome.failure:
                standings[place].failures[number] = outcome.failure
            else:
                standings[place].outcomes[number] = outcome
        return cls(plan, standings)

    @property
    def networks(self) -> list[Standing]:
        """The contestants that are not baselines."""
        return [standing for standing in self.standings if not standing.contestant.is_baseline]

    @cached_property
    def own_measure(self) -> str | None:
        """What every network's algorithm maximises, if they agree and there is no test score to judge them by."""
        if self.plan.has_test:
            return None
        measures = {find_algorithm(standing.contestant.algorithm).own_measure for standing in self.networks}
        return measures.pop() if len(measures) == 1 else None

    @property
    def measure(self) -> str:
        """The name of the measure that contestants are judged by."""
        if self.plan.has_test:
            return self.plan.metric.test_key
        return self.own_measure or self.plan.metric.train_key

    @property
    def metric(self) -> Metric:
        """The direction and the scale of `measure`."""
        if self.own_measure:
            return Metric("score", self.own_measure.capitalize(), higher_is_better=True)
        return self.plan.metric

    @cached_property
    def leader(self) -> Standing | None:
        """The network contestant with the best median, or among equals the best mean."""

        def rank(standing: Standing) -> tuple[float, float]:
            return self._median_loss(standing), fmean(self.losses(standing).values())

        return min((standing for standing in self.networks if standing.outcomes), key=rank, default=None)

    @property
    def tied_with_leader(self) -> list[Standing]:
        """The other networks with exactly the leader's median."""
        if not self.leader:
            return []
        others = [standing for standing in self.networks if standing.outcomes and standing is not self.leader]
        return [other for other in others if self._median(other) == self._median(self.leader)]

    @property
    def why_no_verdict(self) -> str:
        """A sentence on why there is no verdict and what to do about it, or "" if there is one."""
        if reason := why_untestable(self.plan):
            return reason
        if any(len(standing.outcomes) + len(standing.failures) < self.plan.n_replicates for standing in self.standings):
            return "A test that is repeated as results come in finds false differences. Let the experiment finish."
        return ""

    def verdicts(self) -> list[Verdict]:
        """Return how the leader compares with each other contestant that has results."""
        if not self.leader:
            return []
        others = [other for other in self.standings if other is not self.leader and other.values(self.measure)]
        if self.why_no_verdict:
            return [Verdict(other, "unknown") for other in others]
        return [self._verdict(self.leader, other) for other in others]

    def losses(self, standing: Standing) -> dict[int, float]:
        """Return each replicate's loss. On a ratio scale it is a logarithm, or one wild fold would drown the rest."""
        metric = self.metric
        scores = standing.values(self.measure)
        if metric.scale == "ratio":
            scores = {number: math.log(score + 1e-12) for number, score in scores.items()}
        return {number: metric.loss(score) for number, score in scores.items()}

    def _verdict(self, leader: Standing, other: Standing) -> Verdict:
        ours, theirs = self.losses(leader), self.losses(other)
        uncorrected = p_value(self.plan, ours, theirs, second_is_baseline=other.contestant.is_baseline)
        if uncorrected is None:
            return Verdict(other, "unknown")
        if self._are_practically_equal(leader, other):
            return Verdict(other, "equal", 1.0)
        # The same results chose the leader, so every pair with a network in it had its chance to be tested.
        n_baselines = len(self.standings) - len(self.networks)
        n_pairs = math.comb(len(self.standings), 2) - math.comb(n_baselines, 2)
        corrected = min(uncorrected * n_pairs, 1.0)
        if corrected >= SIGNIFICANCE:
            return Verdict(other, "noise", corrected)
        return Verdict(other, "better" if advantage(self.plan, ours, theirs) > 0 else "worse", corrected)

    def _are_practically_equal(self, first: Standing, second: Standing) -> bool:
        if not self._are_close(self._median(first), self._median(second)):
            return False
        if self.plan.metric.goal is None:
            return True
        # At a ceiling the medians tie, even if one contestant falls short on almost half of its seeds.
        return self._are_close(*(fmean(standing.values(self.measure).values()) for standing in (first, second)))

    def _are_close(self, first: float, second: float) -> bool:
        if self.own_measure:
            return math.isclose(first, second, abs_tol=_NEGLIGIBLE_SHARE)
        negligible = _NEGLIGIBLE_SHARE if self.metric.scale == "share" else _NEGLIGIBLE_SCORE
        return math.isclose(first, second, rel_tol=_NEGLIGIBLE_RATIO, abs_tol=negligible)

    def _median_loss(self, standing: Standing) -> float:
        return self.metric.loss(self._median(standing))

    def _median(self, standing: Standing) -> float:
        return median(standing.values(self.measure).values())
