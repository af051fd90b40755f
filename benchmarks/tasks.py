"""Your own task: the time of `activate` beside neat-python's, and what a Gymnasium run reaches on fresh episodes."""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np

from neuro.network.activations import CODES
from neuro.network.graph import Network, Node
from neuro.network.rows import BIAS
from neuro.network.single_row import ActiveNetwork

INPUTS = 4
OUTPUTS = 2
LINKS_PER_NODE = 3
CALLS = 500
ROUNDS = 5
FRESH_EPISODES = 100


def random_network(n_nodes: int) -> Network:
    """Return a network in which every node can affect an output. ReLU is among neat-python's cheapest functions."""
    random = np.random.default_rng(n_nodes)
    nodes = []
    for slot in range(1 + INPUTS, 1 + INPUTS + n_nodes):
        others = random.choice(range(1, slot - 1), LINKS_PER_NODE - 1, replace=False).tolist()
        links = [(source, random.uniform(-0.5, 1)) for source in (BIAS, *sorted(others), slot - 1)]
        nodes.append(Node(slot, CODES["relu"], links))
    return Network.from_nodes(nodes, n_inputs=INPUTS, n_outputs=OUTPUTS, rule="value")


def best_seconds(call: Callable[[], object]) -> float:
    """Return the CPU time of one call, from the fastest of many batches."""
    return min(timeit.repeat(call, timer=time.process_time, repeat=20, number=CALLS)) / CALLS


def compare_activate(n_nodes: int, peer_python: str) -> None:
    """Print the times for one graph. The two sides take turns, and must give the same outputs."""
    network = random_network(n_nodes)
    observation = [0.5, -0.25, 0.75, 0.1]
    active = ActiveNetwork(network)
    job = {
        "nodes": [(node.id, node.links[0][1], node.links[1:]) for node in network.nodes()],
        "inputs": list(range(1, 1 + INPUTS)),
        "outputs": network.node_ids[-OUTPUTS:].tolist(),
        "observation": observation,
        "calls": CALLS,
    }
    command = [peer_python, Path(__file__).parent / "peers" / "run_neat_python_activate.py"]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        peer = json.loads(subprocess.check_output(command, input=json.dumps(job), text=True))
        np.testing.assert_allclose(active.activate(observation), peer["outputs"], rtol=1e-4, atol=1e-6)
        theirs.append(peer["seconds"])
        ours.append(best_seconds(lambda: active.activate(observation)))
    making = best_seconds(lambda: ActiveNetwork(replace(network)))  # A copy has nothing prepared yet.
    cells = [f"{seconds * 1e6:.1f} µs" for seconds in (min(ours), min(theirs), making)]
    print(f"| {n_nodes} | {cells[0]} | {cells[1]} | {min(ours) / min(theirs):.2f} | {cells[2]} |")


def fresh_return(environment_id: str, exported: Path) -> float:
    """Return an exported agent's mean return on episodes that neither training nor testing used."""
    agent = runpy.run_path(str(exported))["Agent"]()
    environment = gymnasium.make(environment_id)
    total = 0.0
    for seed in range(FRESH_EPISODES):
        observation, _ = environment.reset(seed=seed)
        agent.reset()
        has_ended = False
        while not has_ended:
            observation, reward, terminated, truncated, _ = environment.step(agent.act(observation))
            total += float(reward)
            has_ended = terminated or truncated
    return total / FRESH_EPISODES


def evolve_agent(environment_id: str, seed: int, seconds: float, jobs: int) -> float:
    """Run the commands as a user would, print a row, and return the agent's score on fresh episodes."""
    neuro = Path(sys.executable).with_name("neuro")
    with tempfile.TemporaryDirectory() as folder:
        run, exported = Path(folder) / "agent.neuro", Path(folder) / "agent.py"
        options = [f"--seed={seed}", f"--seconds={seconds}", f"--jobs={jobs}", f"--out={run}", "--json"]
        result = json.loads(subprocess.check_output([neuro, "evolve", f"gym:{environment_id}", *options]))
        subprocess.check_output([neuro, "export", run, "--format=python", f"--out={exported}"])
        fresh = fresh_return(environment_id, exported)
    scores = " | ".join(f"{score:.1f}" for score in (result["train_score"], result["test_score"], fresh))
    print(f"| {seed} | {result['generations']} | {result['steps']:,} | {result['solved_at']} | {scores} |", flush=True)
    return fresh


def main() -> None:
    """Run the part that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    activate = parts.add_parser("activate")
    activate.add_argument("--peer-python", required=True, help="a Python with peers/requirements.txt installed")
    gym = parts.add_parser("gym")
    gym.add_argument("--environment", default="Acrobot-v1")
    gym.add_argument("--seeds", type=int, default=5)
    gym.add_argument("--seconds", type=float, default=90)
    gym.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    if arguments.part == "activate":
        print("| Nodes | Neuro | neat-python | Ratio | Preparing a network |")
        for n_nodes in (10, 50):
            compare_activate(n_nodes, arguments.peer_python)
        return
    print(f"| Seed | Generations | Steps | Solved at | Training | Test | {FRESH_EPISODES} fresh episodes |")
    scores = [
        evolve_agent(arguments.environment, seed, arguments.seconds, arguments.jobs) for seed in range(arguments.seeds)
    ]
    print(f"Fresh episodes: median {statistics.median(scores):.1f}, worst {min(scores):.1f}")


if __name__ == "__main__":
    main()
