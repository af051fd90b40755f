import json
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

import neuro as api
from benchmarks.harness import NEURO

TASK = """
import os, time
import neuro

print("loading")
calls = []

def fitness(network):
    calls.append(os.write(1, b"."))
    if len(calls) > 50:
        {trouble}
    return -abs(network.activate([1.0, 0.0])[0] - 1)

task = neuro.FitnessTask(fitness, inputs=2, outputs=1)
"""
SMALL = ["--set", "population=10"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("task.py").write_text(TASK.format(trouble="pass"))


def test_a_task_evolves_resumes_and_exports(neuro):
    first = json.loads(neuro("evolve", "task.py", *SMALL, "--generations", 4, "--out", "a.neuro", "--json")[1])
    assert {"evaluations", "steps", "train_score", "test_score", "solved_at", "hidden_nodes"} < set(first)
    assert "--task" in neuro("resume", "a.neuro", "--generations", 9)[2]
    resumed = json.loads(neuro("resume", "a.neuro", "--task", "task.py", "--generations", 9, "--jobs", 2, "--json")[1])
    command = shlex.split(neuro("export", "a.neuro", "--format", "command")[1])
    assert json.loads(neuro(*command[1:], "--json")[1])["train_score"] == resumed["train_score"]
    assert neuro("export", "a.neuro", "--format", "csv")[1].startswith("generation,train_score,test_score,")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evolve", "task.py", "--target", "y"], "--target applies to a table"),
        (["evolve", "task.py", "--algorithm", "memetic"], "takes only tables"),
        (["app", "--task", "nothing.py"], "no file"),
    ],
)
def test_mistakes_get_a_message(neuro, arguments, message):
    code, out, err = neuro(*arguments)
    assert (code, out) == (2, "")
    assert message in err


def test_a_task_that_raises_is_saved_first(neuro):
    Path("task.py").write_text(TASK.format(trouble="1 / 0"))
    code, out, err = neuro("evolve", "task.py", *SMALL, "--out", "a.neuro", "--json")
    assert (code, out) == (2, "")
    assert "ZeroDivisionError" in err
    assert api.load("a.neuro").generation >= 3


def test_ctrl_c_saves_a_task_that_hangs_and_its_prints_stay_out_of_the_json():
    Path("task.py").write_text(TASK.format(trouble="print('stuck', flush=True); time.sleep(600)"))
    command = [NEURO, "evolve", "task.py", *SMALL, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert any(b"stuck" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 130
    assert api.load(result["run"]).generation == result["generations"] >= 3
