import io
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import r2_score, root_mean_squared_error

from benchmarks.harness import NEURO
from neuro.data.choice import DataChoice
from tests.builders import finished_run


def test_evolve_prints_one_json_object_with_the_runs_figures(neuro):
    options = ["--algorithm", "ha-neat", "--seed", 3, "--generations", 200, "--set", "population=30", "--json"]
    code, out, _ = neuro("evolve", "circles", *options)
    result, champion = json.loads(out), finished_run("circles", generations=200, seed=3, population=30).champion
    assert (code, result["generations"]) == (0, 200)
    assert (result["train_error"], result["test_error"]) == (champion.train_score, champion.test_score)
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
        (["cart-pole"], "Did you mean cartpole?"),
        (["irs"], "neither a file nor a built-in"),
        (["xor", "--algorithm", "magic"], "The algorithms are"),
        (["xor", "--set", "parsimony"], "NAME=VALUE"),
        (["xor", "--algorithm", "neat", "--set", "population=0"], "from 2 to 2,000"),
        (["xor", "--generations", "-1"], "generations must be"),
        (["xor", "--seconds", "nan"], "seconds must be"),
        (["xor", "--seed", "-1"], "seed must be"),
        (["iris", "--target", "Speces"], "'species'"),
        (["iris", "--ignore", "petal"], "nearest name"),
        (["iris", "--kind", "species=colour"], "COL=KIND"),
        (["iris", "--test-share", "1"], "test share must be"),
        (["iris", "--size", "50"], "generated"),
    ],
)
def test_a_mistake_exits_with_2_and_one_message(neuro, arguments, message):
    code, out, err = neuro("evolve", *arguments, "--json")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_ctrl_c_reports_and_saves_what_it_has(neuro):
    command = [NEURO, "evolve", "moons", "--seconds", "600", "--json"]
    environment = {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", **os.environ, "TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        seen = b""
        while seen.count(b"training error") < 3:
            seen += process.stderr.read1()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, b"Traceback" in err) == (130, False)
    stopped = json.loads(out)
    resumed = json.loads(neuro("resume", stopped["run"], "--generations", stopped["generations"] + 5, "--json")[1])
    assert resumed["train_error"] == finished_run("moons", "memetic", stopped["generations"] + 5).champion.train_score


def test_evolving_does_not_import_streamlit():
    script = "import sys, neuro.cli, neuro.runs.warm_up, neuro.views.text.summary; print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


MESSY = "Trial 7\n\nid;Dose;Site;Day;Effect\n" + "".join(
    f"{100 + row};{row % 9},5;{row % 3};{1 + row % 12}/2/2024;{-200 if row % 10 == 0 else row * 3}\n"
    for row in range(40)
)


def test_describe_shows_how_a_table_is_read_and_takes_corrections(neuro, tmp_path):
    (table := tmp_path / "messy.csv").write_text(MESSY)
    first = json.loads(neuro("describe", table, "--json")[1])
    assert (first["rows"], first["targets"]) == (40, ["Effect"])
    assert [column["kind"] for column in first["columns"]] == ["ignored", "number", "number", "ignored", "number"]
    assert (first["columns"][1]["min"], first["columns"][1]["max"]) == (0.5, 8.5)
    assert all(any(hint in note for note in first["notes"]) for hint in ("line 1", "--dates", "--missing=-200"))
    options = ["--missing", "-200", "--dates", "day-first", "--kind", "site=category", "--target", "dose"]
    second = json.loads(neuro("describe", table, *options, "--json")[1])
    assert [column["kind"] for column in second["columns"]] == ["ignored", "number", "category", "date", "number"]
    assert (second["columns"][3]["max"], second["columns"][4]["missing"]) == ("2024-02-12", 4)
    assert "Predict 'Dose' from 3 columns" in neuro("describe", table, *options)[1]


def test_scores_are_in_the_users_units_and_labels(neuro):
    concrete = json.loads(neuro("evolve", "concrete", "--generations", 5, "--json")[1])
    run = finished_run("concrete", "memetic", 5)
    [name], encoder = run.problem.encoder.targets.labels, run.problem.encoder
    true = run.problem.table.frame[name].iloc[run.problem.split.test]
    predicted = encoder.targets.decode(run.champion.network.predict(run.table_task.test_rows))[:, 0]
    assert concrete["rmse"][name] == pytest.approx(root_mean_squared_error(true, predicted))
    assert concrete["r2"][name] == pytest.approx(r2_score(true, predicted))
    iris = json.loads(neuro("evolve", "iris", "--generations", 5, "--json")[1])
    assert iris["accuracy"] == pytest.approx(1 - iris["test_error"])
    assert (iris["classes"][0], list(map(sum, iris["confusion"]))) == ("setosa", [10, 10, 10])


def test_the_exported_command_repeats_the_run(neuro, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("it's messy.csv").write_text(MESSY)
    options = ["--missing=-200", "--dates", "day-first", "--kind", "Site=category", "--algorithm", "ha-neat"]
    options += ["--set", "pool=relu,sin", "--change", "9:add_node=0.4", "--seconds", 0.05, "--out", "a.neuro", "--json"]
    first = json.loads(neuro("evolve", "it's messy.csv", *options)[1])
    command = shlex.split(neuro("export", "a.neuro", "--format", "command")[1])
    again = json.loads(neuro(*command[1:], "--json")[1])
    assert again == {key: first[key] for key in again} | {"evolve_seconds": again["evolve_seconds"]}


def test_predict_matches_columns_by_name_and_handles_gaps_and_new_levels(neuro, tmp_path):
    run, new = tmp_path / "a.neuro", tmp_path / "new.csv"
    neuro("evolve", "penguins", "--generations", 20, "--out", run)
    penguins = DataChoice("penguins").table().frame
    expected = neuro("predict", run, "penguins")[1]
    predicted = pd.read_csv(io.StringIO(expected))
    assert (predicted.iloc[:, 0] == penguins["species"]).mean() > 0.95
    shuffled = penguins.drop(columns="species").iloc[:, ::-1].rename(columns=str.upper)
    shuffled.assign(SEX=shuffled["SEX"].str.title(), extra=1).to_csv(new, sep=";", decimal=",", index=False)
    assert neuro("predict", run, new)[1] == expected
    new.write_text(f"{','.join(shuffled)}\nother,?,,,50,Atlantis\n,,,,,\nmale,4000,190,18,39,Dream\n")
    assert len(neuro("predict", run, new)[1].splitlines()) == 4
    shuffled.drop(columns="ISLAND").to_csv(new, index=False)
    assert neuro("predict", run, new) == (
        2,
        "",
        "Error: new.csv: It has no column 'island', which the network was trained with.\n",
    )


def test_no_other_file_is_overwritten(neuro, tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y\n1,2\n")
    assert neuro("evolve", "xor", "--out", table)[0] == neuro("evolve", "xor", "--out", tmp_path / "no" / "a")[0] == 2
    assert table.read_text() == "x,y\n1,2\n"
