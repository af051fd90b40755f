"""Agents in Gymnasium's environments, and their exports."""

import io
import json
import sys
from dataclasses import replace

import gymnasium
import numpy as np
import onnxruntime
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Box, Discrete, MultiBinary
from PIL import Image

from neuro.data.encoder import Actions
from neuro.errors import UserError
from neuro.export import FORMATS, export
from neuro.runs.model import Model
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.tasks.agent import actions_fit
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask
from neuro.tasks.gym.task import STEP_LIMIT, GymTask
from neuro.tasks.loading import load_task
from neuro.tasks.workers import WorkerScorer
from tests.builders import reopened, story

OBSERVATIONS = Box(np.float32([0, -np.inf, 3]), np.float32([10, np.inf, 3]))
ACTIONS = [
    Discrete(2, start=5),
    Discrete(4, start=-1),
    Box(np.float32([[0, -np.inf], [-0.1, 2]]), np.float32([[1, np.inf], [0.1, 2]])),
    Box(-0.3, 0.7, (1,), np.float64),
]


@pytest.fixture
def task_with(monkeypatch):
    def make(actions, observations=OBSERVATIONS, limit=5):
        class Strict(gymnasium.Env):
            observation_space = observations
            action_space = actions

            def reset(self, *, seed=None, options=None):
                super().reset(seed=seed)
                return self.np_random.normal(0, 5, 3), {}

            def step(self, action):
                assert actions.contains(action)
                observation = self.np_random.normal(0, 5, 3)
                return observation, float(np.sum(action)) * observation[0], False, False, {}

        spec = EnvSpec("Strict-v0", lambda: Strict(), max_episode_steps=limit)
        monkeypatch.setitem(gymnasium.registry, spec.id, spec)
        return GymTask(spec.id, episodes=2, test_episodes=2)

    return make


def run_of(task, generations=2):
    settings = {"population": 10, "add_node": 0.5}
    return Run(replace(Recipe.create(TaskChoice.of(task), "ha-neat", settings), generations=generations))


def saved_model(task):
    run = run_of(task, 4)
    run.finish()
    checkpoint = reopened(run).checkpoint
    assert checkpoint.encoder == task.encoder
    return Model(checkpoint.champion.network, checkpoint.encoder)


def exported_agent(model):
    names = {}
    exec(export(model, "python"), names)
    return names["Agent"]()


def mean_return(environment, agent, seeds):
    total = 0.0
    for seed in seeds:
        observation, _ = environment.reset(seed=seed)
        agent.reset()
        has_ended = False
        while not has_ended:
            observation, reward, *ends, _ = environment.step(agent.act(observation))
            total += reward
            has_ended = any(ends)
    return total / len(seeds)


def test_a_short_cartpole_is_solved_and_its_exported_agent_earns_the_scores(monkeypatch):
    spec = replace(gymnasium.spec("CartPole-v1"), id="Short-v0", max_episode_steps=60, reward_threshold=57)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    task = load_task("gym:Short-v0")
    run = Run(replace(Recipe.create(TaskChoice.of(task), "ha-neat"), generations=30))
    while run.totals.solved_at is None and not run.finish_slice(None):
        pass
    champion = run.champion
    assert run.totals.solved_at is not None
    assert champion.test_score >= 57
    assert not set(task.training_seeds) & set(task.test_seeds)
    agent = exported_agent(Model(champion.network, task.encoder))
    environment = gymnasium.make(spec)
    assert mean_return(environment, agent, task.training_seeds) == champion.train_score
    assert mean_return(environment, agent, task.test_seeds) == champion.test_score
    first = run_of(task).ask()[0]
    poor = task.evaluate(first)
    assert poor.score == mean_return(environment, Model(first, task.encoder), task.training_seeds[:3]) < 57
    assert poor.steps == round(3 * poor.score)


