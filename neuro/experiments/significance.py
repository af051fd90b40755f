"""Whether a difference between two contestants is more than noise, given what differs between the replicates."""

import math
from collections.abc import Mapping

import numpy as np

from neuro.experiments.plan import Plan

SIGNIFICANCE = 0.05
LEAST_PAIRS = 3
MOST_DEGREES_OF_FREEDOM = 10
"""Repeats reuse the same rows, so they cannot go on adding evidence."""
SAFETY_FACTOR = 2
"""The t-test is approximate, and too bold with few rows or groups. benchmarks/verdicts.py checks these constants."""

Losses = Mapping[int, float]
"""A contestant's loss in each replicate, by the replicate's number."""


def why_untestable(plan: Plan) -> str:
    """Return why this design cannot tell a difference from noise and what to change, or "" if it can."""
    if not plan.has_test and not plan.table_choice.is_truth_table:
        scores = f"Training {plan.metric.name}s"
        return f"{scores} do not show which contestant is better on new rows. Set some test rows aside."
    if plan.has_test_rows and plan.folds < LEAST_PAIRS:
        if plan.table_choice.split == "ordered":
            return f"In an ordered split, every repeat tests the same rows. Use at least {LEAST_PAIRS} folds."
        if plan.table_choice.group:
            return f"With groups, repeats may test the same few groups again. Use at least {LEAST_PAIRS} folds."
    if plan.n_replicates < LEAST_PAIRS:
        more = "repeats" if plan.shared_task else "folds or repeats"
        return f"It takes {LEAST_PAIRS} runs of each contestant to measure the noise. Add {more}."
    return ""


def p_value(plan: Plan, first: Losses, second: Losses, *, second_is_baseline: bool) -> float | None:
    """Return the two-sided p-value of one comparison in a testable design, or None with too few shared replicates."""
    differences = {number: first[number] - second[number] for number in first if number in second}
    if len(differences) < LEAST_PAIRS:
        return None
    if not plan.has_test_rows:
        # In a world or a truth table, only the seeds vary. Many runs tie at the best score, which suits ranks.
        return _sign_test(differences) if second_is_baseline else _rank_test(first, second)
    if plan.table_choice.split == "ordered":
        return corrected_t_test(_fold_means(differences, plan.folds), 1 / plan.folds, MOST_DEGREES_OF_FREEDOM)
    share = 1 / plan.folds if plan.folds > 1 else plan.table_choice.share_tested
    most_degrees = MOST_DEGREES_OF_FREEDOM
    if plan.table_choice.group:
        # There may be no more groups than folds.
        most_degrees = min(most_degrees, plan.folds - 1)
    return corrected_t_test(np.array(list(differences.values())), share / (1 - share), most_degrees)


def advantage(plan: Plan, first: Losses, second: Losses) -> float:
    """Return a number that is positive if the test behind `p_value` leans towards the first contestant."""
    if plan.has_test_rows:
        return sum(second[number] - first[number] for number in first if number in second)
    # A single stuck run can turn the means the other way, and at a ceiling the medians tie.
    return float(np.sign(np.subtract.outer(list(second.values()), list(first.values()))).sum())


def _rank_test(first: Losses, second: Losses) -> float:
    """Mann and Whitney's test, with its correction for ties."""
    from scipy.stats import mannwhitneyu

    return float(np.nan_to_num(mannwhitneyu(list(first.values()), list(second.values())).pvalue, nan=1))


def _sign_test(differences: Losses) -> float:
    """A baseline scores the same on every seed. Ranks would take those copies for evidence."""
    from scipy.stats import binomtest

    signs = [difference > 0 for difference in differences.values() if difference]
    return float(binomtest(sum(signs), len(signs)).pvalue) if signs else 1.0


def corrected_t_test(differences: np.ndarray, test_to_training: float, most_degrees: int) -> float | None:
    """Return the p-value of Nadeau and Bengio's two-sided test.

    Folds share training rows, so more repeats cannot remove all the doubt.
    """
    from scipy.special import stdtr

    count = len(differences)
    if count < LEAST_PAIRS or not np.isfinite(differences).all():
        return None
    degrees = min(count - 1, most_degrees)
    mean = abs(differences.mean())
    spread = math.sqrt((1 / count + test_to_training) * differences.var(ddof=1))
    if spread < 1e-12:
        # Counts of wrong labels can agree by chance, so equal differences are worth only their signs.
        return 1.0 if mean < 1e-9 else SAFETY_FACTOR * 0.5**degrees
    return min(SAFETY_FACTOR * 2 * float(stdtr(degrees, -mean / spread)), 1.0)


def _fold_means(differences: Losses, n_folds: int) -> np.ndarray:
    """The repeats of an ordered fold test the same rows, so together they are one observation."""
    by_fold: dict[int, list[float]] = {}
    for number, difference in differences.items():
        by_fold.setdefault(number % n_folds, []).append(difference)
    return np.array([np.mean(repeats) for repeats in by_fold.values()])
