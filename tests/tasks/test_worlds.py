"""Worlds as tasks: scoring many networks at once, replays, and runs through each way in."""

import json
import pickle
import shlex

import gymnasium
import numpy as np
import pytest

import neuro as api
from neuro.errors import UserError
from neuro.export.command import repeating_command
from neuro.network.work import complete
from neuro.tasks.agent import Agent
from neuro.tasks.worlds import WORLDS, episodes
from neuro.tasks.worlds.replay import HeldKeys, Touch, replay
from neuro.tasks.worlds.task import world_task
from tests.builders import random_agents

DRAWN = "car:20,15,80,15,90,35,80,55,20,55,10,35"


def evolved(name, generations, **options):
    return api.evolve(name, generations=generations, progress=False, **options)


@pytest.mark.parametrize("name", WORLDS)
def test_a_networks_score_depends_neither_on_its_neighbours_nor_on_the_slices(name, monkeypatch):
    task = world_task(name)
    settings = {"population": 19, "add_node": 0.8, "add_connection": 1, "recurrent": True}
    run = evolved(name, 4, algorithm="ha-neat", settings=settings)
    networks = [member.network for member in run.core.crowd()]
    assert any(network.is_recurrent for network in networks)
    alone = [task.evaluate(network) for network in networks]
    monkeypatch.setattr(episodes, "_SLICE_WORK", 7000)
    assert complete(task.evaluate_all(networks)) == alone
    by_loss = sorted(alone, key=lambda evaluation: evaluation.loss)
    assert [evaluation.score for evaluation in by_loss] == sorted((each.score for each in alone), reverse=True)


@pytest.mark.parametrize("name", WORLDS)
def test_a_replay_is_the_episode_that_was_scored_and_an_agent_acts_the_same_outside_it(name):
    task = world_task(name)
    network = evolved(name, 3).model().network
    played = replay(task, [network, *random_agents(task, 5)], start=5)
    outcomes = task.outcomes(network, task.test_starts)
    assert (played.returns[-1, 0], played.lengths[0]) == (outcomes.returns[0, 5], outcomes.lengths[0, 5])
    agent = Agent(network, task.encoder)
    for step in range(min(played.lengths[0], 20)):
        outputs = agent.activate(played.observations[:, step, 0])
        np.testing.assert_allclose(outputs, played.outputs[:, step + 1, 0], atol=1e-3)
        assert played.slot_values[step, -network.n_outputs :].tolist() == played.outputs[:, step + 1, 0].tolist()


def test_steps_count_only_episodes_that_have_not_ended():
    task = world_task("cartpole")
    evaluation = task.evaluate(random_agents(task, 0)[0])
    assert evaluation.steps == evaluation.score * task.world.n_training_starts


@pytest.mark.parametrize("name", WORLDS)
def test_a_touch_or_a_key_changes_only_what_comes_after_it(name):
    task = world_task(name)
    agents = random_agents(task, 3)
    plain = replay(task, agents, held=[])
    # The first key is the one that a person starts with, where none can be let go.
    key = HeldKeys(3, frozenset([list(task.world.keys)[-1 if task.world.idle is None else 0]]))
    for changed in (replay(task, agents, touches=[Touch(3, 40, 20)], held=[]), replay(task, agents, held=[key])):
        before, after = np.array(plain.state), np.array(changed.state)
        assert np.array_equal(before[:, :3], after[:, :3]) and not np.array_equal(before[:, :6], after[:, :6])
    assert np.array_equal(before[:, :6, :-1], after[:, :6, :-1])
    late = replay(task, agents, touches=[Touch(10**6, 1, 1)], held=[HeldKeys(10**6, key.keys)])
    assert np.array_equal(late.state, plain.state)


def test_a_cart_pole_agent_balances_in_gymnasium():
    model = evolved("cartpole", 20).model()
    environment = gymnasium.make("CartPole-v1")
    for seed in range(3):
        observation, _ = environment.reset(seed=seed)
        for _ in range(500):
            observation, _, has_fallen, _, _ = environment.step(model.act(observation))
            assert not has_fallen


@pytest.mark.parametrize("algorithm", ["ha-neat", "cma-es", "vafnn"])
def test_a_run_on_a_drawn_track_goes_on_from_its_file_alone(algorithm, tmp_path):
    settings = {} if algorithm == "vafnn" else {"population": 12}
    evolved(DRAWN, 3, algorithm=algorithm, settings=settings).save(tmp_path / "car.neuro")
    resumed = api.load(tmp_path / "car.neuro").evolve(7, progress=False)
    straight = evolved(DRAWN, 7, algorithm=algorithm, settings=settings)
    assert resumed.history.equals(straight.history)
    crowds = [
        [[(member.network.digest, member.species) for member in kept.crowd] for kept in run.core.champions.items]
        for run in (resumed, straight)
    ]
    assert crowds[0] == crowds[1] and all(crowds[0]) == (algorithm != "vafnn")
    with pytest.raises(UserError, match="evolved on"):
        api.load(tmp_path / "car.neuro", task="car")
    assert pickle.loads(pickle.dumps(straight.core.task)) == straight.core.task


def test_the_command_reports_an_agent_and_its_repeating_command_repeats_it(neuro):
    run = evolved("bird", 4, seed=3, settings={"population": 20})
    reported = json.loads(neuro(*shlex.split(repeating_command(run.recipe, 4))[1:], "--json")[1])
    for key in ("generations", "evaluations", "steps", "train_score", "test_score", "solved_at", "connections"):
        assert reported[key] == run.summary()[key]
    with pytest.raises(UserError, match="needs gradients"):
        evolved("bird", 1, algorithm="memetic")
    with pytest.raises(UserError, match="applies to a table"):
        evolved("bird", 1, target="height")
