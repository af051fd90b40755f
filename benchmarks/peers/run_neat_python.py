"""One neat-python run with a NumPy evaluator. Arguments: an .npz file of rows, the seed and the generations."""

import json
import sys
import time

import neat
import numpy as np
from neat_python_config import table_1_config

rows, seed, generations = np.load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
columns, targets = np.ascontiguousarray(rows["inputs"].T), np.ascontiguousarray(rows["targets"].T)
FUNCTIONS = {
    "step": lambda x: (x > 0).astype(np.float32),
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": lambda x: 1 / (1 + np.exp(-4.9 * x)),
    "gaussian": lambda x: np.exp(-0.5 * x * x),
}


def score(genomes: list, config: neat.Config) -> None:
    for _, genome in genomes:
        network = neat.nn.FeedForwardNetwork.create(genome, config)
        values = dict(zip(network.input_nodes, columns, strict=True))
        for node, function, _, bias, _, links in network.node_evals:
            total = np.full(columns.shape[1], bias, np.float32)
            for source, weight in links:
                total += weight * values.get(source, 0)
            values[node] = total if node in network.output_nodes else function(total)
        errors = [
            np.mean((values.get(node, 0) - target) ** 2)
            for node, target in zip(network.output_nodes, targets, strict=True)
        ]
        genome.fitness = len(errors) / float(sum(errors))


np.seterr(over="ignore")
population = neat.Population(table_1_config(len(columns), len(targets), FUNCTIONS), seed=seed)
started = time.process_time()
best = population.run(score, generations)
seconds = time.process_time() - started
n_nodes, n_links = best.size()
figures = {"speed": generations / seconds, "error": 1 / best.fitness, "hidden_nodes": n_nodes - len(targets)}
print(json.dumps(figures | {"connections": n_links + n_nodes}))
