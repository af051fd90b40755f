import numpy as np
import pytest
from scipy import stats

from neuro.data.choice import DataChoice
from neuro.experiments.plan import Contestant, Key, make_plan
from neuro.experiments.replicate import Outcome
from neuro.experiments.statistics import Results, corrected_t_test, holm
from neuro.views import contest
from neuro.views.palette import LIGHT
from neuro.views.standings import replicate_table, summary_table, verdict_sentences

DIFFERENCES = np.random.default_rng(0).normal(0.4, 1, 50)


def test_without_overlap_it_is_the_plain_paired_test():
    assert corrected_t_test(DIFFERENCES, 0) == pytest.approx(stats.ttest_1samp(DIFFERENCES, 0).pvalue)


def test_overlapping_folds_widen_the_doubt_as_nadeau_and_bengio_have_it():
    plain = stats.ttest_1samp(DIFFERENCES, 0).statistic
    assert corrected_t_test(DIFFERENCES, 0.25) == pytest.approx(2 * stats.t.sf(plain / np.sqrt(1 + 50 * 0.25), 49))
    assert [corrected_t_test(np.array(own), 0.25) for own in ([0, 0, 0], [1, 1, 1], [1, 2])] == [1, 0, None]


def test_holms_correction():
    assert holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])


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
    assert np.array(contest.heat_map(results, LIGHT)["data"][0]["z"]) == pytest.approx(
        np.array([[1, 0.1], [0.104, 3]]), rel=0.1
    )


@pytest.mark.parametrize(
    "chart",
    [contest.curves_chart, contest.boxes_chart, contest.size_chart, contest.activations_chart, contest.heat_map],
)
def test_an_experiment_with_no_results_yet_can_be_shown(chart):
    results = Results.of(sweep(), {})
    assert "layout" in chart(results, LIGHT)
    assert (len(summary_table(results)), len(replicate_table(results)), verdict_sentences(results)) == (4, 0, [])
