import csv
import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.encoder import as_numbers, fit_encoder
from neuro.data.reading.options import ReadOptions
from neuro.export import export
from neuro.export.spreadsheet import history_csv, to_csv
from neuro.network.activations import CODES
from neuro.runs.model import Model
from neuro.views.text.formula import equations
from tests.builders import finished_run, make_network, uploaded

HOSTILE = "\"'''\\ <b>$x_1$</b> %} ü"


def mixed_table(n_rows, seed):
    random = np.random.default_rng(seed)
    size, days = random.normal(5000, 2, n_rows), random.integers(0, 900, n_rows)
    town = random.choice(
        ["Oslo", HOSTILE, "=cmd", *map("rare {}".format, range(40))], n_rows, p=[0.32] * 3 + [0.001] * 40
    )
    value = np.sin(size) + days / 400 + (town == "Oslo")
    columns = {
        HOSTILE: np.where(random.random(n_rows) < 0.05, -200, size),
        "_0": pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).mask(random.random(n_rows) < 0.05),
        "town": pd.Series(town).mask(random.random(n_rows) < 0.05),
    }
    grades = np.array(["=low", HOSTILE, "high"])[np.digitize(value, [0.8, 1.8])]
    return pd.DataFrame(columns | {"value": value, "twice": value**2, "grade": grades, "is": value > 1})


def by_python(model, frame):
    module = {}
    source = export(model, "python").decode("ascii")
    assert not re.search(
        r"^(import|from) (?!math|re\b|unicodedata|collections|contextlib|dat|functools|typing|numpy)", source, re.M
    )
    exec(source, module)
    return module["predict"](frame)


def by_onnx(model, frame):
    content = export(model, "onnx")
    onnx.checker.check_model(content, full_check=True)
    feeds = {
        column.name: frame[column.name].fillna("").to_numpy(object)
        if column.kind == "category"
        else as_numbers(frame[column.name])
        for column in model.encoder.inputs
    }
    return np.column_stack(onnxruntime.InferenceSession(content).run(model.encoder.target_names, feeds))


def assert_same_predictions(found, expected, model):
    assert found.shape == expected.shape
    spans = [scale.span for scale in getattr(model.encoder.targets, "columns", ())]
    agree = abs(found - expected) <= 1e-4 * np.array(spans) if spans else found == expected
    assert agree.mean() >= 0.999


@pytest.mark.parametrize("targets", [("value", "twice"), ("grade",), ("is",)], ids=["numbers", "classes", "two"])
@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "neat"])
def test_python_and_onnx_predict_as_the_evolved_network_does(algorithm, targets):
    data = uploaded(
        mixed_table(400, 0),
        targets=targets,
        inputs=(HOSTILE, "_0", "town"),
        read_options=ReadOptions(missing=("-200",)),
    )
    run = finished_run(data, algorithm, 3000 if algorithm == "vafnn" else 60)
    model, new = Model(run.champion.network, run.problem.encoder), mixed_table(3000, 1)
    expected = model.predict(model.read(new.to_csv(index=False).encode(), "new.csv", ReadOptions()).inputs)
    as_lists = {name.upper() if name == "town" else name: column.tolist() for name, column in new.items()}
    for found in (by_python(model, new), by_python(model, as_lists), by_onnx(model, new)):
        assert_same_predictions(found, expected, model)


@pytest.mark.parametrize("function", CODES)
def test_python_and_onnx_have_every_function(function):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(-3, 9, (5000, 3)), columns=["a", "b", "y"])
    nodes = {7: (function, {0: 0.3, 1: 4.1, 2: -1.7}), 8: ("cos", {}), 3: ("tanh", {7: 0.5, 8: 0.1})}
    model = Model(make_network(nodes), fit_encoder(frame, ["y"], classify=False))
    for found in (by_python(model, frame), by_onnx(model, frame)):
        assert_same_predictions(found, model.predict(frame), model)


@pytest.fixture(scope="module")
def run():
    data = uploaded(
        mixed_table(400, 0),
        targets=("value",),
        inputs=(HOSTILE, "_0", "town"),
        read_options=ReadOptions(missing=("-200",)),
    )
    return finished_run(data, "memetic", 60, pool="tanh")


def test_json_graphml_and_svg_hold_the_network_and_the_users_words(run):
    network = run.champion.network
    model = Model(network, run.problem.encoder)
    document = json.loads(export(model, "json"))
    assert [link["weight"] for node in document["nodes"] for link in node["links"]] == network.weights.tolist()
    graph = nx.read_graphml(io.BytesIO(export(model, "graphml")))
    assert (graph.nodes["1"]["label"], document["inputs"][0]["name"]) == (HOSTILE, HOSTILE)
    assert graph.number_of_edges() == np.count_nonzero(network.sources)
    tips = [element.get("data-tip", "") for element in ElementTree.fromstring(export(model, "svg")).iter()]
    assert any(tip.startswith(HOSTILE) for tip in tips)
    latex = export(model, "latex").decode()
    assert r"\textless{}b\textgreater{}\$x\_1\$" in latex
    assert len(re.findall(r"(?<!\\)\{", latex)) == len(re.findall(r"(?<!\\)\}", latex))


def test_the_formula_computes_the_prediction_from_raw_values():
    frame = pd.DataFrame(
        {"year": np.linspace(1990.5, 2020, 30), "mass": np.linspace(9, -3, 30), "y": np.arange(30.0) + 7000}
    )
    nodes = {7: ("tanh", {0: 0.3, 1: 2.1, 2: -0.7}), 9: ("sin", {1: 5}), 3: ("identity", {7: 0.5, 2: 1e-5})}
    for output in ("identity", "cos"):
        network = make_network(nodes)
        model = Model(
            replace(network, functions=np.uint32([*network.functions[:2], CODES[output]])),
            fit_encoder(frame, ["y"], classify=False),
        )
        values = {name: column.to_numpy() for name, column in frame.items()} | {"tanh": np.tanh, "cos": np.cos}
        for [line] in equations(model, digits=6, width=999):
            line = re.sub(r" \\cdot 10\^\{(.*?)\}", r"e\1", line).replace(r"\,", "*").replace("&=", "=")
            exec(re.sub(r"\\text|\\operatorname|[{}]", "", line), values)
        assert values["y"] == pytest.approx(model.predict(frame)[:, 0], abs=0.01)


def test_spreadsheets_get_text_and_never_a_formula(run):
    frame = pd.DataFrame({"=name": ["=1+1", "@x", "-2", "+a,b", "-"], "number": [-1.5, 2, 3, 4, np.nan]})
    rows = list(csv.reader(io.StringIO(to_csv(frame).decode())))
    assert list(zip(*rows, strict=True)) == [
        ("'=name", "'=1+1", "'@x", "-2", "'+a,b", "-"),
        ("number", "-1.5", "2", "3", "4", ""),
    ]
    history = pd.read_csv(io.BytesIO(history_csv(run.champions.items, run.task.metric)))
    assert history["test_error"].tolist() == pytest.approx([kept.test_score for kept in run.champions.items])


def test_python_and_onnx_clip_an_input_that_had_far_values():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(0, 9, (60, 3)), columns=["a", "b", "y"])
    frame.loc[:2, "a"] = 9999
    encoder = uploaded(frame, test_share=0).problem(0).encoder
    model = Model(make_network({3: ("identity", {1: 1.0})}), encoder)
    assert model.predict(frame).max() < 100
    for found in (by_python(model, frame), by_onnx(model, frame)):
        assert_same_predictions(found, model.predict(frame), model)
