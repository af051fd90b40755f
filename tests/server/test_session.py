import pytest

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.server.frames import Stage, View, frame
from neuro.server.session import MAX_EARLIER_RUNS
from tests.builders import play_to, story, wait_until


def test_a_rate_changes_in_mid_run_and_the_population_starts_a_new_one(workbench):
    play_to(workbench, 30)
    first = workbench.current
    workbench.change_setting("add_node", 0.2)
    assert (workbench.current, workbench.recipe.change_notes()) == (first, [(30, "add_node = 0.2")])
    workbench.change_setting("population", 20)
    assert (workbench.recipe.settings.add_node, workbench.recipe.changes) == (0.2, ())
    wait_until(lambda: workbench.earlier[0].live is None)
    workbench.reopen(first.id)
    assert (workbench.current.id, workbench.recipe, story(workbench.current.run)) == (
        first.id,
        first.run.recipe,
        story(first.run),
    )


def test_the_last_few_runs_stay_as_faint_curves(workbench):
    for seed in range(1, MAX_EARLIER_RUNS + 3):
        play_to(workbench, 5)
        workbench.choose_seed(seed)
    traces = frame(Stage.of(workbench), View(chart="error"))["parts"]["error"]["content"]["data"]
    assert sum(trace["name"] == "earlier" for trace in traces) == MAX_EARLIER_RUNS


def test_a_refused_change_leaves_the_run_as_it_was(workbench):
    play_to(workbench, 5)
    run, recipe = workbench.current, workbench.recipe
    for mistake in (
        lambda: workbench.change_setting("population", 0),
        lambda: workbench.choose_seed(-1),
        lambda: workbench.set_last_generation(-5),
        lambda: workbench.choose_data(DataChoice("missing.csv")),
    ):
        with pytest.raises(UserError):
            mistake()
    assert (workbench.current, workbench.recipe) == (run, recipe)


def test_play_takes_a_finished_run_further(workbench):
    play_to(workbench, 5)
    workbench.play()
    assert workbench.recipe.generations == 3005


def test_a_frame_leaves_out_what_the_viewer_has(workbench):
    parts = frame(Stage.of(workbench), View())["parts"]
    have = " ".join(part["version"] for part in parts.values())
    assert frame(Stage.of(workbench), View(have=have))["parts"] == {}
    assert frame(Stage.of(workbench), View(have=have, node=3))["parts"].keys() == {"prediction"}


def test_a_failed_run_says_why_and_still_draws(workbench, monkeypatch):
    play_to(workbench, 20)
    monkeypatch.setattr(workbench.current.run.algorithm, "advance", lambda *arguments: 1 / 0)
    workbench.play()
    wait_until(lambda: workbench.current.snapshot.status == "failed")
    shown = frame(Stage.of(workbench), View())
    assert "division by zero" in shown["texts"]["message"]
    assert (shown["generation"], shown["can_go_on"]) == (20, False)
    assert 'class="node"' in shown["parts"]["network"]["content"]
