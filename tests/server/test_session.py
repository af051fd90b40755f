import pytest

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.server.frames import View, ViewedRun, frame
from neuro.server.open_runs import MAX_EARLIER_RUNS
from neuro.views.text.changes import change_notes
from tests.builders import play_to, story, wait_until


def test_a_rate_changes_in_mid_run_and_the_population_starts_a_new_one(session):
    play_to(session, 30)
    first = session.current
    session.change_setting("add_node", 0.2)
    assert (session.current, change_notes(session.recipe)) == (first, [(30, "Add node: 0.2")])
    session.change_setting("population", 20)
    assert (session.recipe.settings.add_node, session.recipe.changes) == (0.2, ())
    wait_until(lambda: session.earlier[0].live is None)
    session.reopen(first.id)
    assert (session.current.id, session.recipe, story(session.current.run)) == (
        first.id,
        first.run.recipe,
        story(first.run),
    )


def test_the_last_few_runs_stay_as_faint_curves(session):
    for seed in range(1, MAX_EARLIER_RUNS + 3):
        play_to(session, 5)
        session.choose_seed(seed)
    traces = frame(ViewedRun.of(session), View(chart="score"))["parts"]["score"]["content"]["data"]
    assert sum(trace["name"] == "earlier" for trace in traces) == MAX_EARLIER_RUNS


def test_a_refused_change_leaves_the_run_as_it_was(session):
    play_to(session, 5)
    run, recipe = session.current, session.recipe
    for mistake in (
        lambda: session.change_setting("population", 0),
        lambda: session.choose_seed(-1),
        lambda: session.set_last_generation(-5),
        lambda: session.choose_data(DataChoice("missing.csv")),
    ):
        with pytest.raises(UserError):
            mistake()
    assert (session.current, session.recipe) == (run, recipe)


def test_play_takes_a_finished_run_further(session):
    play_to(session, 5)
    session.play()
    assert session.recipe.generations == 3005


def test_a_frame_leaves_out_what_the_viewer_has(session):
    parts = frame(ViewedRun.of(session), View())["parts"]
    have = " ".join(part["version"] for part in parts.values())
    assert frame(ViewedRun.of(session), View(have=have))["parts"] == {}
    assert frame(ViewedRun.of(session), View(have=have, node=3))["parts"].keys() == {"prediction"}


def test_a_failed_run_says_why_and_still_draws(session, monkeypatch):
    play_to(session, 20)
    monkeypatch.setattr(session.current.run.algorithm, "advance", lambda *arguments: 1 / 0)
    session.play()
    wait_until(lambda: session.current.snapshot.status == "failed")
    shown = frame(ViewedRun.of(session), View())
    assert "division by zero" in shown["texts"]["message"]
    assert (shown["generation"], shown["can_go_on"]) == (20, False)
    assert 'class="node"' in shown["parts"]["network"]["content"]
