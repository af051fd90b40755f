import math
import threading
from urllib.parse import parse_qs

import numpy as np
import pytest

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server import world_compiler
from neuro.server.links import link_of, recipe_of
from neuro.server.recipes import FIRST_RECIPE, world_choice
from neuro.server.run_uploads import UploadReport, add_runs
from neuro.server.services import Services
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.server.world_compiler import StillCompilingError, WorldCompiler
from neuro.storage.database import Visitor
from neuro.storage.run_file import read_run_file
from neuro.tasks.worlds import WORLDS
from neuro.tasks.worlds.task import MOST_POINTS
from neuro.ui.track_pad import drawing_of
from tests.builders import play_to, story

DRAWN = "car:10,10,90,10,50,60"
OTHER_DRAWN = "car:10,10,90,10,90,60,10,60"


@pytest.fixture
def visit(scheduler, autosaver):
    return lambda name="me", **rights: Session(scheduler, UserStore(autosaver, Visitor(name, **rights)))


def uninterrupted(session):
    run = Run(session.recipe)
    run.finish()
    return story(run)


@pytest.mark.parametrize("name", [*WORLDS, DRAWN])
def test_a_link_names_only_the_world_and_opens_with_what_suits_it(name):
    choice = world_choice(name)
    recipe = Recipe.create(choice, choice.task.default_algorithm)
    assert link_of(recipe) == {"data": [name], "algorithm": [recipe.algorithm], "seed": ["0"]}
    assert recipe_of({"data": [name]}, FIRST_RECIPE, {}) == (recipe, [])


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("data=car:1,2,3", "pairs of whole numbers"),
        ("data=car:20,20,21,21,22,20", "too short"),
        ("data=car:10,10,90,60,90,10,10,60", "crosses"),
        ("data=car&algorithm=memetic", "gradients"),
    ],
)
def test_a_mangled_link_still_leads_to_its_world(query, complaint):
    recipe, [said] = recipe_of(parse_qs(query), FIRST_RECIPE, {})
    assert complaint in said
    assert recipe == Recipe.create(world_choice("car"), "ha-neat")


def test_only_the_seed_goes_into_or_out_of_a_world(session):
    session.choose_data(DataChoice("moons"))
    session.choose_seed(7)
    session.choose_algorithm("neat")
    for name in ("car", "double-pole-blind"):
        session.change_setting("population", 33)
        session.set_last_generation(12)
        session.current.set_pace(math.inf)
        choice = world_choice(name)
        session.choose_data(choice)
        assert session.recipe == Recipe.create(choice, choice.task.default_algorithm, seed=7)
        assert session.current.snapshot.pace == choice.task.pace
        assert not session.current.stops_when_solved
    session.leave_worlds()
    assert session.recipe == Recipe.create(DataChoice("moons"), "ha-neat", seed=7)
    assert session.current.snapshot.pace == session.recipe.algorithm_info.pace
    assert session.last_world == choice


def test_a_drawn_track_keeps_the_settings_and_only_its_own_earlier_runs(session):
    session.choose_data(world_choice("car"))
    session.choose_algorithm("neat")
    session.change_setting("population", 12)
    for name in (OTHER_DRAWN, DRAWN):
        play_to(session, 1)
        session.choose_data(world_choice(name))
    play_to(session, 1)
    session.choose_seed(1)
    assert (session.recipe.algorithm, session.recipe.settings.population) == ("neat", 12)
    assert [old.has_task_of(session.current.run) for old in session.earlier] == [True, False, False]


def test_a_drawn_run_goes_on_after_a_copy_a_restart_and_an_upload(session, visit):
    session.share()
    session.choose_data(world_choice(DRAWN))
    session.change_setting("population", 12)
    play_to(session, 2)
    copier, restarted, uploader, opener = visit("copier"), visit(), visit("uploader"), visit("opener")
    copier.copy_from(session)
    restarted.recover(session.current.id)
    content = session.current.portable_file()
    add_runs(uploader.user_store, UploadReport(), "car.neuro", content)
    [listing] = uploader.user_store.runs()
    assert (listing.settings, listing.lacks_its_rows) == ("population=12", False)
    uploader.reopen(listing.id)
    opener.open_file(read_run_file(content, "car.neuro"))
    for other in (copier, restarted, uploader, opener):
        assert (link_of(other.recipe)["data"], other.current.snapshot.generation) == ([DRAWN], 2)
        play_to(other, 4)
        assert story(other.current.run) == uninterrupted(other)


def test_a_visitor_has_smaller_networks_in_a_world_than_on_a_table(session, visit):
    large = {"hidden": (40, 40)}
    session.start(Recipe.create(DataChoice("xor"), "vafnn", large))
    owner = visit("owner", sees_all=True)
    owner.start(Recipe.create(world_choice("car"), "vafnn", large))
    owner.share()
    for way_in in (
        lambda: session.start(owner.recipe),
        lambda: session.copy_from(owner),
        lambda: session.user_store.add_run_file("large.neuro", owner.current.portable_file()),
    ):
        with pytest.raises(UserError, match="at most 1,500 connections"):
            way_in()


def test_a_server_that_is_given_a_world_opens_on_it_without_workers(home):
    services = Services(home, DRAWN)
    try:
        session, _ = services.session_of(Visitor("me"), is_local=True)
        assert (session.recipe.data, services.offered) == (world_choice(DRAWN), None)
        play_to(session, 1)
    finally:
        services.close()


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_world_that_is_still_compiling_is_refused_at_once_and_then_opens(session, monkeypatch, is_killed):
    may_go_on = threading.Event()
    next_name = WorldCompiler._next_name
    monkeypatch.setattr(WorldCompiler, "_next_name", lambda compiler: may_go_on.wait() and next_name(compiler))
    monkeypatch.setattr(world_compiler, "_is_in_cache", lambda name: name not in ("bird", "cartpole"))
    compiler = session.world_compiler
    compiler.start()
    try:
        with pytest.raises(StillCompilingError, match="Cart-pole is being prepared") as refusal:
            session.choose_data(world_choice("cartpole"))
        assert (session.recipe, next_name(compiler)) == (FIRST_RECIPE, "cartpole")
        assert not refusal.value.wait(0)
        session.choose_data(world_choice("car"))
        if is_killed:
            compiler.close()
        may_go_on.set()
        assert refusal.value.wait(120)
        session.choose_data(world_choice("cartpole"))
        assert session.recipe.data.label == "cartpole"
    finally:
        may_go_on.set()
        compiler.close()


def test_a_long_stroke_becomes_few_whole_points_that_stay_on_it():
    angles = np.linspace(0, 2 * np.pi, 2000)
    line = np.array(drawing_of([(0.5 + 0.3 * np.cos(angle), 0.4 + 0.21 / 0.7 * np.sin(angle), 0) for angle in angles]))
    assert 12 <= len(line) <= 40
    assert np.hypot((line[:, 0] - 50) / 30, (line[:, 1] - 42) / 21) == pytest.approx(1, abs=0.04)
    scribble = [(x, y, 0) for x, y in np.random.default_rng(0).random((500, 2))]
    assert len(drawing_of(scribble)) == MOST_POINTS
