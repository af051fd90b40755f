"""The modules of `data.cells` are joined into the Python export, where they must read cells as they do apart."""

import ast
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from neuro.data import cells
from neuro.export import export
from neuro.runs.model import Model
from tests.builders import make_network, uploaded


def test_the_modules_define_no_name_twice():
    names = Counter()
    for path in Path(cells.__file__).parent.glob("*.py"):
        for statement in ast.parse(path.read_text(encoding="utf-8")).body:
            match statement:
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    names[name] += 1
                case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                    names[name] += 1
    assert max(names.values()) == 1


def test_the_export_reads_foreign_dates_and_money_as_training_did():
    days = range(1, 29)
    frame = pd.DataFrame(
        {"day": [f"{day}. März 2024" for day in days], "price": [f"{day % 9},50 zł" for day in days], "y": days}
    )
    problem = uploaded(frame).problem(0)
    model = Model(make_network({3: ("tanh", {1: 0.5, 2: 0.3})}), problem.encoder)
    module = {}
    exec(export(model, "python").decode("ascii"), module)
    assert [column.kind for column in problem.encoder.inputs] == ["date", "number"]
    np.testing.assert_allclose(module["predict"](frame), model.predict(problem.table.frame), rtol=1e-4)
