import json
import os
import signal
import subprocess
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest

from benchmarks.harness import NEURO
from neuro.data.choice import DataChoice, Upload
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Contestant, Key, make_plan
from neuro.experiments.presets import PRESETS, preset_plan
from neuro.experiments.statistics import Results
from neuro.experiments.store import COMMAND_LINE, ExperimentStore
from neuro.storage.database import Visitor
from neuro.storage.store import Store
from neuro.storage.tables import pack_frame
from neuro.views.text.standings import results_json
from tests.builders import uploaded, wait_until

PAIR = [Contestant.of("ha-neat", {"population": 20}), Contestant.of("memetic")]


def experiment(data="iris", contestants=PAIR, **options):
    choice = DataChoice(data) if isinstance(data, str) else data
    plan, table = make_plan(
        choice, contestants, **{"folds": 3, "repeats": 2, "generations": 10, "baselines": False} | options
    )
    return Experiment(plan, Upload.of(pack_frame(table)))


def figures(done):
    return {key: replace(outcome, seconds=0) for key, outcome in done.outcomes.items()}


def ran(study, keep=lambda finished: None, **options):
    study.run(keep, **{"jobs": 1} | options)
    return study


def test_each_repeat_tests_every_row_once_with_the_classes_spread_evenly():
    plan, table = make_plan(DataChoice("penguins"), PAIR, folds=4, repeats=2)
    splits = [plan.problem(table, number).split for number in range(8)]
    for repeat in (splits[:4], splits[4:]):
        assert sorted(np.concatenate([split.test for split in repeat])) == list(range(344))
    assert not np.array_equal(np.sort(splits[0].test), np.sort(splits[4].test))
    assert all(not set(split.test) & set(split.training) for split in splits)
    assert {(table.frame["species"][split.test] == "Chinstrap").sum() for split in splits} == {17}


def test_ordered_folds_never_train_on_the_future():
    data = uploaded(pd.DataFrame({"t": np.arange(60) / 2, "y": np.sin(np.arange(60))}), split="ordered")
    plan, table = make_plan(data, PAIR, folds=3, repeats=1)
    assert [
        (split.training.max(), *split.test[[0, -1]]) for split in (plan.problem(table, n).split for n in range(3))
    ] == [(14, 15, 29), (29, 30, 44), (44, 45, 59)]


def test_twins_get_the_same_folds_and_seeds_and_so_the_same_results():
    twins = figures(ran(experiment(contestants=PAIR[:1] * 2)))
    assert all(twins[Key(0, number)] == twins[Key(1, number)] for number in range(6))
    assert twins[Key(0, 0)] != twins[Key(0, 3)]


def test_a_stored_experiment_resumes_without_repeating_and_its_replicates_open(home):
    store, first = ExperimentStore(Store(home)), experiment()

    def keep_some(finished):
        store.keep("me", first, finished)
        if len(first.outcomes) == 5:
            first.cancel()

    ran(first, keep_some)
    later, repeated = store.unfinished_twin(Visitor("me"), experiment()), []
    ran(later, lambda finished: repeated.append(finished.key))
    assert (len(repeated), set(repeated) & set(first.outcomes)) == (7, set())
    assert results_json(Results.of(later.plan, later.outcomes)) == results_json(
        Results.of(first.plan, ran(experiment()).outcomes)
    )
    run = store.replicate_file(later, Key(1, 1)).run()
    assert run.champion.network.error(run.table_task.test_rows) == later.outcomes[Key(1, 1)].measures["test_error"]
    with pytest.raises(UserError, match="no longer here"):
        store.open(Visitor("other"), later.id)


def test_a_failed_replicate_is_reported_and_the_rest_go_on():
    too_large = Contestant.of("neat", {"population": 2000, "max_added_connections": 5000})
    done = ran(experiment(contestants=[too_large, PAIR[0]]))
    failed, fine = results_json(Results.of(done.plan, done.outcomes))["results"]
    assert (failed["replicates"], len(failed["failures"]), fine["replicates"]) == (0, 6, 6)
    assert "population can be at most" in failed["failures"][0]["message"]


def test_local_workers_give_the_same_results_even_if_one_is_killed():
    study = experiment(generations=40, repeats=4)

    def kill_a_worker(finished):
        if len(study.outcomes) == 3:
            next(child for child in psutil.Process().children() if "popen_loky" in " ".join(child.cmdline())).kill()

    assert figures(ran(study, kill_a_worker, jobs=2)) == figures(ran(experiment(generations=40, repeats=4)))


def test_cancelling_stops_a_replicate_that_would_run_for_ever():
    study = experiment(generations=10**9)
    threading.Timer(0.3, study.cancel).start()
    assert ran(study).outcomes == {}


def test_a_dask_cluster_gives_the_same_results_even_if_a_worker_is_killed():
    from distributed import LocalCluster

    study = experiment(generations=40, repeats=4, baselines=True)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victim = cluster.workers[0].pid

        def kill_a_worker(finished):
            if len(study.outcomes) == 10:
                os.kill(victim, signal.SIGKILL)

        ran(study, kill_a_worker, jobs=-1, scheduler=cluster.scheduler_address)
        assert not psutil.pid_exists(victim) or psutil.Process(victim).status() == psutil.STATUS_ZOMBIE
    assert figures(study) == figures(ran(experiment(generations=40, repeats=4, baselines=True)))


def test_the_command_goes_on_after_a_crash(neuro, home):
    arguments = ["compare", "moons", "--algorithm", "neat", "--algorithm", "vafnn", "--set", "population=30"]
    arguments += ["--generations", "400", "--repeats", "2", "--jobs", "1", "--json"]
    with subprocess.Popen([NEURO, *arguments], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: any(listing.done > 4 for listing in ExperimentStore(Store(home)).listings(COMMAND_LINE)))
        process.kill()
    code, out, err = neuro(*arguments)
    first, second = json.loads(out)["results"]
    assert (code, "Going on after" in err, first["replicates"], second["settings"]) == (0, True, 10, {})
    assert first["test_error"]["q25"] <= first["test_error"]["median"] <= first["test_error"]["q75"]
    assert [entry["label"] for entry in json.loads(out)["baselines"]] == ["Linear model", "Boosted trees"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "iris", "--set", "populaton=5", "--algorithm", "neat"], "Did you mean population"),
        (["compare", "iris", "--sweep", "parsimony=1,x"], "parsimony must be"),
        (["compare", "iris", "--folds", "0"], "folds must be"),
        (["compare", "sine", "--size", "20", "--folds", "20"], "too few"),
        (["compare", "iris", "--contestant", "neet"], "no algorithm"),
        (["reproduce", "table2-engine"], "Save it as engine.csv"),
        (["reproduce", "table9"], "table2-cancer"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(neuro, arguments, message):
    code, _, err = neuro(*arguments)
    assert (code, message in err) == (2, True)


def test_the_presets_have_the_papers_designs():
    def size(name):
        plan, _ = preset_plan(name, DataChoice(PRESETS[name].table), quick=False)
        return sum(not entry.is_baseline for entry in plan.contestants), plan.n_replicates, plan.generations

    assert (size("table2-cancer"), size("vafnn-figure4")) == ((5, 50, 3000), (23, 10, None))
