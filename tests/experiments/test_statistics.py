import numpy as np
import pytest
from scipy import stats

from benchmarks.verdicts import Design, simulate
from neuro.data.choice import DataChoice
from neuro.experiments.plan import Contestant, Key, make_plan
from neuro.experiments.replicate import Outcome
from neuro.experiments.significance import SAFETY_FACTOR, corrected_t_test
from neuro.experiments.statistics import Results
from neuro.views.charts import comparison
from neuro.views.palette import LIGHT
from neuro.views.text.standings import replicate_table, results_json, summary_table, verdict_sentences

DIFFERENCES = np.random.default_rng(0).normal(0.4, 1, 50)


def test_without_overlap_it_is_the_plain_paired_test():
    plain = stats.ttest_1samp(DIFFERENCES, 0).pvalue
    assert corrected_t_test(DIFFERENCES, 0, 49) == pytest.approx(SAFETY_FACTOR * plain)


def test_overlapping_folds_widen_the_doubt_as_nadeau_and_bengio_have_it():
    statistic = stats.ttest_1samp(DIFFERENCES, 0).statistic / np.sqrt(1 + 50 * 0.25)
    assert corrected_t_test(DIFFERENCES, 0.25, 10) == pytest.approx(SAFETY_FACTOR * 2 * stats.t.sf(statistic, 10))


def test_a_few_equal_differences_prove_nothing():
    assert [corrected_t_test(np.array(few), 0.25, 10) for few in ([0, 0, 0], [1, 1, 1], [1, 2])] == [1, 0.5, None]


@pytest.mark.parametrize(
    ("design", "classifies", "least_power"),
    [
        (Design("shuffled", 5, 2), False, 0.6),
        (Design("shuffled", 1, 10), True, 0.1),
        (Design("ordered", 5, 2), False, 0.3),
        (Design("grouped", 5, 2), False, 0.2),
        (Design("truth table", 1, 10), True, 0.6),
    ],
    ids=str,
)
def test_equal_contestants_seldom_get_a_verdict_and_a_better_one_often_does(design, classifies, least_power):
    rates = simulate(design, classifies, "line", n_trials=60)
    assert max(rates.false_among_2, rates.false_among_5, rates.false_among_23) <= 0.05
    assert rates.found_among_2 >= least_power


def two_contestants(data, errors, folds=5, repeats=4, n_missing=0):
    plan, _ = make_plan(data, [Contestant.of("neat")] * 2, folds=folds, repeats=repeats, baselines=False)
    random = np.random.default_rng(0)
    outcomes = {}
    for key in plan.keys[: len(plan.keys) - n_missing]:
        error = errors[key.contestant] * random.lognormal(0, 1e-5)
        outcomes[key] = Outcome(1, measures={"test_error": error, "train_error": error, "commonest_class_error": 0.3})
    return Results.of(plan, outcomes)


@pytest.mark.parametrize(
    ("data", "design", "advice"),
    [
        (DataChoice("sine", split="ordered"), {"folds": 1}, "at least 3 folds"),
        (DataChoice("sine", split="ordered"), {"folds": 2}, "at least 3 folds"),
        (DataChoice("penguins", group="island"), {"folds": 1}, "at least 3 folds"),
        (DataChoice("sine", test_share=0), {}, "Set some test rows aside"),
        (DataChoice("sine"), {"folds": 2, "repeats": 1}, "Add folds or repeats"),
        (DataChoice("sine"), {"n_missing": 1}, "Let the experiment finish"),
    ],
)
def test_a_design_that_cannot_measure_noise_says_what_to_change(data, design, advice):
    reported = results_json(two_contestants(data, [0.01, 0.5], **design))
    assert list(reported["p_values"].values()) == [None]
    assert reported["verdicts"][1].startswith("No verdict.")
    assert advice in reported["verdicts"][1]


@pytest.mark.parametrize(
    ("data", "errors", "finding"),
    [
        ("sine", [0.01451, 0.01454], "equal"),
        ("sine", [1e-15, 1e-13], "equal"),
        ("iris", [0.0261, 0.0264], "equal"),
        ("sine", [0.0145, 0.0150], "better"),
    ],
)
def test_practically_equal_errors_are_never_a_win(data, errors, finding):
    (verdict,) = two_contestants(DataChoice(data), errors).verdicts()
    assert verdict.finding == finding
    assert (verdict.p_value < 0.05) == (finding == "better")


def test_the_commonest_class_stands_beside_the_verdicts():
    assert verdict_sentences(two_contestants(DataChoice("iris"), [0.1, 0.2]))[-1].endswith("median error of 30.0%.")


def sweep():
    grid = {"population": ["10", "20"], "add_node": ["0.1", "0.2"]}
    return make_plan(DataChoice("sine"), [Contestant.of("neat")], sweep=grid, repeats=2, baselines=False)[0]


def test_a_tie_for_the_best_median_is_called_one():
    outcomes = {
        Key(place, number): Outcome(1, measures={"test_error": level})
        for place, level in enumerate([1, 0.1, 0.1, 3])
        for number in range(10)
    }
    results = Results.of(sweep(), outcomes)
    assert verdict_sentences(results)[0].endswith(f", tied with {results.networks[2].contestant.label}.")


def test_a_clear_gap_is_called_real_and_a_slight_one_noise():
    plan, random = sweep(), np.random.default_rng(0)
    outcomes = {
        Key(place, number): Outcome(1, measures={"test_error": level * random.lognormal(0, 0.1)})
        for place, level in enumerate([1, 0.1, 0.104, 3])
        for number in range(10)
    }
    results = Results.of(plan, outcomes)
    _, real, noise = verdict_sentences(results)
    assert ("by more than noise" in real, real.count("p < 0.001"), "Noise could explain" in noise) == (True, 2, True)
    assert np.array(comparison.heat_map(results, LIGHT)["data"][0]["z"]) == pytest.approx(
        np.array([[1, 0.1], [0.104, 3]]), rel=0.1
    )


@pytest.mark.parametrize(
    "chart",
    [
        comparison.curves_chart,
        comparison.boxes_chart,
        comparison.size_chart,
        comparison.activations_chart,
        comparison.heat_map,
    ],
)
def test_an_experiment_with_no_results_yet_can_be_shown(chart):
    results = Results.of(sweep(), {})
    assert "layout" in chart(results, LIGHT)
    assert (len(summary_table(results)), len(replicate_table(results)), verdict_sentences(results)) == (4, 0, [])