@pytest.mark.parametrize("actions", ACTIONS, ids=str)
def test_a_saved_agent_and_its_exports_give_the_same_valid_actions(task_with, actions):
    model = saved_model(task_with(actions))
    agent = exported_agent(model)
    observations = np.vstack([np.random.default_rng(0).normal(0, 20, (30, 3)), [np.nan, np.inf, -1e300]])
    expected = np.array([model.act(observation) for observation in observations])
    assert all(actions.contains(agent.act(observation)) for observation in observations)
    np.testing.assert_allclose([agent.act(observation) for observation in observations], expected, 1e-4, 1e-4)
    session = onnxruntime.InferenceSession(export(model, "onnx"))
    from_onnx = session.run(None, dict(zip(model.encoder.input_labels, observations.T.copy(), strict=True)))
    # On the last, huge observation the order of a sum matters.
    np.testing.assert_allclose(np.transpose(from_onnx).reshape(expected.shape)[:-1], expected[:-1], 1e-4, 1e-4)
    assert json.loads(export(model, "json"))["actions"]["kind"] == model.encoder.actions.kind
    assert all(export(model, name) for name in FORMATS)


@pytest.mark.parametrize("algorithm", ["neat", "vafnn", "cma-es"])
def test_each_algorithm_starts_on_an_environment_and_is_saved(task_with, algorithm):
    task = task_with(ACTIONS[1])
    run = Run(replace(Recipe.create(TaskChoice.of(task), algorithm), generations=2))
    run.finish()
    assert task.evaluate(reopened(run).checkpoint.champion.network).score == run.champion.train_score


def test_a_fitness_functions_export_acts_with_its_outputs():
    names = ['"""\nraise', "größe"]
    model = saved_model(FitnessTask(lambda network: network.activate([1, 2])[1], inputs=names, outputs=2))
    assert exported_agent(model).act([0.3, -4]) == pytest.approx(model.activate([0.3, -4]), abs=1e-5)
    with pytest.raises(ValueError, match="length 2"):
        exported_agent(model).act([1])
    assert all(export(model, name) for name in FORMATS)


def test_only_observations_with_two_bounds_are_scaled(task_with):
    inputs = task_with(ACTIONS[0]).encoder.inputs
    assert [(column.low, column.high) for column in inputs] == [(0, 10), (-1, 1), (-1, 1)]


def test_an_environment_without_a_step_limit_gets_one(task_with):
    task = task_with(ACTIONS[0], limit=None)
    assert task.evaluate(run_of(task).ask()[0]).steps == 2 * STEP_LIMIT


def test_an_environment_that_the_user_registered_gives_the_same_run_in_workers():
    spec = EnvSpec("Short-v0", gymnasium.spec("Pendulum-v1").entry_point, max_episode_steps=7)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(gymnasium.registry, spec.id, spec)
        task = GymTask(spec.id, episodes=2)
    here, there = run_of(task), run_of(task)
    here.finish()
    with WorkerScorer(task, 2) as there.scorer:
        there.finish()
    assert story(there) == story(here)
    assert there.totals.steps == here.totals.steps == 14 * here.totals.evaluations


def test_an_episode_is_rendered_as_an_animation():
    task = load_task("gym:CartPole-v1")
    animation = Image.open(io.BytesIO(task.render(run_of(task).ask()[0])))
    assert (task.can_render, animation.format, animation.is_animated) == (True, "WEBP", True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("CartPol-v1", "Did you mean"),
        ("", "cannot make"),
        ("FrozenLake-v1", r"observes Discrete\(16\)"),
        ("this:CartPole-v1", "names a module"),
    ],
)
def test_an_environment_that_cannot_be_used_is_explained(name, message):
    with pytest.raises(UserError, match=message):
        load_task(f"gym:{name}")


@pytest.mark.parametrize("actions", [MultiBinary(2), Box(0, 3, (1,), int), Discrete(1)], ids=str)
def test_other_actions_are_refused(task_with, actions):
    with pytest.raises(UserError, match="actions"):
        task_with(actions)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(UserError, match=r"\[gym\]"):
        load_task("gym:CartPole-v1")


@pytest.mark.parametrize("wrong", [Actions("discrete"), Actions("box"), Actions("box", ((1, 0),), (1,))])
def test_actions_that_do_not_fit_the_outputs_are_noticed(task_with, wrong):
    assert not actions_fit(replace(task_with(ACTIONS[-1]).encoder, actions=wrong))
