"""Each world's drawing shows what its replay recorded."""

import base64
import json
import math
from xml.etree import ElementTree

import numpy as np
import pytest

from neuro.network.activations import ACTIVATIONS
from neuro.tasks.worlds import WORLDS, bird, car, floor
from neuro.tasks.worlds.episodes import network_of
from neuro.tasks.worlds.replay import Touch, replay
from neuro.tasks.worlds.task import world_task
from neuro.tasks.worlds.tracks import ROAD_WIDTH
from neuro.tasks.worlds.world import Rule
from neuro.views.arena.clip import clip
from neuro.views.arena.drawing import Look, drawing_module
from neuro.views.arena.still import still, world_thumbnail
from neuro.views.palette import CHAMPION, species_colour

LOOKS = [Look(CHAMPION, "Champion"), Look(species_colour(0), is_ghost=True)]


def episode(name, rule=None, **options):
    """The world's simple rule, beside an agent whose outputs are all 0."""
    task = world_task(name)
    world = task.world
    rules = [rule or world.baseline, Rule("", [{}] * len(world.baseline.weights))]
    networks = [network_of(each, world, task.objective.rule) for each in rules]
    return world, networks[0], replay(task, networks, **options)


def columns(content, reference):
    channel = content["channels"][reference["channel"]]
    values = channel["low"] + channel["unit"] * np.frombuffer(base64.b64decode(channel["levels"]), "<u2")
    return np.split(values, np.cumsum(channel["counts"])[:-1])


@pytest.mark.parametrize("name", WORLDS)
def test_a_clip_holds_every_part_where_the_drawing_has_it(name):
    world, network, recorded = episode(name)
    drawing = drawing_module(world).draw(recorded)
    first = 3
    content = json.loads(json.dumps(clip(world, recorded, LOOKS, network, first), allow_nan=False))
    for part, sent in zip(drawing.parts, content["parts"], strict=True):
        for channel, reference in zip((part.x, part.y, part.angle, part.size), sent["place"], strict=True):
            if np.ndim(channel) == 2:
                for agent, values in enumerate(columns(content, reference)):
                    expected = channel[first : recorded.lengths[agent] + 1, agent]
                    assert values == pytest.approx(expected, abs=float(np.ptp(channel)) / 60_000)
    assert columns(content, content["agents"][0]["returns"])[0][-1] == pytest.approx(recorded.returns[-1, 0], abs=0.02)
    assert content["is_final"]


@pytest.mark.parametrize("name", WORLDS)
def test_running_agents_are_in_view_and_the_pictures_show_them(name):
    world, _, recorded = episode(name)
    drawing = drawing_module(world).draw(recorded)
    left, bottom, width, height = drawing.bounds
    body = next(part for part in drawing.parts if part.kind == "body")
    x = (body.x[:, 0] - (0 if drawing.scroll is None else drawing.scroll))[: recorded.lengths[0]]
    y = np.broadcast_to(body.y, body.x.shape)[: recorded.lengths[0], 0]
    assert left < x.min() <= x.max() < left + width
    assert bottom < y.min() <= y.max() < bottom + height
    picture = still(drawing, LOOKS, recorded.lengths, int(recorded.lengths.max()), "<label>")
    fills = [element.get("fill") for element in ElementTree.fromstring(picture).iter()]
    assert fills.index(LOOKS[1].colour) < fills.index(CHAMPION)
    assert CHAMPION in [element.get("fill") for element in ElementTree.fromstring(world_thumbnail(name)).iter()]


def test_the_cars_beams_end_at_the_kerb_or_the_obstacle():
    world, _, recorded = episode("car")
    obstacle, *beams, _ = drawing_module(world).draw(recorded).parts
    misses = []
    for beam in beams:
        tip = complex(*map(float, beam.shapes[0].path.partition("L")[2].split()))
        ends = (beam.x + 1j * beam.y + tip * beam.size * np.exp(1j * beam.angle))[: recorded.lengths[0], 0]
        ends = ends[beam.size[: len(ends), 0] < car.REACH - 0.01]
        to_kerb = abs(ends[:, None] - recorded.scenery.points @ [1, 1j]).min(axis=1) - ROAD_WIDTH / 2
        to_obstacle = abs(ends - complex(obstacle.x[0], obstacle.y[0])) - floor.OBSTACLE_RADIUS
        misses += np.minimum(abs(to_kerb), abs(to_obstacle)).tolist()
    assert np.quantile(misses, 0.9) < 0.5


def test_a_bird_crashes_at_the_wall_that_is_drawn_and_a_touch_moves_that_wall():
    level = Rule("", [{"bias": 0.5, "height": -1}])
    world, _, recorded = episode("bird", level, touches=[Touch(2, 0, 85)])
    _, wall, _, _, body = drawing_module(world).draw(recorded).parts
    end = recorded.lengths[0]
    assert wall.y[end] == 85
    assert wall.x[end] - body.x[end, 0] == pytest.approx(bird.WALL_WIDTH / 2 + bird.RADIUS, abs=2)


def test_a_pole_is_drawn_leaning_the_way_that_it_falls():
    world, _, recorded = episode("cartpole")
    _, pole = drawing_module(world).draw(recorded).parts
    # The second agent always pushes left, so its pole falls to the right.
    assert -math.sin(pole.angle[-1, 1]) > 0.2
    assert pole.x[-1, 1] < 0


def test_lights_follow_the_inputs_in_use_and_the_chosen_action():
    world, network, recorded = episode("cartpole")
    content = clip(world, recorded, LOOKS, network)
    assert list(content["lights"]) == ["3", "5"]
    angle, push = (columns(content, reference)[0] for reference in content["lights"].values())
    steps = recorded.lengths[0]
    assert np.corrcoef(angle, recorded.state.angle[:steps, 0])[0, 1] > 0.99
    assert (push > 0.5).tolist() == (np.diff(recorded.state.speed[: steps + 1, 0]) > 0).tolist()


def test_species_colours_are_not_those_of_activations():
    colours = {species_colour(species) for species in range(50)}
    assert len(colours) > 4
    assert not colours & {CHAMPION, *(activation.colour for activation in ACTIVATIONS)}
