import json
import os
import signal
import subprocess
import sys

import pytest

from benchmarks.harness import NEURO
from neuro.cli import main
from tests.builders import finished_run


@pytest.fixture
def neuro(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["neuro", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return call


def test_evolve_prints_one_json_object_with_the_runs_figures(neuro):
    options = ["--algorithm", "ha-neat", "--seed", 3, "--generations", 200, "--set", "population=30", "--json"]
    code, out, _ = neuro("evolve", "circles", *options)
    result, champion = json.loads(out), finished_run("circles", generations=200, seed=3, population=30).champion
    assert (code, result["generations"]) == (0, 200)
    assert (result["train_error"], result["test_error"]) == (champion.train_error, champion.test_error)
    assert result["connections"] == champion.network.n_connections
    assert result["hidden_nodes"] == sum(result["activations"].values()) == champion.network.n_hidden


def test_xor_has_no_test_error(neuro):
    _, out, _ = neuro("evolve", "xor", "--algorithm", "vafnn", "--set", "hidden=1", "--json")
    assert (json.loads(out)["train_error"], json.loads(out)["test_error"]) == (0, None)


def test_a_file_with_two_targets_is_reported_beside_the_linear_model(neuro, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("a,x,b\n" + "".join(f"{x * x},{x},{-x}\n" for x in range(30)))
    code, out, _ = neuro("evolve", table, "--target", "a", "--target", "b", "--generations", 10)
    assert code == 0
    assert "Test error" in out
    assert "linear model" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing.csv"], "neither a file nor a built-in"),
        (["xor", "--algorithm", "magic"], "The algorithms are"),
        (["xor", "--set", "parsimony"], "NAME=VALUE"),
        (["xor", "--algorithm", "neat", "--set", "population=0"], "from 2 to 2,000"),
        (["xor", "--generations", "-1"], "generations must be"),
        (["xor", "--seconds", "nan"], "seconds must be"),
        (["xor", "--seed", "-1"], "seed must be"),
        (["iris", "--target", "Species"], "'species'"),
        (["iris", "--size", "50"], "generated"),
    ],
)
def test_a_mistake_exits_with_2_and_one_message(neuro, arguments, message):
    code, out, err = neuro("evolve", *arguments, "--json")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_ctrl_c_reports_what_it_has():
    command = [NEURO, "evolve", "moons", "--seconds", "600", "--json"]
    environment = {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", **os.environ, "TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        seen = b""
        while seen.count(b"training error") < 3:
            seen += process.stderr.read1()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, b"Traceback" in err) == (130, False)
    assert json.loads(out)["generations"] > 0


def test_evolving_does_not_import_streamlit():
    script = "import sys, neuro.cli, neuro.runs.warm_up, neuro.views.summary; print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
