"""Each world's compiled physics against Gymnasium, or against a slow version in plain Python."""

import math

import gymnasium
import numpy as np
import pytest

from neuro.errors import UserError
from neuro.tasks.agent import Agent
from neuro.tasks.worlds import WORLDS, bird, car, floor, maze
from neuro.tasks.worlds.episodes import count_of, network_of
from neuro.tasks.worlds.replay import replay
from neuro.tasks.worlds.task import world_task
from neuro.tasks.worlds.world import Rule
from tests.builders import random_agents


def transitions(task, count=12):
    """Yield the state before, the action, the state after, the reward and whether it ended, for every step."""
    networks = random_agents(task, count)
    for start in (0, 7):
        played = replay(task, networks, start)
        states = np.array(played.state, float)
        for index, network in enumerate(networks):
            agent = Agent(network, task.encoder)
            for step in range(played.lengths[index]):
                action = agent.act(played.observations[:, step, index])
                reward = played.returns[step + 1, index] - played.returns[step, index]
                has_ended = played.is_over[index] and step + 1 == played.lengths[index]
                yield states[:, step, index], action, states[:, step + 1, index], reward, has_ended


@pytest.mark.parametrize(("name", "gym_id"), [("cartpole", "CartPole-v1"), ("mountain-car", "MountainCar-v0")])
def test_every_step_is_gymnasiums(name, gym_id):
    task = world_task(name)
    environment = gymnasium.make(gym_id)
    assert (task.world.max_steps, task.goal) == (environment.spec.max_episode_steps, environment.spec.reward_threshold)
    real = environment.unwrapped
    n_observed = real.observation_space.shape[0]
    actions, n_endings = set(), 0
    for before, action, after, reward, has_ended in transitions(task, 40):
        real.reset(seed=0)
        real.state = before[:n_observed]
        observation, real_reward, terminated, _, _ = real.step(action)
        np.testing.assert_allclose(after[:n_observed], observation, atol=5e-7, rtol=1e-6)
        assert (reward, has_ended) == (real_reward, terminated)
        actions.add(action)
        n_endings += has_ended
    assert actions == set(range(real.action_space.n)) and n_endings > 2


def wieland(state, force):
    """The slopes, from the cart's and the poles' equations of motion as one linear system."""
    masses, forces = np.diag([1.11, 0, 0]), np.array([force, 0.0, 0.0])
    for pole, (mass, half) in enumerate([(0.1, 0.5), (0.01, 0.05)], 1):
        angle, turning = state[2 * pole : 2 * pole + 2]
        masses[0, pole] = masses[pole, 0] = mass * half * math.cos(angle)
        masses[pole, pole] = 4 / 3 * mass * half**2
        forces[0] += mass * half * turning**2 * math.sin(angle)
        forces[pole] = mass * half * 9.8 * math.sin(angle) - 0.000002 * turning
    return np.column_stack([state[1::2], np.linalg.solve(masses, forces)]).ravel()


@pytest.mark.parametrize("name", ["double-pole", "double-pole-blind"])
def test_the_double_pole_follows_its_equations_of_motion(name):
    for state, (force,), after, reward, has_ended in transitions(world_task(name)):
        assert abs(force) <= 10
        state = state[:6]
        for _ in range(2):
            first = wieland(state, force)
            second = wieland(state + 0.005 * first, force)
            third = wieland(state + 0.005 * second, force)
            state = state + 0.01 / 6 * (first + 2 * second + 2 * third + wieland(state + 0.01 * third, force))
        assert has_ended == (abs(state[0]) > 2.4 or max(abs(state[2]), abs(state[4])) > math.radians(36))
        assert reward == (not has_ended)
        if not has_ended:
            np.testing.assert_allclose(after[:6], state, atol=2e-5)


def test_the_double_pole_is_tested_on_the_usual_625_starts():
    task = world_task("double-pole-blind")
    state = task.test_starts.state
    assert len(set(zip(*state[:4], strict=True))) == 625
    assert sorted(set(state.x)) == pytest.approx([-1.944, -1.08, 0, 1.08, 1.944])
    assert max(state.long_turning) == pytest.approx(0.9 * math.radians(8.6))
    played = replay(task, random_agents(task, 0))
    seen = [played.state.x, played.state.long_angle, played.state.short_angle]
    np.testing.assert_allclose(played.observations, seen, atol=1e-6)


