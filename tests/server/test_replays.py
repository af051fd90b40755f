"""What an arena is sent: the lineup that its diagram shows, and clips of it."""

import gc
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.downloads import panel_download
from neuro.server.frame_cache import FrameCache
from neuro.server.frames import View, ViewedRun, frame
from neuro.server.live import LiveRun
from neuro.server.recipes import world_choice
from neuro.server.replays import CLIP_STEPS, MOST_KEY_CHANGES, MOST_TOUCHES, ReplayQuery, replay_answer
from neuro.tasks.worlds.task import world_task
from neuro.views.palette import species_colour


class Viewer:
    def __init__(self, world, algorithm="ha-neat", generations=3):
        recipe = replace(Recipe.create(world_choice(world), algorithm, {}, 0), generations=None)
        self.live = LiveRun(Run(recipe, world_task(world)), lambda live: None, math.inf)
        self.cache = FrameCache()
        self.evolve(generations)

    def evolve(self, generations):
        for _ in range(generations):
            self.live.step()
            while self.live.take_turn() is not None:
                pass

    def frame(self, **view):
        return frame(ViewedRun(self.live), View(**view), self.cache)

    def lineup(self, **view):
        return self.cache.lineups.find(self.frame(**view)["parts"]["arena"]["content"]["lineup"])

    def clip(self, **query):
        lineup = self.lineup()
        return json.loads(replay_answer(lineup, ReplayQuery(lineup=lineup.id, **query), self.cache))


def test_the_diagram_stays_with_a_held_lineup_while_the_counters_go_on():
    viewer = Viewer("car", generations=1)
    before, lineup = viewer.frame(), viewer.lineup()
    while viewer.live.snapshot.champions[-1].network is lineup.networks[0]:
        viewer.evolve(1)
    held, latest = viewer.frame(lineup=lineup.id), viewer.frame()
    assert held["parts"]["network"] == before["parts"]["network"] != latest["parts"]["network"]
    assert held["parts"]["arena"]["content"]["caption"] == "Generation 1"
    assert held["generation"] == latest["generation"] > 1
    assert viewer.lineup().networks[0] is viewer.live.snapshot.champions[-1].network


def test_the_timeline_replays_a_champion_among_its_own_crowd():
    viewer = Viewer("car")
    first = viewer.live.snapshot.champions[0]
    lineup = viewer.lineup(at=0)
    assert lineup.networks == [first.network, *(member.network for member in first.crowd)]
    assert [look.colour for look in lineup.looks[1:]] == [species_colour(member.species) for member in first.crowd]


def test_prune_replays_the_pruned_champion_which_earns_the_same():
    viewer = Viewer("cartpole", "vafnn")
    whole, pruned = viewer.lineup(), viewer.lineup(prune=True)
    assert len(whole.networks) == 1
    assert len(pruned.networks[0].weights) == whole.networks[0].n_connections
    assert whole.task.test(whole.networks[0]) == whole.task.test(pruned.networks[0])


def test_another_runs_lineup_is_not_held_and_a_closed_runs_is_let_go():
    viewer, other = Viewer("cartpole", generations=1), Viewer("cartpole", generations=2)
    other.cache = viewer.cache
    lineup_id = other.lineup().id
    assert viewer.lineup(lineup=lineup_id).id != lineup_id
    del other
    gc.collect()
    assert viewer.cache.lineups.find(lineup_id) is None


def test_a_long_episode_comes_in_clips_of_a_bounded_size():
    viewer = Viewer("bird", generations=1)
    while viewer.clip()["is_final"]:
        viewer.evolve(3)
    first, later = viewer.clip(), viewer.clip(step=700)
    assert (first["first"], first["last"], later["first"]) == (0, CLIP_STEPS, 700)
    assert later["last"] > CLIP_STEPS
    assert max(len(json.dumps(clip)) for clip in (first, later)) < 300_000
    assert viewer.clip(step=99_999)["is_final"]


def test_a_person_plays_against_the_champion_alone_and_is_told_the_outcome():
    viewer = Viewer("cartpole")
    champion = viewer.clip()["agents"][0]["length"]
    clip = viewer.clip(keys="0_1")
    _, person = clip["agents"]
    assert person["length"] < 15
    assert clip["verdict"] == f"The network wins: you scored {person['length']}, and it scores {champion}."
    assert viewer.clip(keys="0_1 1_2 2_1 3_2")["agents"][1]["length"] != person["length"]
    assert viewer.clip(touches=" ".join(["5_9_0"] * 10))["agents"][0]["length"] < 15 < champion


def test_the_panel_downloads_as_a_picture():
    viewer = Viewer("car", generations=1)
    download = panel_download(ViewedRun(viewer.live), View(panel="prediction"))
    assert download["name"] == "car-ha-neat-seed-0-arena-generation-1"
    assert download["picture"].startswith("<svg")


def test_the_mazes_visited_places_follow_the_generation_on_screen_and_are_in_its_download():
    viewer = Viewer("maze", generations=1)
    held = viewer.lineup()
    viewer.evolve(8)
    visits = viewer.live.snapshot.visits

    def shown(**view):
        [shape] = viewer.frame(**view)["parts"]["arena"]["content"]["visits"]["shapes"]
        return shape["path"]

    places = np.array(re.findall(r"M([\d.]+) ([\d.]+)", shown()), float)
    assert places == pytest.approx(visits.places * (100, 70), abs=0.051)
    assert shown(lineup=held.id) == shown()
    assert shown(at=0).count("M") == np.count_nonzero(visits.generations == 0) < len(places)
    for at in (None, 0):
        picture = panel_download(ViewedRun(viewer.live), View(panel="prediction", at=at))["picture"]
        assert f'd="{shown(at=at)}"' in picture
    # A car ends up on a training track, which is not the one that is drawn.
    assert Viewer("car", generations=1).frame()["parts"]["arena"]["content"]["visits"]["shapes"] == []


@pytest.mark.parametrize(
    "query",
    [
        {"touches": "1_nan_0"},
        {"touches": "1_0_inf"},
        {"touches": "1_1e30_0"},
        {"touches": "-1_0_0"},
        {"touches": "1_0"},
        {"touches": "1_0_0 " * (MOST_TOUCHES + 1)},
        {"keys": "1_1 " * (MOST_KEY_CHANGES + 1)},
        {"keys": "1_256"},
        {"keys": "left"},
        {"step": "1000000000"},
        {"start": "-1"},
    ],
    ids=lambda query: str(query)[:30],
)
def test_a_bad_query_is_refused(query):
    with pytest.raises(ValidationError):
        ReplayQuery.model_validate({"lineup": "0", **query})
