"""Every feature through every interface, at a usual size and at ten times each dimension of the work."""

import argparse
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from harness import (
    NEURO,
    UNLIMITED_SPEED,
    chromium,
    generation,
    go_to,
    open_app,
    open_tab,
    press,
    serve,
    tick_run,
    type_into,
)
from playwright.sync_api import Browser, expect

from neuro import NeuroRegressor


class Size(NamedTuple):
    rows: int = 3000
    columns: int = 12
    population: int = 50
    generations: int = 1

    def budgets(self) -> dict[str, tuple[int, dict[str, int]]]:
        """By algorithm, its generations and settings. Only NEAT has a population."""
        neat = (200 * self.generations, {"population": self.population})
        others = {"vafnn": (20_000 * self.generations, {"patience": 10**9}), "memetic": (40 * self.generations, {})}
        return {"ha-neat": neat, "neat": neat} | (others if self.population == Size().population else {})


SIZES = {
    "usual": Size(),
    "rows": Size(rows=30_000),
    "columns": Size(columns=120),
    "population": Size(population=500),
    "generations": Size(generations=10),
}
seconds: dict[str, dict[str, float]] = defaultdict(dict)


@contextmanager
def timing(feature: str, size: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[feature][size] = time.perf_counter() - started


def make_table(size: Size) -> pd.DataFrame:
    """Skewed numbers with gaps, a category and a date, unlike any table that the algorithms were tuned on."""
    random = np.random.default_rng(11)
    table = pd.DataFrame(random.gamma(2, 3, (size.rows, size.columns - 2)).round(3)).add_prefix("sensor ")
    table["line"] = random.choice(["north", "south", "east", "west"], size.rows)
    table["day"] = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 999, size.rows), "D")
    signal = np.sqrt(table["sensor 0"] * table["sensor 1"]) + 3 * np.cos(table["sensor 2"] / 3)
    signal[table["line"] == "east"] += 1
    table["sensor 3"] = table["sensor 3"].mask(random.random(size.rows) < 0.1)
    return table.assign(output=(signal + random.normal(0, 0.3, size.rows)).round(3))


def commands(name: str, path: Path) -> None:
    def command(feature: str, *arguments: object) -> None:
        with timing(f"command: {feature}", name):
            subprocess.run([NEURO, *map(str, arguments)], check=True, capture_output=True)

    run, budgets = path.with_suffix(".neuro"), SIZES[name].budgets()
    command("describe", "describe", path)
    for algorithm, (generations, settings) in budgets.items():
        options = [
            "--algorithm",
            algorithm,
            "--generations",
            generations,
            *(f"--set={key}={value}" for key, value in settings.items()),
        ]
        command(f"evolve and save, {algorithm}", "evolve", path, *options, "--out", run)
        if algorithm == "ha-neat":
            command("open and resume", "resume", run, "--generations", generations + 1)
            command("predict", "predict", run, path)
            command("export ONNX", "export", run, "--format", "onnx")
            command("draw", "export", run, "--format", "svg")
            command("compare", "compare", path, *options, "--folds", 2, "--repeats", 1)


def estimator(name: str, table: pd.DataFrame) -> None:
    inputs = table.drop(columns="output")
    for algorithm, (generations, settings) in SIZES[name].budgets().items():
        with timing(f"estimator: fit, {algorithm}", name):
            model = NeuroRegressor(algorithm, generations=generations, settings=settings, random_state=0).fit(
                inputs, table["output"]
            )
        if algorithm == "ha-neat":
            with timing("estimator: predict", name):
                model.predict(inputs)
            with timing("estimator: draw", name):
                model.to_svg()


def in_the_page(name: str, path: Path, browser: Browser, address: str) -> None:
    page, budgets = open_app(browser, f"{address}data"), SIZES[name].budgets()
    page.set_default_timeout(120_000)
    page.wait_for_selector(".column-card")
    with timing("page: upload and preview", name):
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_selector('.column-card b[title="output"]')
    for algorithm, (generations, settings) in reversed(budgets.items()):
        query = "".join(f"&{key}={value}" for key, value in settings.items())
        page.goto(f"{address}?data={path.name}&algorithm={algorithm}&generations={generations}{query}")
        page.wait_for_selector('[data-panel="search"] .cartesianlayer')
        page.get_by_label("Speed").fill(UNLIMITED_SPEED)
        with timing(f"page: evolve and draw, {algorithm}", name):
            press(page, "Play")
            page.wait_for_selector(f'[data-generation="{generations}"]')
    with timing("page: inspect", name):
        go_to(page, "Inspect")
        page.wait_for_selector(".neuro-still .node")
    open_tab(page, "Prune")
    with timing("page: prune", name):
        page.get_by_role("radio", name="Lossy").click()
        page.wait_for_selector(".neuro-chart .point")
    open_tab(page, "Predict")
    with timing("page: predict", name):
        page.locator("input[type=file]").set_input_files(path)
        page.get_by_role("button", name="Download the predictions").wait_for()
    open_tab(page, "Export")
    with timing("page: export ONNX", name), page.expect_download():
        page.get_by_role("button", name="ONNX").click()
    go_to(page, "Runs")
    tick_run(page, 1)
    expect(page.get_by_text("1 ticked")).to_be_visible()
    with timing("page: download a run", name), page.expect_download():
        press(page, "Download")
    page.locator("input[type=file]").set_input_files(path.with_suffix(".neuro"))
    expect(page.get_by_text("1 ticked")).to_be_hidden()
    tick_run(page, 1)
    with timing("page: open a run", name):
        press(page, "Open")
        generation(page)
    go_to(page, "Compare")
    page.get_by_role("radio", name="Sweep").click()
    for label, value in (
        ("Values of population", SIZES[name].population),
        ("Folds", 2),
        ("Repeats", 1),
        ("Generations", budgets["ha-neat"][0]),
    ):
        type_into(page, label, str(value))
    with timing("page: compare", name):
        press(page, "Start")
        page.get_by_text("Finished:").wait_for()
    page.context.close()


def start_up() -> None:
    for arguments in (["--help"], ["evolve", "xor"]):
        times = []
        for _ in range(5):
            started = time.perf_counter()
            subprocess.run([NEURO, *arguments], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        print("neuro", *arguments, f"{np.median(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interfaces", nargs="+", choices=["command", "estimator", "page"], help="page needs command")
    interfaces = parser.parse_args().interfaces
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NEURO_HOME"] = folder
        paths = {name: Path(folder) / f"{name}.csv" for name in SIZES}
        start_up()
        estimator("usual", make_table(Size(rows=50)))  # It loads the compiled code.
        for name, size in SIZES.items():
            (table := make_table(size)).to_csv(paths[name], index=False)
            if "command" in interfaces:
                commands(name, paths[name])
            if "estimator" in interfaces:
                estimator(name, table)
        with chromium() as browser, serve() as served:
            for name in SIZES if "page" in interfaces else ():
                in_the_page(name, paths[name], browser, served.address)
    print(pd.DataFrame(seconds).T.sort_index().round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main()
