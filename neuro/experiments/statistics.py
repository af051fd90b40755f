"""Medians and quartiles over replicates, and whether a difference is more than noise."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuro.experiments.plan import Contestant, Key, Plan
from neuro.experiments.replicate import Outcome

SIGNIFICANCE = 0.05
LEAST_PAIRS = 3


class Quartiles(NamedTuple):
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
        return {number: own.measures[measure] for number, own in self.outcomes.items() if measure in own.measures}

    def quartiles(self, measure: str) -> Quartiles | None:
        values = list(self.values(measure).values())
        return Quartiles(*np.quantile(values, [0.25, 0.5, 0.75]).tolist()) if values else None

    @cached_property
    def activations(self) -> Counter[str]:
        return sum((Counter(own.activations) for own in self.outcomes.values()), Counter())


class Verdict(NamedTuple):
    """How another contestant compares with the leader."""

    other: Standing
    pairs: int
    p_value: float | None
    """With Holm's correction for the number of comparisons. None while there are too few pairs."""
    leader_is_better: bool


@dataclass(frozen=True, eq=False)
class Results:
    plan: Plan
    standings: list[Standing]

    @classmethod
    def of(cls, plan: Plan, outcomes: Mapping[Key, Outcome]) -> "Results":
        standings = [Standing(place, contestant, {}, {}) for place, contestant in enumerate(plan.contestants)]
        for (place, number), outcome in sorted(dict(outcomes).items()):
            if outcome.failure:
                standings[place].failures[number] = outcome.failure
            else:
                standings[place].outcomes[number] = outcome
        return cls(plan, standings)

    @property
    def networks(self) -> list[Standing]:
        return [own for own in self.standings if not own.contestant.is_baseline]

    @property
    def measure(self) -> str:
        """What contestants are judged by."""
        if self.plan.has_test_rows:
            return "test_error"
        return "fitness" if all(own.contestant.algorithm == "vafnn" for own in self.networks) else "train_error"

    @cached_property
    def leader(self) -> Standing | None:
        """The network contestant with the best median, or among equals the best mean."""
        losses = {own: list(self._losses(own).values()) for own in self.networks if own.outcomes}
        return min(losses, key=lambda own: (np.median(losses[own]), np.mean(losses[own])), default=None)

    @property
    def tied_with_leader(self) -> list[Standing]:
        medians = {own: spread.median for own in self.networks if (spread := own.quartiles(self.measure))}
        best = medians.pop(self.leader) if self.leader else None
        return [own for own, median in medians.items() if median == best]

    def verdicts(self) -> list[Verdict]:
        if not self.leader:
            return []
        others = [own for own in self.standings if own is not self.leader and own.values(self.measure)]
        gaps = [paired_differences(self._losses(own), self._losses(self.leader)) for own in others]
        p_values = holm([corrected_t_test(own, self.plan.test_to_training) for own in gaps])
        return [
            Verdict(other, len(own), p, bool(own.sum() > 0))
            for other, own, p in zip(others, gaps, p_values, strict=True)
        ]

    def _losses(self, standing: Standing) -> dict[int, float]:
        """Squared errors are compared by their ratios, or one wild fold would drown all the others."""
        values = standing.values(self.measure)
        if self.measure == "fitness":
            return {number: 1 - value for number, value in values.items()}
        return values if self.plan.classifies else {number: math.log(value + 1e-12) for number, value in values.items()}


def paired_differences(first: Mapping[int, float], second: Mapping[int, float]) -> np.ndarray:
    return np.array([first[number] - second[number] for number in first if number in second])


def corrected_t_test(differences: np.ndarray, test_to_training: float) -> float | None:
    """Nadeau and Bengio's two-sided test. Folds share training rows, so more repeats cannot remove all the doubt."""
    from scipy.special import stdtr

    if (count := len(differences)) < LEAST_PAIRS:
        return None
    mean, spread = abs(differences.mean()), math.sqrt((1 / count + test_to_training) * differences.var(ddof=1))
    if spread < 1e-12:
        return 1.0 if mean < 1e-9 else 0.0
    return float(2 * stdtr(count - 1, -mean / spread))


def holm(p_values: list[float | None]) -> list[float | None]:
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    corrected, highest = list(p_values), 0.0
    for rank, (p, place) in enumerate(ranked):
        corrected[place] = highest = max(highest, min(p * (len(ranked) - rank), 1.0))
    return corrected
