import zipfile
from pathlib import Path

from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.storage.database import Visitor
from neuro.storage.listing import settings_text
from neuro.storage.run_file import portable_file, read_run_file
from neuro.storage.store import Store
from tests.builders import finished_run

OWNER = Visitor("owner", sees_all=True)


def test_settings_are_those_that_differ_and_then_the_changes():
    assert settings_text(Recipe.create(DataChoice("sine"), "neat")) == "defaults"
    assert settings_text(Recipe.create(DataChoice("sine"), "vafnn", {"hidden": 0})) == "hidden=0"
    recipe = Recipe.create(DataChoice("sine"), "ha-neat", {"population": 30})
    recipe = recipe.changed(1200, recipe.settings.model_copy(update={"add_node": 0.25}))
    first, later = settings_text(recipe).split("; ")
    assert first == "population=30"
    assert later.startswith("after generation 1,200: ")
    assert "0.25" in later


def test_a_version_1_store_gets_its_settings_from_its_files_and_passes_over_a_damaged_one(home):
    with zipfile.ZipFile(Path(__file__).with_name("version-1") / "store.zip") as file:
        file.extractall(home)
    (home / "runs" / "bens.neuro").write_bytes(b"cut")
    store = Store(home)
    expected = {"adas": settings_text(store.open(OWNER, "adas").checkpoint.recipe), "bens": "unknown"}
    assert {run.id: run.settings for run in store.runs(OWNER)} == expected
    assert all(run.has_rows and not run.lacks_its_rows for run in store.runs(OWNER))


def test_a_run_that_was_saved_without_its_rows_lacks_them(home):
    run, store = finished_run(generations=2), Store(home)
    store.add_file("me", "bare", read_run_file(portable_file(run.checkpoint(), run.task, with_data=False), "bare"))
    store.save("me", "whole", run.checkpoint(), run.task)
    assert {run.id: run.lacks_its_rows for run in store.runs(OWNER)} == {"bare": True, "whole": False}
