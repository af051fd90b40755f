import math
import time
from dataclasses import replace

import numpy as np

from neuro.data.choice import DataChoice, Upload
from neuro.network.activations import CODES
from neuro.network.graph import Network, Node
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.snapshot import Snapshot
from neuro.storage.run_file import portable_file, read_run_file
from neuro.tasks.worlds.episodes import network_of
from neuro.tasks.worlds.world import Rule


def make_run(data="moons", algorithm="ha-neat", generations=100, seed=0, **settings):
    choice = DataChoice(data) if isinstance(data, str) else data
    return Run(replace(Recipe.create(choice, algorithm, settings, seed), generations=generations))


def finished_run(*arguments, **settings):
    run = make_run(*arguments, **settings)
    run.finish()
    return run


def snapshot_of(run):
    return Snapshot.of(run)


def make_network(nodes, n_inputs=2, n_outputs=1, rule="value"):
    """`nodes` maps an id to (the function's name, {source id: weight})."""
    built = [Node(node, CODES[name], list(links.items())) for node, (name, links) in nodes.items()]
    return Network.from_nodes(built, n_inputs=n_inputs, n_outputs=n_outputs, rule=rule)


def story(run):
    """Everything that two equal runs have in common."""
    champions = [(kept.generation, kept.network.nodes(), kept.train_score) for kept in run.champions.items]
    population_stats = [
        (when, stats.function_counts.tolist(), stats.species_sizes) for when, stats in run.population_stats.items
    ]
    return run.generation, champions, population_stats


def reopened(run, *, with_data=True):
    return read_run_file(portable_file(run.checkpoint(), run.task, with_data=with_data), "saved.neuro")


def uploaded(frame, **choices):
    return DataChoice("mine.csv", upload=Upload.of(frame.to_csv(index=False).encode()), **choices)


def play_to(session, generation):
    session.set_last_generation(generation)
    session.current.set_pace(math.inf)
    session.play()
    wait_until(lambda: session.current.snapshot.status == "finished")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)


def random_agents(task, count, seed=0):
    """A world's baseline, and then this many networks with random weights."""
    random = np.random.default_rng(seed)
    names = ["bias", *task.encoder.input_labels]
    rules = [
        Rule("", [dict(zip(names, random.normal(size=len(names)), strict=True)) for _ in task.encoder.targets.labels])
        for _ in range(count)
    ]
    return [network_of(rule, task.world, task.objective.rule) for rule in [task.world.baseline, *rules]]
