"""A fixed JAX network on gymnax's CartPole-v1, evolved by the cross-entropy method. Arguments: the seeds."""

import json
import math
import sys
import time

import gymnax
import jax
import jax.numpy as jnp

POPULATION, ELITES, EPISODES, HIDDEN = 50, 10, 64, 6
N_WEIGHTS = 6 * HIDDEN + 1
environment, parameters = gymnax.make("CartPole-v1")


def episode(weights: jax.Array, key: jax.Array) -> jax.Array:
    first, last = weights[: 5 * HIDDEN].reshape(5, HIDDEN), weights[5 * HIDDEN :]

    def step(carried: tuple) -> tuple:
        observation, state, _, length = carried
        output = jnp.tanh(observation @ first[1:] + first[0]) @ last[1:] + last[0]
        observation, state, _, is_over, *_ = environment.step_env(key, state, (output > 0).astype(int), parameters)
        return observation, state, is_over, length + 1

    start = (*environment.reset_env(key, parameters), False, 0)
    return jax.lax.while_loop(lambda carried: ~carried[2] & (carried[3] < 500), step, start)[3]


def mean_length(weights: jax.Array, key: jax.Array, count: int) -> jax.Array:
    return jax.vmap(episode, (None, 0))(weights, jax.random.split(key, count)).mean()


@jax.jit
def generation(mean: jax.Array, spread: jax.Array, key: jax.Array) -> tuple:
    drawing, starts = jax.random.split(key)
    drawn = mean + spread * jax.random.normal(drawing, (POPULATION, N_WEIGHTS))
    lengths = jax.vmap(lambda weights: mean_length(weights, starts, EPISODES))(drawn)
    elites = drawn[jnp.argsort(-lengths)[:ELITES]]
    return elites.mean(axis=0), elites.std(axis=0) + 0.02, elites[0], lengths.sum() * EPISODES


test = jax.jit(lambda weights: mean_length(weights, jax.random.key(10**6), 100))


def evolve(seed: int) -> dict[str, float]:
    mean, spread = jnp.zeros(N_WEIGHTS), jnp.ones(N_WEIGHTS)
    seconds, steps, solved_after = 0.0, 0.0, math.inf
    for key in jax.random.split(jax.random.key(seed), 1000):
        started = time.process_time()
        mean, spread, best, taken = jax.block_until_ready(generation(mean, spread, key))
        seconds += time.process_time() - started
        steps += float(taken)
        if solved_after == math.inf and test(best) >= 475:
            solved_after = seconds
        if seconds >= 1 and solved_after < math.inf:
            break
    return {"speed": steps / seconds, "solved_after": solved_after}


evolve(10**6)  # Compiling is not counted.
print(json.dumps([evolve(int(seed)) for seed in sys.argv[1:]]))
