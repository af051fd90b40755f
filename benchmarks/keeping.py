"""Inspecting, predicting, saving and listing: a large network, a million rows, a long run and a thousand runs."""

import json
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from harness import SHARED_DATA, chromium, go_to, open_app, serve
from playwright.sync_api import Page
from reading import median_seconds, numbers

from neuro.data.choice import DataChoice, Upload
from neuro.export import export
from neuro.network.activations import CODES, IDENTITY
from neuro.network.graph import Network, Node
from neuro.network.lossy_pruning import lossy_pruning_path
from neuro.runs.model import Model
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.storage.run_file import portable_file, read_run_file
from neuro.storage.store import Store

CLICK = """async ([clicked, index, awaited]) => {
  const read = () => document.querySelector(awaited)?.outerHTML;
  const [before, started] = [read(), performance.now()];
  const target = [...document.querySelectorAll(clicked)].at(index);
  target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  const waiting = () => (read() === before || !read()) && performance.now() < started + 20000;
  while (waiting()) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - started;
}"""


def large_run() -> Run:
    """50 nodes and 300 connections, on 10,000 rows."""
    random, table = np.random.default_rng(0), numbers(10_000, 10)
    table["y"] = np.sin(table["x0"]) + table["x1"] * table["x2"]
    nodes = []
    for node in range(11, 61):
        if node == 60:
            sources = range(11, 60)
        else:
            earlier_layers = range(1, min(node, 10 * (node // 10) + 1))
            sources = random.choice(earlier_layers, 5 if node < 16 else 4, replace=False)
        function = IDENTITY if node == 60 else CODES[random.choice(["tanh", "gaussian", "relu", "sin"])]
        nodes.append(Node(node, function, [(int(source), random.normal(0, 0.5)) for source in (0, *sources)]))
    network = Network.from_nodes(nodes, n_inputs=10, n_outputs=1, rule="value")
    assert network.n_connections == 300
    data = DataChoice("large.csv", upload=Upload.of(table.to_csv(index=False).encode()))
    return Run(replace(Recipe.create(data, "vafnn"), start=network))


def finished(data: DataChoice, algorithm: str) -> Run:
    run = Run(Recipe.create(data, algorithm))
    run.finish()
    return run


def predicting(run: Run) -> dict[str, float]:
    model, frame = Model(run.champion.network, run.problem.encoder), run.problem.table.frame
    frame = frame.sample(1_000_000, replace=True, random_state=0).reset_index(drop=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(export(model, "onnx"), options)
    columns: dict[str, pd.Series] = {port.name: frame[port.name] for port in session.get_inputs()}
    feeds = {
        name: column.fillna("").to_numpy(object) if column.dtype == "str" else column.to_numpy(float)
        for name, column in columns.items()
    }
    ours, theirs = median_seconds(lambda: model.predict(frame)), median_seconds(lambda: session.run(None, feeds))
    return {"connections": model.network.n_connections, "neuro_ms": 1000 * ours, "onnxruntime_ms": 1000 * theirs}


def clicks(page: Page) -> dict[str, float]:
    def click(clicked: str, index: int, awaited: str) -> float:
        page.wait_for_timeout(700)
        return page.evaluate(CLICK, [clicked, index, awaited])

    page.wait_for_selector(".node")
    nodes = [click(".node", index, ".st-key-still-node svg") for index in range(3, 48, 5)]
    formulas = []
    for _ in range(4):
        formulas.append(click('[role="tab"]', 4, ".katex-html"))
        click('[role="tab"]', 9, '[data-testid="stDownloadButton"]')
    others = {
        "flow": (1, ".value"),
        "inputs": (2, ".scatterlayer .trace"),
        "genome": (5, "canvas"),
        "prune": (7, ".st-key-still-after svg"),
    }
    tabs: dict[str, list[float]] = {name: [] for name in others}
    for name in [*others] * 3:
        tabs[name].append(click('[role="tab"]', *others[name]))
    return {
        **{f"{name}_ms": statistics.median(times) for name, times in tabs.items()},
        "first_node_ms": nodes[0],
        "node_ms": statistics.median(nodes),
        "first_formula_ms": formulas[0],
        "formula_ms": statistics.median(formulas),
    }


def runs_page(page: Page) -> dict[str, float]:
    times = []
    for _ in range(4):
        go_to(page, "Reference")
        page.wait_for_timeout(700)
        times.append(
            page.evaluate(
                CLICK, ['[data-testid="stHeader"] a[href$="runs"]', 0, '[data-testid="stDataFrame"] canvas[width]']
            )
        )
    return {"first_ms": times[0], "median_ms": statistics.median(times)}


def main() -> None:
    engine = finished(DataChoice(str(SHARED_DATA / "paper" / "engine.csv"), ("torque", "nox_emissions")), "ha-neat")
    content, large = portable_file(engine.checkpoint(), engine.task), large_run()
    others = {name: finished(DataChoice(name), "memetic") for name in ("concrete", "penguins")}
    figures = {
        "engine_file_kb": len(content) / 1000,
        "engine_save_ms": 1000 * median_seconds(lambda: portable_file(engine.checkpoint(), engine.task)),
        "engine_open_ms": 1000 * median_seconds(lambda: read_run_file(content, "engine").run()),
        "lossy_path_seconds": median_seconds(
            lambda: list(lossy_pruning_path(large.champion.network, large.table_task.training_rows))
        ),
        "a million rows": {
            name: predicting(run) for name, run in ({"engine": engine, "large": large} | others).items()
        },
    }
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        small = finished(DataChoice("xor"), "vafnn")
        started = time.perf_counter()
        for count in range(1000):
            Store(Path(home)).save("visitor", f"run{count}", small.checkpoint(), small.task)
        figures["store_ms"] = time.perf_counter() - started
        (path := Path(home) / "large.neuro").write_bytes(portable_file(large.checkpoint(), large.task))
        with serve(str(path), environment={"NEURO_HOME": home}) as served:
            page = open_app(browser, served.owner_link.replace("?", "inspect?"))
            figures |= {"inspect": clicks(page), "runs page": runs_page(page)}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
