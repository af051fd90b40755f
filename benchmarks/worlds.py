"""Agents in the worlds: their speed beside peers, and how well and how small they learn."""

import argparse
import json
import math
import runpy
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import gymnasium
import numpy as np
from scipy.stats import mannwhitneyu

import neuro
from neuro.api import Evolution
from neuro.network.pruning import prune
from neuro.tasks.worlds.task import world_task

FIRST_SEED = 100
"""The worlds' settings were chosen on seeds below this."""


def evolved(world: str, seed: int, **options: object) -> Evolution:
    return neuro.evolve(world, seed=seed, progress=False, **options)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def spread(values: Sequence[float], form: str = ",.0f") -> str:
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def our_speed(seed: int) -> dict[str, float]:
    """One second of evolving, from the first networks on, with the champions' tests."""
    started = time.process_time()
    run = neuro.start("cartpole", algorithm="ha-neat", seed=seed)
    run.plan(None, 1)
    solved_after = math.inf
    while (seconds := time.process_time() - started) < 1:
        if solved_after == math.inf and run.core.totals.solved_at is not None:
            solved_after = seconds
        run.core.advance()
    return {"speed": run.core.totals.steps / seconds, "solved_after": solved_after}


def peer_speeds(python: str, script: str, seeds: Sequence[int]) -> list[dict[str, float]]:
    command = [python, Path(__file__).parent / "peers" / script, *map(str, seeds)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def speed(options: argparse.Namespace) -> None:
    evolved("cartpole", 0, generations=2)
    python, seeds = options.peer_python, options.seeds
    results = {
        "Neuro, HA-NEAT": [our_speed(seed) for seed in seeds],
        "neat-python with Gymnasium": [peer_speeds(python, "run_neat_python_cartpole.py", [seed])[0] for seed in seeds],
        "gymnax with a fixed JAX network": peer_speeds(python, "run_gymnax_cartpole.py", seeds),
    }
    ours = statistics.median(result["speed"] for result in results["Neuro, HA-NEAT"])
    row("Cart-pole", "Steps per CPU second", "Neuro's lead", "CPU seconds to solve")
    for name, runs in results.items():
        speeds = [run["speed"] for run in runs]
        solved_after = spread([run["solved_after"] for run in runs], ".3f")
        row(name, spread(speeds), f"{ours / statistics.median(speeds):,.1f}×", solved_after)


def exported_return(run: Evolution, environment_id: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        run.model().export("python", Path(folder) / "agent.py")
        agent = runpy.run_path(str(Path(folder) / "agent.py"))["Agent"]()
    environment = gymnasium.make(environment_id)
    total = 0.0
    for episode in range(100):
        observation, _ = environment.reset(seed=episode)
        agent.reset()
        is_over = False
        while not is_over:
            observation, reward, has_ended, has_timed_out, _ = environment.step(agent.act(observation))
            total += reward
            is_over = has_ended or has_timed_out
    return total / 100


def in_gymnasium(options: argparse.Namespace) -> None:
    row("Exported to", "Seconds of evolving", "Mean return of 100 episodes")
    for world, environment_id, seconds in (("cartpole", "CartPole-v1", 1), ("mountain-car", "MountainCar-v0", 5)):
        returns = [exported_return(evolved(world, seed, seconds=seconds), environment_id) for seed in options.seeds]
        row(environment_id, seconds, spread(returns, ".1f"))


def blind(options: argparse.Namespace) -> None:
    task = world_task("double-pole-blind")
    row("Algorithm, after 20 s", "Starts passed of 625", "Seeds with 480 or more", "Evaluations")
    for algorithm in options.algorithm or ("cma-es", "ha-neat", "neat", "vafnn"):
        passed, evaluations = [], []
        for seed in options.seeds:
            run = evolved(task.name, seed, algorithm=algorithm, seconds=20).core
            returns = task.outcomes(run.champion.network, task.test_starts).returns
            passed.append(int((returns >= 1000).sum()))
            evaluations.append(run.totals.evaluations)
        row(algorithm, spread(passed), f"{sum(count >= 480 for count in passed)} of {len(passed)}", spread(evaluations))


def in_class(options: argparse.Namespace) -> None:
    """A minute at the page's starting pace. Each seed's champion then meets starts that nothing else has used."""
    row("World", "Generations", "Seeds that complete one new start", "Of 64 new starts, completed")
    for world in ("car", "bird"):
        task = world_task(world)
        firsts, counts = [], []
        for seed in options.seeds:
            network = evolved(world, seed, generations=60 * task.pace).model().network
            outcomes = task.outcomes(network, task.world.starts(np.random.default_rng(seed), 64))
            completed = outcomes.returns[0] >= 100 - 1e-3
            firsts.append(completed[0])
            counts.append(completed.sum())
        row(world, 60 * task.pace, f"{sum(firsts)} of {len(firsts)}", spread(counts))


def size_when_solved(world: str, seed: int, algorithm: str, settings: dict[str, str]) -> tuple[int, int] | None:
    """The connections of the first champion that reaches the goal in training, and its generation."""
    task = world_task(world)
    run = evolved(
        world, seed, algorithm=algorithm, settings=settings, callback=lambda run: task.is_solved(run.train_score)
    )
    return (
        (prune(run.model().network).network.n_connections, run.generation) if task.is_solved(run.train_score) else None
    )


def mixing(options: argparse.Namespace) -> None:
    contestants = [
        ("ha-neat", {}),
        *(("neat", {"activation": name}) for name in ("step", "relu", "sigmoid", "gaussian")),
    ]
    row("World", "Functions", "Solved", "Connections when solved", "Generations", "p, against mixed")
    for world in ("car", "bird", "mountain-car", "double-pole"):
        mixed: Sequence[int] = ()
        for algorithm, settings in contestants:
            results = [size_when_solved(world, seed, algorithm, settings) for seed in options.seeds]
            sizes, generations = zip(*filter(None, results), strict=True)
            chance = f"{mannwhitneyu(mixed, sizes).pvalue:.2f}" if mixed else ""
            mixed = mixed or sizes
            solved = f"{len(sizes)} of {len(results)}"
            row(world, settings.get("activation", "mixed"), solved, spread(sizes), spread(generations), chance)


def maze(options: argparse.Namespace) -> None:
    row("Selected by", "Seeds that solve the maze", "Generations to solve it", "The last champion's test score")
    for selection in ("novelty", "fitness"):
        runs = [evolved("maze", seed, settings={"selection": selection}) for seed in options.seeds]
        solved = [run.core.totals.solved_at for run in runs if run.core.totals.solved_at is not None]
        scores = spread([run.test_score for run in runs])
        row(selection, f"{len(solved)} of {len(runs)}", spread(solved) if solved else "", scores)


PARTS = {"speed": speed, "gymnasium": in_gymnasium, "blind": blind, "class": in_class, "mixing": mixing, "maze": maze}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--peer-python", help="a Python with peers/requirements.txt installed, for `speed`")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--algorithm", action="append", help="for `blind`")
    options = parser.parse_args()
    if "speed" in options.parts and not options.peer_python:
        parser.error("speed needs --peer-python")
    options.seeds = range(options.first_seed, options.first_seed + options.seeds)
    for part in options.parts:
        PARTS[part](options)
        print()


if __name__ == "__main__":
    main()
