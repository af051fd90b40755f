from dataclasses import replace
from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro.data.choice import DataChoice, Upload
from neuro.errors import UserError
from neuro.runs.recipe import Recipe
from neuro.server.links import link_of, recipe_of
from neuro.server.pacing import Pacer
from neuro.server.recipes import FIRST_RECIPE
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage.database import Visitor
from tests.builders import play_to, story, wait_until

TABLE = Upload.of(b"x,y\n" + b"".join(b"%d.5,%d\n" % (row, row % 7) for row in range(30)))


def followed(query):
    return recipe_of(parse_qs(query), FIRST_RECIPE, {})


def test_a_link_holds_the_whole_recipe():
    data = DataChoice("two-sines", ("tanh",), size=50, noise=0.1, ignored=("sigmoid",), split="ordered", test_share=0.3)
    recipe = replace(
        Recipe.create(data, "vafnn", {"hidden": "0", "pool": "sin,relu", "prefer_zero": True}, 7), generations=40
    )
    recipe = recipe.changed(9, recipe.settings.model_copy(update={"min_rate": 0.5}))
    assert recipe_of(link_of(recipe), FIRST_RECIPE, {}) == (recipe, [])


def test_only_the_mangled_parts_of_a_link_fall_back():
    recipe, complaints = followed("data=Moons&algorithm=neat&population=lots&add_node=0.2&seed=-1&colour=red")
    assert recipe == Recipe.create(DataChoice("moons"), "neat", {"add_node": 0.2})
    assert len(complaints) == 3


def test_a_link_cannot_name_a_file_on_the_server(tmp_path):
    (path := tmp_path / "private.csv").write_bytes(TABLE.content)
    recipe, [complaint] = followed(f"data={path}")
    assert (recipe.data, "no data set" in complaint) == (FIRST_RECIPE.data, True)


NAMES = [
    "data",
    "algorithm",
    "seed",
    "generations",
    "size",
    "noise",
    "target",
    "kind",
    "header",
    "change",
    "pool",
    "task",
    "test-share",
]
VALUES = [
    "xor",
    "sine",
    "neat",
    "",
    "0",
    "-1",
    "nan",
    "1e999",
    "²",
    "9" * 30,
    "3:add_node=2",
    "y",
    "x=date",
    "endless",
    "\0",
]


@given(st.dictionaries(st.sampled_from(NAMES), st.lists(st.sampled_from(VALUES), min_size=1, max_size=2)))
def test_any_link_gives_a_recipe_that_starts(query):
    recipe, _ = recipe_of(query, FIRST_RECIPE, {})
    assert len(recipe.data.problem(recipe.seed).training.inputs)


def test_a_copy_goes_its_own_way_and_a_watch_link_shows_no_other_table(session, scheduler, autosaver):
    session.choose_data(DataChoice("shared.csv", upload=TABLE))
    play_to(session, 8)
    session.share()
    student = Session(scheduler, UserStore(autosaver, Visitor("student")))
    student.copy_from(session)
    assert story(student.current.run) == story(session.current.run)
    play_to(student, 12)
    assert (session.current.snapshot.generation, student.user_store.uploads) == (8, [])
    session.choose_data(DataChoice("moons"))
    assert session.shared_run is session.current
    session.choose_data(DataChoice("private.csv", upload=Upload.of(TABLE.content + b"1,1\n")))
    with pytest.raises(UserError, match="no longer being shared"):
        student.copy_from(session)


def test_a_visitor_has_limits_and_the_owner_has_not(session):
    with pytest.raises(UserError, match="population can be at most 500"):
        session.change_setting("population", 501)
    session.choose_algorithm("vafnn")
    with pytest.raises(UserError, match="at most 10,000 connections"):
        session.change_setting("hidden", "100,100")
    session.user_store.visitor = Visitor("me", sees_all=True)
    session.change_setting("hidden", "100,100")
    assert session.recipe.settings.hidden == (100, 100)


def test_in_a_crowd_pictures_come_with_a_later_frame_and_never_for_another_subject():
    pacer = Pacer()
    pacer.notice("me")
    assert (pacer.is_crowded, pacer.frame_ms) == (False, 33)
    for viewer in range(30):
        pacer.notice(str(viewer))
    assert (pacer.is_crowded, pacer.frame_ms) == (True, 100)
    assert pacer.collect("me", "old run", lambda: {"network": "old"}) is None
    collected = []
    wait_until(lambda: collected.append(pacer.collect("me", "new run", lambda: {"network": "new"})) or collected[-1])
    assert (collected[0], collected[-1]) == (None, {"network": "new"})
