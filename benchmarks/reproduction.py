"""Both papers' experiments in full through `neuro reproduce`, and the figures that bear on each of their claims."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from harness import NEURO, SHARED_DATA

from neuro.data.choice import DataChoice, Upload
from neuro.experiments import significance
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Key
from neuro.experiments.presets import PRESETS, preset_plan
from neuro.experiments.replicate import run_replicate
from neuro.experiments.statistics import Results, Standing
from neuro.experiments.store import COMMAND_LINE, ExperimentStore
from neuro.network.activations import ACTIVATIONS
from neuro.network.editing import shared_nodes, subnetwork
from neuro.network.graph import Network
from neuro.storage.store import Store
from neuro.storage.tables import pack_frame
from neuro.views.charts.comparison import median_curves
from neuro.views.text.standings import summary_table, verdict_sentences


def timed(home: Path, *arguments: str) -> str:
    """Wall time, and the memory of the command with its workers in the first and the last third."""
    started, sizes = time.perf_counter(), []
    command, variables = [str(NEURO), *arguments], os.environ | {"NEURO_HOME": str(home)}
    with psutil.Popen(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while True:
            try:
                sizes.append(sum(member.memory_info().rss for member in (process, *process.children())) / 1e6)
                assert process.wait(0.5) == 0
                break
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue
    early, _, late = (max(part, default=0) for part in np.array_split(sizes, 3))
    return f"{time.perf_counter() - started:.1f} s, {early:.0f} MB and then {late:.0f} MB"


def p_value(results: Results, first: Standing, second: Standing, measure: str) -> str:
    """One comparison's p-value, without the correction for making many."""
    values = [
        results.losses(standing) if measure == results.measure else standing.values(measure)
        for standing in (first, second)
    ]
    return f"p = {significance.p_value(results.plan, *values):.2g}"


def table_2(results: Results, store: ExperimentStore, experiment: Experiment) -> None:
    mixed, *homogeneous = results.networks
    for other in homogeneous:
        tests = (
            f"{name} {p_value(results, mixed, other, name)}" for name in ("test_error", "all_nodes", "all_connections")
        )
        print(f"HA-NEAT against {other.contestant.label}:", ", ".join(tests))
    print(
        "Functions:", {name: round(count / mixed.activations.total(), 2) for name, count in mixed.activations.items()}
    )
    print("With more than one function:", sum(len(outcome.activations) > 1 for outcome in mixed.outcomes.values()))
    for standing in results.networks:
        generations, (_, medians, _) = median_curves(standing, logarithmic=False)
        spread = standing.quartiles("all_connections")
        reached = generations[(medians[:, 0] <= 1.25 * medians[-1, 0]).argmax()]
        print(
            f"{standing.contestant.label}: within 25% of its last training error at {reached:.0f}; connections {spread}"
        )
    networks = [
        store.replicate_file(experiment, Key(0, number)).checkpoint.champion.network for number in mixed.outcomes
    ]
    if networks[0].n_outputs > 1:
        sharing = [network for network in networks if shared_nodes(network)]
        modular = [network for network in sharing if has_a_module_for_each_output(network)]
        print("With shared nodes:", len(sharing), "and a module for each output:", len(modular))


def has_a_module_for_each_output(network: Network) -> bool:
    """Return whether every output has a hidden node that serves it alone."""
    shared = shared_nodes(network)
    return all(set(subnetwork(network, output).node_ids[:-1]) - shared for output in range(network.n_outputs))


def figure_8(results: Results) -> None:
    for standing in results.networks:
        curves = np.array([outcome.curve for outcome in standing.outcomes.values()], float)
        means = {
            int(curves[0, at, 0]): curves[:, at, 1:3].mean(axis=0).round(5).tolist() for at in (1, 2, 4, 7, 10, 20, 40)
        }
        print(
            standing.contestant.label,
            "mean training and test error:",
            means,
            p_value(results, standing, results.networks[0], "test_error"),
        )


def vafnn(results: Results, store: ExperimentStore, experiment: Experiment) -> None:
    champions = [
        store.replicate_file(experiment, Key(0, number)).checkpoint.champion for number in results.networks[0].outcomes
    ]
    print("Variable:", [[ACTIVATIONS[code].name for code in champion.network.functions] for champion in champions])
    for standing in results.networks:
        fitness = np.array(list(standing.values("fitness").values()))
        print(f"{standing.contestant.label}: mean {fitness.mean():.7f}, exactly 1 in {np.count_nonzero(fitness == 1)}")


def cancer_over_seeds(n_seeds: int) -> None:
    """HA-NEAT's cell of Table 2 for several seeds, and pooled. A median of so few wrong labels moves in steps."""
    errors = []
    for seed in range(n_seeds):
        plan, table = preset_plan("table2-cancer", DataChoice("cancer"), quick=False, seed=seed)
        packed = Upload.of(pack_frame(table))
        finished = [run_replicate(plan, packed, Key(0, number)) for number in range(plan.n_replicates)]
        errors.append([replicate.outcome.measures["test_error"] for replicate in finished])
        print(f"Seed {seed}: median {np.median(errors[-1]):.4f}, mean {np.mean(errors[-1]):.4f}", flush=True)
    print(f"Pooled: quartiles {np.quantile(errors, [0.25, 0.5, 0.75]).round(4)}, mean {np.mean(errors):.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="+", choices=["full", "claims", "seeds", "quick", "workers"], help="claims needs full"
    )
    parser.add_argument("--home", type=Path, default=Path(tempfile.mkdtemp()), help="where the experiments are stored")
    arguments = parser.parse_args()
    if "seeds" in arguments.parts:
        cancer_over_seeds(4)
    data = ("--data-dir", str(SHARED_DATA / "paper"))
    for part, options in (("full", ()), ("quick", ("--quick",))):
        for name in PRESETS if part in arguments.parts else ():
            print(name, part, timed(arguments.home / part, "reproduce", name, *data, *options), flush=True)
    for jobs in ("1", "2") if "workers" in arguments.parts else ():
        command = ("compare", "cancer", "--algorithm", "ha-neat", "--jobs", jobs)
        print(*command, timed(arguments.home / "workers", *command), flush=True)
    store = ExperimentStore(Store(arguments.home / "full"))
    for listing in reversed(store.listings(COMMAND_LINE)) if "claims" in arguments.parts else ():
        experiment = store.open(COMMAND_LINE, listing.id)
        results, preset = Results.of(experiment.plan, experiment.outcomes), experiment.plan.preset
        print(
            "",
            listing.title,
            summary_table(results).to_csv(sep="|", index=False),
            *verdict_sentences(results),
            sep="\n",
        )
        if preset.startswith("table2"):
            table_2(results, store, experiment)
        elif preset == "figure8":
            figure_8(results)
        else:
            vafnn(results, store, experiment)


if __name__ == "__main__":
    main()
