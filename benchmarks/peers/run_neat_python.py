"""One neat-python run with a NumPy evaluator. Arguments: an .npz file of rows, the seed and the generations."""

import configparser
import json
import sys
import tempfile
import time
from pathlib import Path

import neat
import numpy as np

rows, seed, generations = np.load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
columns, targets = np.ascontiguousarray(rows["inputs"].T), np.ascontiguousarray(rows["targets"].T)
FUNCTIONS = {
    "step": lambda x: (x > 0).astype(np.float32),
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": lambda x: 1 / (1 + np.exp(-4.9 * x)),
    "gaussian": lambda x: np.exp(-0.5 * x * x),
}


def attribute(name: str, mean: float, spread: float, rate: float) -> dict[str, float]:
    values = {"init_mean": mean, "init_stdev": spread, "mutate_rate": 0.9 * rate, "replace_rate": 0.1 * rate}
    return {
        f"{name}_{key}": value for key, value in (values | {"mutate_power": 2, "min_value": -5, "max_value": 5}).items()
    }


def table_1_config() -> neat.Config:
    """Table 1 of the HA-NEAT paper, as far as neat-python has the same settings."""
    genome = {
        "num_inputs": len(columns),
        "num_outputs": len(targets),
        "num_hidden": 0,
        "feed_forward": True,
        "initial_connection": "full_direct",
        "single_structural_mutation": False,
        "structural_mutation_surer": "default",
        "compatibility_disjoint_coefficient": 1,
        "compatibility_weight_coefficient": 0.2,
        "conn_add_prob": 0.3,
        "conn_delete_prob": 0,
        "node_add_prob": 0.01,
        "node_delete_prob": 0,
        "activation_default": "random",
        "activation_options": " ".join(FUNCTIONS),
        "activation_mutate_rate": 0.04,
        "aggregation_default": "sum",
        "aggregation_options": "sum",
        "aggregation_mutate_rate": 0,
        "enabled_default": True,
        "enabled_mutate_rate": 0.005,
        **attribute("weight", 0, 0.5, 0.2) | attribute("bias", 0, 0.5, 0.2) | attribute("response", 1, 0, 0),
    }
    parser = configparser.ConfigParser()
    parser.read_dict(
        {
            "NEAT": {"pop_size": 100, "fitness_criterion": "max", "fitness_threshold": 1e30}
            | {"reset_on_extinction": True, "no_fitness_termination": True},
            "DefaultGenome": genome,
            "DefaultSpeciesSet": {"compatibility_threshold": 3},
            "DefaultStagnation": {"species_fitness_func": "max", "max_stagnation": 15, "species_elitism": 1},
            "DefaultReproduction": {"elitism": 1, "survival_threshold": 0.6, "min_species_size": 1},
        }
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "config"
        with path.open("w") as file:
            parser.write(file)
        config = neat.Config(
            neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation, path
        )
    for name, function in FUNCTIONS.items():
        config.genome_config.add_activation(name, function)
    return config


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
population = neat.Population(table_1_config(), seed=seed)
started = time.process_time()
best = population.run(score, generations)
seconds = time.process_time() - started
n_nodes, n_links = best.size()
figures = {"speed": generations / seconds, "error": 1 / best.fitness, "hidden_nodes": n_nodes - len(targets)}
print(json.dumps(figures | {"connections": n_links + n_nodes}))
