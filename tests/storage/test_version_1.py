"""The files in `version-1` were written by Neuro 0.2.0, as were the predictions, folds and errors beside them."""

import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from neuro.data.choice import DataChoice, Upload
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Contestant, Key, make_plan
from neuro.experiments.store import ExperimentStore
from neuro.storage import archive, index
from neuro.storage.database import Visitor
from neuro.storage.run_file import read_run_file
from neuro.storage.store import Store
from neuro.storage.tables import pack_frame, unpack_frame

VERSION_1 = Path(__file__).with_name("version-1")
MESSY = VERSION_1 / "messy"
EXPERIMENTS = json.loads((VERSION_1 / "experiments.json").read_text())
ADA, BEN, OWNER = Visitor("ada"), Visitor("ben"), Visitor("owner", sees_all=True)
each_run = pytest.mark.parametrize("name", ["effect", "grade"])


@pytest.fixture
def store(home):
    with zipfile.ZipFile(VERSION_1 / "store.zip") as file:
        file.extractall(home)
    return Store(home)


def assert_predicts_as_it_did(neuro, path, name):
    code, out, _ = neuro("predict", path, MESSY / "new.csv")
    assert code == 0
    expected = pd.read_csv(MESSY / f"{name}-predictions.csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(out)), expected, rtol=1e-4, atol=1e-4)


@each_run
def test_a_run_on_a_messy_table_predicts_what_it_did(neuro, name):
    assert_predicts_as_it_did(neuro, MESSY / f"{name}.neuro", name)


@each_run
def test_an_uploaded_run_is_the_same_when_it_is_saved_again(neuro, store, tmp_path, name):
    store.add_file("ben", "new", read_run_file(MESSY / f"{name}.neuro", name))
    run = store.open(BEN, "new").run()
    store.save("ben", "new", run.checkpoint(), run.task)
    (path := tmp_path / "again.neuro").write_bytes(store.download(BEN, "new", with_data=True))
    assert json.loads(archive.unzipped(path)["run.json"])["version"] == 2
    assert_predicts_as_it_did(neuro, path, name)


@each_run
def test_a_run_without_its_data_goes_on_with_its_table_alone(neuro, tmp_path, name):
    whole, bare = shutil.copy(MESSY / f"{name}.neuro", tmp_path), tmp_path / "bare.neuro"
    members = archive.unzipped(Path(whole))
    del members[archive.TABLE], members[archive.SPLIT]
    bare.write_bytes(archive.zipped(members))
    (other := tmp_path / "other.csv").write_bytes((MESSY / "table.csv").read_bytes().replace(b"900,50", b"800,50"))
    options = ["--generations", 8, "--json"]
    assert "did not evolve on the rows" in neuro("resume", bare, "--data", other, *options)[2]
    resumed = json.loads(neuro("resume", bare, "--data", MESSY / "table.csv", *options)[1])
    expected = json.loads(neuro("resume", whole, *options)[1])
    assert (resumed["train_error"], resumed["test_error"]) == (expected["train_error"], expected["test_error"])


def assert_is_whole(store):
    assert [(run.id, run.name) for run in store.runs(ADA)] == [("adas", "Ada's best")]
    assert [run.id for run in store.runs(BEN)] == ["bens"]
    for listing in store.runs(OWNER):
        run = store.open(OWNER, listing.id).run()
        assert run.champion.network.error(run.table_task.test_rows) == pytest.approx(listing.test_score, rel=1e-4)
    [upload] = store.uploads("ada")
    assert (upload.targets, upload.ignored, upload.read_options.missing) == (("Effect",), ("Grade",), ("Temp=-99",))
    assert upload.upload.read() == (MESSY / "table.csv").read_bytes()


def test_a_store_opens_whole_and_can_then_lose_its_index(store, home):
    assert_is_whole(store)
    (home / "index.sqlite").unlink()
    assert_is_whole(store)
    experiments = ExperimentStore(store)
    assert {listing.id: listing.done for listing in experiments.listings(ADA)} == {"finished": 0, "unfinished": 0}
    assert len(experiments.open(ADA, "finished").pending) == 6


def test_a_migration_that_fails_midway_starts_again(store, home, monkeypatch):
    def write_one(path, content):
        if any(path.parent.iterdir()):
            raise OSError("The disk gave out")
        path.write_bytes(content)

    with monkeypatch.context() as patch:
        patch.setattr(index, "write_atomically", write_one)
        with pytest.raises(UserError, match="gave out"):
            store.runs(ADA)
    with closing(sqlite3.connect(home / "index.sqlite")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    assert_is_whole(Store(home))
    assert len(ExperimentStore(store).open(ADA, "finished").outcomes) == 6


def test_the_runs_of_a_store_without_its_index_are_for_the_owner_link_alone(store, home):
    (home / "index.sqlite").unlink()
    assert store.runs(ADA) == store.runs(BEN) == []
    assert {run.id: store.open(OWNER, run.id).run().generation for run in store.runs(OWNER)} == {"adas": 50, "bens": 30}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_opens_and_goes_on_with_the_same_folds(store, name):
    experiments, expected = ExperimentStore(store), EXPERIMENTS[name]
    experiment = experiments.open(ADA, name)
    plan, table = experiment.plan, unpack_frame(experiment.table.read())
    assert (plan.formats["Mass"].unit, plan.formats["Temp"].gap_codes) == ("kg", ("-99",))
    assert [plan.problem(table, number).split.test.tolist() for number in range(plan.folds)] == expected["test_rows"]
    experiment.run(lambda finished: experiments.keep("ada", experiment, finished), jobs=1)
    outcomes = experiments.open(ADA, name).outcomes
    errors = [outcomes[key].measures["test_error"] for key in plan.keys]
    assert errors == pytest.approx(expected["test_errors"], rel=1e-3)
    for number in range(plan.folds):
        run = experiments.replicate_file(experiment, Key(0, number)).run()
        assert run.problem.split.test.tolist() == expected["test_rows"][number]


def test_an_experiment_whose_table_is_lost_keeps_its_results_and_stores_no_failure(store, home):
    shutil.rmtree(home / "data")
    experiments = ExperimentStore(store)
    experiment = experiments.open(ADA, "unfinished")
    assert experiments.replicate_file(experiment, Key(0, 0)).checkpoint.generation == 20
    experiment.run(lambda finished: experiments.keep("ada", experiment, finished), jobs=1)
    assert "damaged" in experiment.why_unsaved
    assert len(experiments.open(ADA, "unfinished").outcomes) == 3


def test_the_same_plan_finds_its_unfinished_experiment(store):
    experiments = ExperimentStore(store)
    stored = experiments.open(ADA, "unfinished")
    data = replace(stored.plan.data.choice(), source=str(MESSY / "table.csv"))

    def twin(seed):
        plan, _ = make_plan(
            data, [Contestant.of("vafnn", {"hidden": "1"})], folds=3, repeats=1, generations=20, seed=seed
        )
        return experiments.unfinished_twin(ADA, Experiment(plan, stored.table))

    assert (twin(0).id, len(twin(0).outcomes), twin(1)) == ("unfinished", 3, None)


def test_an_experiment_on_a_clean_table_is_found_without_as_is(home):
    def experiment(as_is):
        plan, table = make_plan(DataChoice("moons", as_is=as_is), [Contestant.of("vafnn")], folds=2, repeats=2)
        return Experiment(plan, Upload.of(pack_frame(table)))

    experiments, old = ExperimentStore(Store(home)), experiment(as_is=True)
    experiments.keep("ada", old)
    assert experiments.unfinished_twin(ADA, experiment(as_is=False)).id == old.id