def test_a_bird_scores_for_each_wall_that_it_clears_and_dies_on_touching_one():
    n_passed = 0
    for _, _, after, reward, has_ended in transitions(world_task("bird"), 30):
        state = bird.State(*after)
        is_in_wall = state.to_go < bird.WALL_WIDTH + 2 * bird.RADIUS
        misses_gap = abs(state.height - state.gap) + bird.RADIUS > bird.GAP_HEIGHT / 2
        assert has_ended == ((is_in_wall and misses_gap) or not bird.RADIUS <= state.height <= bird.SKY - bird.RADIUS)
        assert reward == (state.to_go == bird.SPACING)
        n_passed += reward
    assert n_passed


def true_range(clearance, x, y, heading, reach):
    lengths = np.arange(0, reach, 0.1)
    points = np.column_stack([x + lengths * math.cos(heading), y + lengths * math.sin(heading)])
    return next(iter(lengths[clearance(points) < 0]), reach)


def test_the_cars_range_finders_measure_the_road_and_the_obstacle():
    task = world_task("car")
    played = replay(task, random_agents(task, 0), start=3)
    state = car.State(*(values[:, 0] for values in played.state))

    def clearance(points):
        to_line = np.linalg.norm(points[:, None] - played.scenery.points, axis=2).min(axis=1)
        to_obstacle = np.hypot(points[:, 0] - state.obstacle_x[0], points[:, 1] - state.obstacle_y[0])
        return np.minimum(car.ROAD_WIDTH / 2 - to_line, to_obstacle - floor.OBSTACLE_RADIUS)

    errors = [
        true_range(clearance, state.x[step], state.y[step], state.heading[step] + math.radians(angle), car.REACH)
        - played.observations[sensor, step, 0]
        for step in range(0, played.lengths[0], 12)
        for sensor, angle in enumerate(car.SENSORS.values())
    ]
    assert len(errors) > 50 and np.median(np.abs(errors)) < 0.3 and np.quantile(np.abs(errors), 0.9) < 1.5
    assert clearance(np.column_stack([state.x, state.y]))[:-1].min() > car.RADIUS - 0.5


def test_a_lap_is_100_points_in_either_direction_and_circling_earns_none():
    task = world_task("car:20,15,80,15,90,35,80,55,20,55,10,35")
    outcomes = task.outcomes(random_agents(task, 0)[0], task.test_starts)
    finished = outcomes.last.driven >= 1
    assert set(outcomes.last.direction[finished]) == {1, -1}
    seconds = outcomes.lengths[finished] / task.world.steps_per_second
    np.testing.assert_allclose(outcomes.returns[finished], 100 + 25 - seconds, atol=0.01)
    circling = network_of(Rule("", [{"bias": 1}, {"bias": -1}]), task.world, "value")
    assert abs(task.test(circling)) < 4


def test_a_robot_never_passes_through_a_wall_and_heading_for_the_goal_fails():
    task = world_task("maze")
    played = replay(task, random_agents(task, 60))
    cells = (played.state.y * 2).astype(int) * floor.COLUMNS + (played.state.x * 2).astype(int)
    assert task.test_starts.terrain[cells].min() >= maze.RADIUS
    assert np.hypot(np.diff(played.state.x, axis=0), np.diff(played.state.y, axis=0)).max() < maze.WALL_WIDTH
    distances = np.hypot(played.state.x - maze.GOAL[0], played.state.y - maze.GOAL[1])
    assert not played.is_over[0] and distances[-1, 0] < distances[0, 0] / 2
    assert played.returns[-1, 0] == pytest.approx(distances[0, 0] - distances[-1, 0], abs=1e-3)


@pytest.mark.parametrize("name", WORLDS)
def test_no_test_start_is_trained_on_and_the_baseline_does_not_solve_it(name):
    task = world_task(name)
    training, test = (
        set(zip(*np.broadcast_arrays(*starts.state), strict=True))
        for starts in (task.training_starts, task.test_starts)
    )
    assert len(test) == count_of(task.test_starts) == task.world.n_test_starts
    assert training and not training & test
    assert not task.is_solved(task.baseline().test_score)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("car:10,10,12,12,10,14", "too short"),
        ("car:10,10", "too short"),
        ("car:10,10,90,60,90,10,10,60", "crosses"),
        ("car:10,30,90,30,90,34,10,34", "touches"),
        ("car:" + "5,5,95,65," * 40 + "5,5", "too long"),
        ("car:10,10,20", "pairs of whole numbers"),
        ("car:", "pairs of whole numbers"),
        ("car:1e9,5", "pairs of whole numbers"),
        ("maze:10,10,90,10,50,60", "takes no drawing"),
        ("moon", "no world"),
    ],
)
def test_a_bad_drawing_is_refused_with_its_cause(name, complaint):
    with pytest.raises(UserError, match=complaint):
        world_task(name)
