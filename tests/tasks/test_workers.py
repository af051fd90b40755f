"""Scoring in other processes."""

import os
import signal
import subprocess
import sys
import threading
import time
from multiprocessing import active_children

import psutil
import pytest

from neuro.experiments.workers import end_local_workers
from neuro.processes import TASK_WORKER_NAME
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask
from neuro.tasks.loading import load_task
from neuro.tasks.scorer import LocalScorer
from neuro.tasks.task import TaskError
from neuro.tasks.workers import WorkerScorer

TASK_FILE = """
import os, pathlib, sys, time
from neuro.tasks.fitness import FitnessTask
from {sibling} import observation

def fitness(network):
    order = pathlib.Path(__file__).with_name("order").read_text()
    if order == "raise":
        return 1 / 0
    if order == "exit":
        sys.exit(3)
    if order == "die":
        os._exit(1)
    if order == "hang":
        time.sleep(600)
    print("scored")
    return network.activate(observation())[0]

task = FitnessTask(fitness, inputs=2, outputs=1)
"""


@pytest.fixture
def task(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / f"{tmp_path.name}.py").write_text("def observation(): return [0.5, -2]")
    (tmp_path / "mine.py").write_text(TASK_FILE.format(sibling=tmp_path.name))
    (tmp_path / "order").write_text("")
    return load_task(tmp_path / "mine.py")


def order(task, text):
    task.source_file.with_name("order").write_text(text)


def first_networks(task):
    return Run(Recipe.create(TaskChoice.of(task), "neat", {"population": 30})).ask()


def result_of(work):
    try:
        while True:
            next(work)
    except StopIteration as stop:
        return stop.value


def task_workers():
    return [child for child in active_children() if child.name == TASK_WORKER_NAME]


def test_workers_give_the_local_results_and_print_to_standard_error(task, capfd):
    networks = first_networks(task)
    expected = result_of(LocalScorer(task).evaluate(networks))
    capfd.readouterr()
    with WorkerScorer(task, 2) as scorer:
        assert result_of(scorer.evaluate(networks)) == expected
        for worker in task_workers():
            os.kill(worker.pid, signal.SIGINT)
        end_local_workers()
        assert result_of(scorer.evaluate(networks[:1])) == expected[:1]
        assert result_of(scorer.evaluate([])) == []
        assert result_of(scorer.test(networks[0])) is None
    assert not task_workers()
    printed = capfd.readouterr()
    assert (printed.out, printed.err.count("scored")) == ("", 31)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("raise", r"mine.py, line 9: ZeroDivisionError: division by zero"),
        ("exit", r"mine.py, line 11: sys.exit\(3\)"),
        ("die", "ended without an answer"),
    ],
)
def test_a_failure_in_a_worker_is_named(task, text, message):
    order(task, text)
    with WorkerScorer(task, 1) as scorer, pytest.raises(TaskError, match=message):
        result_of(scorer.evaluate(first_networks(task)))


def test_closing_kills_a_hanging_worker_and_the_work_can_go_on(task):
    networks = first_networks(task)
    with WorkerScorer(task, 1, wait_seconds=0) as scorer:
        result_of(scorer.test(networks[0]))
        order(task, "hang")
        work = scorer.evaluate(networks)
        assert next(work)
        scorer.close()
        assert not task_workers()
        order(task, "")
        assert result_of(work) == result_of(LocalScorer(task).evaluate(networks))


def test_a_task_that_cannot_be_sent_says_so():
    lock = threading.Lock()
    task = FitnessTask(lambda network: lock.locked(), inputs=1, outputs=1)
    with WorkerScorer(task, 1) as scorer, pytest.raises(TaskError, match=r"cannot be sent.*lock"):
        result_of(scorer.evaluate(first_networks(task)))


def test_workers_end_when_their_parent_is_killed(task):
    program = (
        "import multiprocessing, sys, time; from neuro.tasks.loading import load_task\n"
        "from neuro.tasks.workers import WorkerScorer\n"
        "scorer = WorkerScorer(load_task(sys.argv[1]), 1); list(scorer.test(None))\n"
        "print(multiprocessing.active_children()[0].pid, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", program, task.source_file], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    for _ in range(300):
        if not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.1)
    pytest.fail("The worker is still running.")


def test_a_cluster_gives_the_local_results_and_names_failures(task):
    from distributed import LocalCluster

    networks = first_networks(task)
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, WorkerScorer(task, 1, scheduler=cluster.scheduler_address) as scorer:
        assert result_of(scorer.evaluate(networks)) == result_of(LocalScorer(task).evaluate(networks))
        order(task, "exit")
        with pytest.raises(TaskError, match=r"mine\.py, line 11"):
            result_of(scorer.evaluate(networks))
