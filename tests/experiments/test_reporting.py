import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.experiments.plan import Contestant, Key, make_plan
from neuro.experiments.presets import PRESETS, preset_plan
from neuro.experiments.replicate import Outcome
from neuro.experiments.statistics import Results
from neuro.experiments.store import ExperimentStore
from neuro.network.activations import CODES
from neuro.server.compare_state import CompareState
from neuro.server.experiment_runner import ExperimentRunner
from neuro.server.experiment_session import ExperimentSession
from neuro.views.charts import comparison
from neuro.views.charts.contestant_names import ContestantNames
from neuro.views.palette import LIGHT
from neuro.views.text.standings import verdict_sentences

PAIR = [Contestant.of("neat", label="First"), Contestant.of("ha-neat", label="Second")]


def results_of(data, *errors, contestants=PAIR, **design):
    plan, _ = make_plan(DataChoice(data), contestants, folds=1, repeats=len(errors[0]), baselines=False, **design)
    outcomes = {
        Key(place, number): Outcome(1, measures={"test_error": error, "train_error": error, "connections": number})
        for place, series in enumerate(errors)
        for number, error in enumerate(series)
    }
    return Results.of(plan, outcomes)


def test_a_box_has_the_quartiles_of_the_table():
    errors = [0.1, 0.2, 0.4, 0.8, 0.9, 1.0]
    chart = comparison.boxes_chart(results_of("sine", errors), LIGHT)
    assert [chart["layout"][axis]["type"] for axis in ("xaxis", "xaxis2")] == ["log", "linear"]
    box = chart["data"][0]
    drawn = [box[part][0] for part in ("lowerfence", "q1", "median", "q3", "upperfence")]
    assert drawn == pytest.approx(np.quantile(errors, [0, 0.25, 0.5, 0.75, 1]))


@given(st.sampled_from(["xor", "iris"]), *[st.lists(st.sampled_from([0, 0.25, 0.5]), min_size=12, max_size=12)] * 2)
def test_a_tied_contestant_is_never_beaten(data, first, second):
    text = " ".join(verdict_sentences(results_of(data, first, second)))
    assert ("tied" in text) == (np.median(first) == np.median(second))
    assert not ("tied" in text and "more than noise" in text)


def test_the_leader_has_the_best_median_in_the_table():
    assert results_of("sine", [0.001, 0.1], [0.02, 0.02]).leader.contestant.label == "Second"


def test_one_stuck_run_does_not_turn_a_win_by_ranks_into_a_loss():
    (verdict,) = results_of("xor", [0] * 19 + [0.75], [0.01] * 20).verdicts()
    assert verdict.finding == "better"


@pytest.mark.parametrize("name", ["table2-cancer", "vafnn-figure5"])
def test_a_papers_button_counts_the_runs_that_its_progress_counts(name):
    preset = PRESETS[name]
    plan, _ = preset_plan(name, preset.find_table([]), quick=True)
    assert preset.n_runs(preset.quick) == len(plan.keys)


def test_no_two_papers_experiments_share_a_claim():
    assert len({preset.claim for preset in PRESETS.values()}) == len(PRESETS)


def test_names_leave_out_what_all_share_and_are_never_cut():
    sweep = {"population": ["10", "20"], "add_node": ["0.1"]}
    names = ContestantNames.of(results_of("sine", [1], contestants=[Contestant.of("ha-neat")], sweep=sweep))
    assert names == (["population=10", "population=20"], "HA-NEAT add_node=0.1")
    pools = [[name for name in CODES if name != missing] for missing in list(CODES)[10:12]]
    contestants = [Contestant.of("ha-neat"), *(Contestant.of("ha-neat", {"pool": pool}) for pool in pools)]
    names = ContestantNames.of(results_of("sine", [1], contestants=contestants)).names
    assert [name.replace("<br>", "") for name in names] == [contestant.label for contestant in contestants]
    assert max(len(line) for name in names for line in name.split("<br>")) <= 28


def test_a_picked_stays_until_another_is_loaded():
    state = CompareState()
    state.follow(DataChoice("moons"), None)
    state.picked = "iris"
    state.follow(DataChoice("moons", noise=0.1), None)
    assert state.picked == "iris"
    state.follow(DataChoice("sine"), None)
    assert state.picked is None


def test_an_experiment_that_one_tab_deleted_cannot_be_resumed_from_another(session, monkeypatch):
    monkeypatch.setattr(ExperimentRunner, "start", lambda runner, *arguments: runner.store.keep(*arguments))
    runner = ExperimentRunner(ExperimentStore(session.user_store.store))
    experiments = ExperimentSession(runner, session.user_store, is_public=False)
    deleted, kept = (experiments.start(*make_plan(DataChoice(name), PAIR)) for name in ("iris", "sine"))
    experiments.delete(deleted)
    with pytest.raises(UserError, match="no longer here"):
        experiments.resume(deleted)
    assert [listing.id for listing in experiments.listings()] == [kept]
