"""neat-python's settings, for the scripts that run it."""

import configparser
import tempfile
from collections.abc import Callable
from pathlib import Path

import neat


def attribute(name: str, mean: float, spread: float, rate: float) -> dict[str, float]:
    values = {"init_mean": mean, "init_stdev": spread, "mutate_rate": 0.9 * rate, "replace_rate": 0.1 * rate}
    return {
        f"{name}_{key}": value for key, value in (values | {"mutate_power": 2, "min_value": -5, "max_value": 5}).items()
    }


def table_1_config(n_inputs: int, n_outputs: int, functions: dict[str, Callable]) -> neat.Config:
    """Table 1 of the HA-NEAT paper, as far as neat-python has the same settings."""
    genome = {
        "num_inputs": n_inputs,
        "num_outputs": n_outputs,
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
        "activation_options": " ".join(functions),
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
    for name, function in functions.items():
        config.genome_config.add_activation(name, function)
    return config
