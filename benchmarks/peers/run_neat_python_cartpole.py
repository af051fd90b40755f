"""neat-python on Gymnasium's CartPole-v1, until it is solved and for at least two seconds. Argument: the seed."""

import json
import math
import sys
import time

import gymnasium
import neat
from neat_python_config import table_1_config

EPISODES = 3
FUNCTIONS = {
    "step": lambda x: float(x > 0),
    "relu": lambda x: max(x, 0.0),
    "sigmoid": lambda x: 1 / (1 + math.exp(min(-4.9 * x, 60))),
    "gaussian": lambda x: math.exp(-0.5 * x * x),
}
environment = gymnasium.make("CartPole-v1", disable_env_checker=True)
config = table_1_config(4, 1, FUNCTIONS)
steps = 0


def episode(network: neat.nn.FeedForwardNetwork, seed: int) -> int:
    observation, _ = environment.reset(seed=seed)
    for step in range(1, 501):
        observation, _, has_fallen, _, _ = environment.step(int(network.activate(observation.tolist())[0] > 0.5))
        if has_fallen:
            return step
    return 500


def score(genomes: list, config: neat.Config) -> None:
    global steps
    for _, genome in genomes:
        network = neat.nn.FeedForwardNetwork.create(genome, config)
        lengths = [episode(network, 1000 + EPISODES * population.generation + index) for index in range(EPISODES)]
        genome.fitness = sum(lengths) / EPISODES
        steps += sum(lengths)
    score.best = max((genome for _, genome in genomes), key=lambda genome: genome.fitness)


def is_solved() -> bool:
    network = neat.nn.FeedForwardNetwork.create(score.best, config)
    return score.best.fitness >= 475 and sum(episode(network, seed) for seed in range(100)) >= 475 * 100


population = neat.Population(config, seed=int(sys.argv[1]))
seconds, solved_after = 0.0, math.inf
while seconds < 2 or (solved_after == math.inf and seconds < 30):
    started = time.process_time()
    population.run(score, 1)
    seconds += time.process_time() - started
    if solved_after == math.inf and is_solved():
        solved_after = seconds
print(json.dumps([{"speed": steps / seconds, "solved_after": solved_after}]))
