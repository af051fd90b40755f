"""The Species and Ancestry tabs' parts of a frame."""

from pathlib import Path

import pytest

from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.frame_cache import FrameCache
from neuro.server.frames import View, ViewedRun, frame
from neuro.server.live import LiveRun
from neuro.storage.run_file import read_run_file
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask
from tests.builders import finished_run, make_run


def viewer(run):
    live, cache = LiveRun(run, lambda live: None), FrameCache()
    return live, lambda tab, choice="": frame(ViewedRun(live), View(tab=tab, choice=choice), cache)["parts"][tab][
        "content"
    ]


@pytest.mark.parametrize(
    ("algorithm", "offered"),
    [("neat", {"species", "ancestry"}), ("vafnn", {"ancestry"}), ("cma-es", set()), ("memetic", set())],
)
def test_only_a_true_line_is_offered(algorithm, offered):
    live, _ = viewer(make_run(algorithm=algorithm))
    assert {tab["name"] for tab in frame(ViewedRun(live), View())["tabs"]} & {"species", "ancestry"} == offered


def test_a_step_outlasts_its_line():
    live, look = viewer(finished_run(generations=20))
    first = look("ancestry", "newest")
    choice, are_latest = f"{first['line']} {first['last']}", set()
    for last_generation in range(30, 330, 10):
        live.set_last_generation(last_generation)
        live.run.finish()
        live.pause()
        later = look("ancestry", choice)
        assert (later["caption"], later["detail"]) == (first["caption"], first["detail"])
        are_latest.add(later["is_latest"])
    assert False in are_latest
    assert look("ancestry", "newest")["caption"].endswith(f"{live.run.champion.train_score:.1%}.")


@pytest.mark.parametrize("tab", ["species", "ancestry"])
def test_an_unscored_run_and_an_unknown_choice_are_harmless(tab):
    task = FitnessTask(lambda network: 1 / 0, inputs=1, outputs=1)
    _, look = viewer(Run(Recipe.create(TaskChoice.of(task), "neat", {}, 0), task))
    assert "No network has a score yet" in look(tab)["picture"]
    _, look = viewer(finished_run(generations=5))
    for choice in ("", "gone 99999", "²", "x -1"):
        assert look(tab, choice)["caption"].startswith(("Generation", "Species"))


def test_a_run_of_version_1_begins_its_record_where_it_is_resumed():
    files = (
        read_run_file(path, path.name) for path in sorted(Path(__file__).parents[1].glob("storage/version-1/*.neuro"))
    )
    run = next(file for file in files if file.checkpoint.recipe.algorithm_info.has_species and file.has_data).run()
    live, look = viewer(run)
    assert f"Generation {run.generation}: the earliest ancestor on record" in look("ancestry")["caption"]
    assert "already there when the record began" in look("species")["caption"]
    live.set_last_generation(run.generation + 30)
    run.finish()
    live.pause()
    others = frame(ViewedRun(live), View(chart="search"))["parts"]["search"]["content"]["data"][-1]
    assert set(others["y"]) == {1}
    assert look("species")["caption"].endswith("the champion belongs to it.")
