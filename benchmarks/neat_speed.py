"""HA-NEAT beside Radiate and neat-python on the paper's tables: generations per CPU second, on the same rows."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import SHARED_DATA

from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.warm_up import warm_up

TABLES = {
    "engine": DataChoice(str(SHARED_DATA / "paper" / "engine.csv"), ("torque", "nox_emissions")),
    "cholesterol": DataChoice(str(SHARED_DATA / "paper" / "cholesterol.csv"), ("ldl", "vldl", "hdl")),
    "cancer": DataChoice("cancer"),
}
PEERS = {"Radiate": "run_radiate.py", "neat-python with NumPy": "run_neat_python.py"}
Result = dict[str, float]


def run_ours(data: DataChoice, seed: int) -> Result:
    run = Run(Recipe.create(data, "ha-neat", seed=seed))
    started = time.process_time()
    run.finish()
    speed, network = run.generation / (time.process_time() - started), run.champion.network
    error = float(np.mean((network.outputs(run.table_task.training_rows) - run.problem.training.targets) ** 2))
    return {"speed": speed, "error": error, "hidden_nodes": network.n_hidden, "connections": network.n_connections}


def run_peer(python: str, script: str, data: DataChoice, seed: int, generations: int) -> Result:
    training = data.problem(seed).training
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder) / "rows.npz"
        np.savez(rows, **{name: np.ascontiguousarray(array, np.float32) for name, array in training._asdict().items()})
        command = [python, Path(__file__).parent / "peers" / script, rows, str(seed), str(generations)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def report(name: str, results: list[Result], worst_counted: float, ours: float | None = None) -> float:
    """A run that never grows a network races through its generations, so it counts only if its error is good."""
    counted = [result for result in results if result["error"] < worst_counted] or results
    speed = statistics.median(result["speed"] for result in counted)
    hidden, links = (statistics.fmean(result[key] for result in counted) for key in ("hidden_nodes", "connections"))
    error = statistics.median(result["error"] for result in counted)
    lead = f"{ours / speed:.1f}×" if ours else ""
    cells = (name, f"{len(counted)} of {len(results)}", f"{speed:,.0f}", lead, f"{hidden:.1f}", f"{links:.0f}")
    print("|", " | ".join(cells), f"| {error:.4f} |")
    return speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", required=True, help="a Python with peers/requirements.txt installed")
    parser.add_argument("--seeds", type=int, default=5)
    # The peers slow down as their networks grow, so a shorter run than our 3,000 generations favours them.
    parser.add_argument("--peer-generations", type=int, default=1000)
    parser.add_argument("--table", choices=TABLES, action="append")
    arguments = parser.parse_args()
    warm_up("ha-neat")
    for table in arguments.table or TABLES:
        data, seeds = TABLES[table], range(arguments.seeds)
        linear = Run(Recipe.create(data, "ha-neat")).task.baseline().train_score if table == "engine" else np.inf
        print(
            f"\n{table}\n| Contestant | Runs | Generations/s | Our lead | Hidden nodes | Connections | Training MSE |"
        )
        ours = report("HA-NEAT", [run_ours(data, seed) for seed in seeds], linear)
        for name, script in PEERS.items():
            results = [
                run_peer(arguments.peer_python, script, data, seed, arguments.peer_generations) for seed in seeds
            ]
            report(name, results, linear, ours)


if __name__ == "__main__":
    main()
