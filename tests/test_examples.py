import json
import re
import runpy
from pathlib import Path

import pytest

from neuro.paths import WEB

EXAMPLES = WEB / "examples"


def test_the_notebook_runs_and_holds_no_outputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [cell for cell in json.loads((EXAMPLES / "table.ipynb").read_text())["cells"] if "outputs" in cell]
    names = {}
    for cell in cells:
        assert cell["outputs"] == []
        exec("".join(cell["source"]), names)
    assert names["model"].scores()["r2"]["body_mass_g"] > 0.7
    assert Path("penguins.neuro").exists()


def test_xor_is_solved_as_a_script(capsys):
    runpy.run_path(str(EXAMPLES / "xor.py"), run_name="__main__")
    cases = re.findall(r"gives (\S+), and should give (\d)", capsys.readouterr().out)
    assert [round(float(output)) for output, _ in cases] == [0, 1, 1, 0]


def test_xor_is_a_task_for_the_command(neuro):
    assert json.loads(neuro("evolve", EXAMPLES / "xor.py", "--generations", 5, "--json")[1])["train_score"] > 2.5


def test_the_pole_is_balanced(capsys):
    pytest.importorskip("gymnasium")
    runpy.run_path(str(EXAMPLES / "cartpole.py"), run_name="__main__")
    assert int(re.search(r"for (\d+) steps", capsys.readouterr().out)[1]) > 150
