"""The task of earning a high return in a Gymnasium environment."""

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any

from neuro.errors import UserError, check_range
from neuro.network.graph import Network
from neuro.tasks.agent import Agent
from neuro.tasks.fitness import evaluation_of
from neuro.tasks.gym import GYM_PREFIX
from neuro.tasks.gym.animation import animate
from neuro.tasks.gym.spaces import encoder_for
from neuro.tasks.metric import Metric
from neuro.tasks.task import Evaluation, Task

STEP_LIMIT = 1000
"""Where an episode ends if the environment sets no limit of its own."""
_EPISODES_RANGE = (1, 10_000)
_FIRST_TRAINING_SEED = 1_000_000
_FIRST_TEST_SEED = 2_000_000
"""Both are far from the small seeds that people try an agent on, so that those episodes are new to it."""
_NEAT_SETTINGS = {"population": 50, "target_species": 5, "add_node": 0.1, "mutate_weight": 0.5, "weight_limit": 20.0}
"""There is time for tens of generations rather than thousands, so each is smaller and changes more."""
_SETTINGS: dict[str, Mapping[str, Any]] = {"ha-neat": _NEAT_SETTINGS, "neat": _NEAT_SETTINGS}
_GENERATIONS = {"ha-neat": 60, "neat": 60, "cma-es": 100, "vafnn": 3000}


class GymTask(Task):
    """A registered Gymnasium environment. The score is the mean return of some episodes.

    Every network trains on the same starts, and is tested on others. It plays `episodes` of them, and goes on up to
    `most_episodes` for as long as its mean return reaches the environment's reward threshold. So a poor network costs
    few steps, and a few lucky starts do not make one look solved.
    """

    runs_users_code = True

    def __init__(
        self, environment_id: str, *, episodes: int = 3, most_episodes: int = 30, test_episodes: int = 20
    ) -> None:
        self.label = GYM_PREFIX + environment_id
        check_range("episodes", episodes, _EPISODES_RANGE)
        check_range("most_episodes", most_episodes, _EPISODES_RANGE)
        check_range("test_episodes", test_episodes, _EPISODES_RANGE)
        with closing(_open_registered(environment_id)) as environment:
            # The whole specification goes to workers, because they have not seen what the user registered.
            self._spec = environment.spec
            self.encoder = encoder_for(environment_id, environment.observation_space, environment.action_space)
            self.can_render = "rgb_array" in environment.metadata.get("render_modes", ())
        goal = self._spec.reward_threshold
        self.metric = Metric("score", "Mean return", higher_is_better=True, goal=None if goal is None else float(goal))
        self.episodes = episodes
        self.training_seeds = range(_FIRST_TRAINING_SEED, _FIRST_TRAINING_SEED + max(episodes, most_episodes))
        self.test_seeds = range(_FIRST_TEST_SEED, _FIRST_TEST_SEED + test_episodes)

    @property
    def has_test(self) -> bool:
        """Whether `test` gives a score, which it always does."""
        return True

    def evaluate(self, network: Network) -> Evaluation:
        """Return a network's mean return from the training starts."""
        return self._play(network, self.training_seeds, self.episodes)

    def test(self, network: Network) -> float:
        """Return a network's mean return from the test starts."""
        return self._play(network, self.test_seeds, len(self.test_seeds)).score

    def render(self, network: Network) -> bytes:
        """Return the first test episode as an animated WebP."""
        if not self.can_render:
            return super().render(network)
        # Otherwise pygame greets on standard output, and looks for a screen and a sound card.
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
        with closing(self._open(render_mode="rgb_array")) as environment:
            steps = _rewards(environment, Agent(network, self.encoder), self.test_seeds[0])
            return animate(steps, environment.render, environment.metadata.get("render_fps") or 30)

    def default_settings(self, algorithm: str) -> Mapping[str, Any]:
        """Return the settings that suit episodes, which cost far more than a table's rows."""
        return _SETTINGS.get(algorithm, {})

    def default_generations(self, algorithm: str) -> int | None:
        """Return a budget of a few thousand networks, which takes minutes where a table's would take hours."""
        return _GENERATIONS.get(algorithm)

    def _play(self, network: Network, seeds: range, least: int) -> Evaluation:
        """Play at least this many episodes, and more while their mean return reaches the goal."""
        agent = Agent(network, self.encoder)
        total = 0.0
        steps = 0
        # A new environment for each network, so that no score depends on what its process ran before.
        with closing(self._open()) as environment:
            for played, seed in enumerate(seeds, 1):
                rewards = list(_rewards(environment, agent, seed))
                total += sum(rewards)
                steps += len(rewards)
                if played >= least and not self.is_solved(total / played):
                    break
        return evaluation_of(total / played)._replace(steps=steps)

    def _open(self, **options: Any) -> Any:
        import gymnasium

        limit = self._spec.max_episode_steps or STEP_LIMIT
        return gymnasium.make(self._spec, max_episode_steps=limit, disable_env_checker=True, **options)


def _open_registered(environment_id: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise UserError('gym: tasks need Gymnasium. Install Neuro with its extra: pip install ".[gym]"') from None
    if ":" in environment_id:  # Gymnasium would import the module that is named before the colon.
        raise UserError(
            f"{environment_id!r} names a module, and gym: takes only an id such as CartPole-v1. "
            "Import the module in a .py file that defines `task = GymTask(ID)`."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(environment_id, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError) as error:
        raise UserError(f"Gymnasium cannot make {environment_id!r}: {error}") from None


def _rewards(environment: Any, agent: Agent, seed: int) -> Iterator[float]:
    """Play one episode, and yield each step's reward."""
    observation, _ = environment.reset(seed=seed)
    agent.reset()
    while True:
        observation, reward, terminated, truncated, _ = environment.step(agent.act(observation))
        yield float(reward)
        if terminated or truncated:
            return
