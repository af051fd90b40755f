"""The memetic algorithm's cross-validated accuracy, beside the linear model, boosted trees and Operon."""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tables import OTHER_TABLES, baselines, errors_of, folds, load, unseen_splits, unseen_tables

from neuro.data.choice import DataChoice
from neuro.data.problem import Problem
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.warm_up import warm_up
from neuro.tasks.table.task import TableTask

PAPER_CASES = (("engine", 2, 17), ("engine", 2, 35), ("engine", 5, 0), ("cholesterol", 2, 0), ("cancer", 2, 0))
Row = dict[str, float]


def start(problem: Problem, seed: int, seconds: float | None, settings: dict[str, Any]) -> Run:
    """A new memetic run."""
    return Run(
        Recipe.create(DataChoice("fold"), "memetic", settings, seed).with_budget(None, seconds), TableTask(problem)
    )


def fit_fold(problem: Problem, seed: int, seconds: float | None, settings: dict[str, Any]) -> Row:
    """Our errors and the baselines' on one split. Without `seconds`, the run has its default budget."""
    run = start(problem, seed, seconds, settings)
    run.finish(seconds)
    network = run.champion.network
    ours = errors_of(
        (network.probabilities if problem.classifies else network.outputs)(run.table_task.test_rows), problem
    )
    contestants = dict(zip(("ours", "linear", "trees"), (ours, *baselines(problem)), strict=True))
    figures = {
        f"{name} {kind}": value for name, errors in contestants.items() for kind, value in errors._asdict().items()
    }
    return figures | {"connections": network.n_connections}


def race_operon(problem: Problem, seed: int, python: str, settings: dict[str, Any]) -> Row:
    """Operon runs to its end. Ours then runs until its recommended network has as low a test error, or for as long."""
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder) / "rows.npz"
        np.savez(rows, **problem.training._asdict(), test_inputs=problem.test.inputs, test_targets=problem.test.targets)
        command = [python, Path(__file__).parent / "peers" / "run_operon.py", rows, str(seed)]
        operon = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    run = start(problem, seed, operon["seconds"], settings)
    while run.champion.test_score > operon["error"] and run.evolve_seconds < operon["seconds"]:
        run.advance()
    reached = run.champion.test_score <= operon["error"]
    return operon | {"share": run.evolve_seconds / operon["seconds"] if reached else np.inf}


def over_folds(jobs: int, task: Callable[..., Row], problems: Iterable[Problem], *more: Any) -> dict[str, list[float]]:
    """joblib gives each worker one thread."""
    rows = Parallel(jobs)(delayed(task)(problem, seed, *more) for seed, problem in enumerate(problems))
    return {key: [row[key] for row in rows] for key in rows[0]}


def paper(arguments: argparse.Namespace, settings: dict[str, Any]) -> None:
    """The HA-NEAT paper's three tables."""
    print("| Table | Limit | Seconds | Ours | Linear | Boosted trees | Connections (median, most) |")
    for name, seconds, limit in PAPER_CASES:
        limited = settings | {"max_connections": limit}
        results = over_folds(arguments.jobs, fit_fold, folds(name, arguments.repeats), seconds, limited)
        middle = statistics.fmean if name == "cancer" else statistics.median
        errors = " | ".join(f"{middle(results[f'{who} error']):.5f}" for who in ("ours", "linear", "trees"))
        sizes = results["connections"]
        print(f"| {name} | {limit or ''} | {seconds} | {errors} | {statistics.median(sizes):.0f}, {max(sizes)} |")


def unseen(arguments: argparse.Namespace, settings: dict[str, Any]) -> None:
    """Tables that the score was not tuned on, with the default budget."""
    splits = {name: unseen_splits(name, classify, arguments.seeds) for name, classify in unseen_tables().items()}
    print_loss_ratios(splits, arguments.jobs, None, settings)


def others(arguments: argparse.Namespace, settings: dict[str, Any]) -> None:
    """The tables that the score was tuned on."""
    print_loss_ratios({name: folds(name, 1) for name in OTHER_TABLES}, arguments.jobs, arguments.seconds, settings)


def print_loss_ratios(
    splits: Mapping[str, Iterable[Problem]], jobs: int, seconds: float | None, settings: dict[str, Any]
) -> None:
    """Each table's mean loss over the baselines', then the median and the worst. One easy table would sway a mean."""
    print("| Table | Loss over linear | Loss over boosted trees | The same, on the worst split | Connections |")
    over_linear, over_trees, sizes = [], [], []
    for name, problems in splits.items():
        results = over_folds(jobs, fit_fold, problems, seconds, settings)
        ours, linear, trees = (np.array(results[f"{who} loss"]) for who in ("ours", "linear", "trees"))
        over_linear.append(ours.mean() / linear.mean())
        over_trees.append(ours.mean() / trees.mean())
        sizes.append(statistics.median(results["connections"]))
        ratios = f"{over_linear[-1]:.2f} | {over_trees[-1]:.2f} | {max(ours / trees):.2f}"
        print(f"| {name} | {ratios} | {sizes[-1]:.0f} |", flush=True)
    for title, pool in (("Median", statistics.median), ("Worst", max)):
        print(f"| {title} | {pool(over_linear):.2f} | {pool(over_trees):.2f} | | {pool(sizes):.0f} |")


def operon(arguments: argparse.Namespace, settings: dict[str, Any]) -> None:
    """The race with Operon, on the regression tables."""
    print("| Table | Operon's error | Operon's seconds | Our share of that time (median) | Folds within half |")
    for name in (name for name in OTHER_TABLES if not load(name)[2]):
        results = over_folds(arguments.jobs, race_operon, folds(name, 1), arguments.peer_python, settings)
        error, seconds, share = (statistics.median(results[key]) for key in ("error", "seconds", "share"))
        print(
            f"| {name} | {error:.3g} | {seconds:.1f} | {share:.2%} | {sum(s <= 0.5 for s in results['share'])} of 5 |"
        )


def main() -> None:
    parts = {"unseen": unseen, "paper": paper, "others": others, "operon": operon}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts, nargs="+")
    parser.add_argument("--repeats", type=int, default=10, help="of 5-fold cross-validation on the paper's tables")
    parser.add_argument("--seeds", type=int, default=3, help="splits of each unseen table")
    parser.add_argument("--seconds", type=float, default=5, help="for each fit on the other tables")
    parser.add_argument("--pool", help="other functions than the default")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--peer-python", help="a Python with peers/requirements.txt installed")
    arguments = parser.parse_args()
    warm_up("memetic")
    for part in arguments.part:
        parts[part](arguments, {"pool": arguments.pool} if arguments.pool else {})


if __name__ == "__main__":
    main()
