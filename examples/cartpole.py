"""Evolve an agent that balances Gymnasium's CartPole, and let it play a new episode.

It needs Gymnasium: `pip install gymnasium`. The command `neuro evolve gym:CartPole-v1` evolves in the same way.
"""

import gymnasium

import neuro

ENVIRONMENT = "CartPole-v1"
GOAL = 475


def play(agent: neuro.EvolvedModel, seed: int) -> float:
    """Return the reward that an agent collects in one episode."""
    with gymnasium.make(ENVIRONMENT) as environment:
        observation, _ = environment.reset(seed=seed)
        agent.reset()
        total = 0.0
        while True:
            observation, reward, has_fallen, is_out_of_time, _ = environment.step(agent.act(observation))
            total += float(reward)
            if has_fallen or is_out_of_time:
                return total


if __name__ == "__main__":
    run = neuro.evolve(f"gym:{ENVIRONMENT}", generations=30, callback=lambda run: run.train_score >= GOAL)
    print(run)
    print(f"In a new episode, the pole stays up for {play(run.model(), seed=2024):.0f} steps.")
