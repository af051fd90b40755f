from dataclasses import replace
from urllib.parse import parse_qs

import pytest

from neuro.data.choice import DataChoice, Upload
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.links import link_of, recipe_of
from neuro.server.recipes import FIRST_RECIPE, preset_recipe, with_data
from neuro.tasks.choice import TaskChoice
from tests.builders import play_to, story, wait_until

TABLE = DataChoice("mine.csv", upload=Upload.of(b"x,y\n" + b"".join(b"%d.5,%d\n" % (x, x * x) for x in range(30))))
CHANGING = "data=moons&algorithm=ha-neat&seed=0&change=5:add_node=0.3&change=9:pool=relu&generations=12"


def recipe_at(link):
    recipe, complaints = recipe_of(parse_qs(link), FIRST_RECIPE, {})
    assert complaints == []
    return recipe


def open_link(session, link):
    address = parse_qs(link)
    assert session.follow(address, {}, is_page_load=True) == []
    return session.address(address)


def go_back_to(session, address):
    assert session.follow(address, {}, is_page_load=False) == []
    return session.current.id, session.current.snapshot.generation


def step(session, generations):
    goal = session.current.snapshot.generation + generations
    for _ in range(generations):
        session.current.step()
    wait_until(lambda: session.current.snapshot.generation == goal)
    return session.current.id, goal


def test_other_data_changes_only_the_data_of_a_link_or_an_earlier_run(session):
    open_link(session, "data=moons&algorithm=memetic&pool=relu&generations=70&seed=3")
    session.choose_data(DataChoice("moons", noise=0.3))
    assert session.recipe == recipe_at("data=moons&noise=0.3&algorithm=memetic&pool=relu&generations=70&seed=3")
    earlier, _ = step(session, 1)
    session.choose_algorithm("neat")
    session.reopen(earlier)
    session.choose_data(DataChoice("iris"))
    assert session.recipe == recipe_at("data=iris&algorithm=memetic&pool=relu&generations=70&seed=3")


def test_a_preset_applies_to_its_own_set_and_an_edit_to_the_next_too(session):
    session.change_setting("population", 30)
    session.choose_data(DataChoice("two-sines"))
    assert (session.recipe.settings.weight_limit, session.recipe.settings.population) == (10, 30)
    session.choose_data(DataChoice("moons"))
    assert session.recipe == recipe_at("data=moons&population=30")


def test_a_tasks_defaults_apply_to_it_alone():
    pytest.importorskip("gymnasium")
    from neuro.tasks.loading import load_task

    task = TaskChoice.of(load_task("gym:CartPole-v1"))
    on_task = with_data(FIRST_RECIPE, task, keeps_algorithm=True)
    assert on_task == Recipe.create(task, "ha-neat")
    assert on_task.generations != FIRST_RECIPE.generations
    assert with_data(on_task, FIRST_RECIPE.data, keeps_algorithm=True) == FIRST_RECIPE


@pytest.mark.parametrize(
    ("link", "algorithm"),
    [(None, "memetic"), ("data=moons", "memetic"), ("data=moons&algorithm=ha-neat", "ha-neat")],
)
def test_an_own_table_gets_the_memetic_algorithm_unless_another_was_named(session, link, algorithm):
    address = open_link(session, link) if link else session.address({})
    session.follow(address, {}, is_page_load=True)
    session.choose_seed(4)
    session.reset()
    session.choose_data(TABLE)
    assert session.recipe == preset_recipe(TABLE, algorithm, 4)


def test_each_address_brings_back_its_own_run_though_two_share_a_recipe(session):
    history = []
    address = {}
    for name, generations in (("circles", 3), ("moons", 2), ("circles", 1)):
        session.choose_data(DataChoice(name))
        address = session.address(address)
        history.append((address, step(session, generations)))
    wait_until(lambda: all(earlier.live is None for earlier in session.earlier))
    for address, run in (*reversed(history), *history):
        assert go_back_to(session, address) == run
        assert session.address(address) == address


def test_an_address_from_before_a_change_keeps_the_run_unless_it_is_opened_anew(session):
    before = open_link(session, "data=moons")
    run = step(session, 3)
    session.change_setting("pool", ["relu"])
    after = session.address(before)
    assert go_back_to(session, before) == go_back_to(session, {"data": ["moons"]}) == run
    assert session.address(before) == after
    open_link(session, "data=moons")
    assert (session.current.snapshot.generation, session.recipe.changes) == (0, ())
    assert go_back_to(session, after) == run


def test_the_address_of_a_deleted_run_starts_its_recipe(session):
    address = open_link(session, "data=moons")
    run_id, _ = step(session, 2)
    session.choose_seed(1)
    session.user_store.autosaver.flush()
    session.user_store.delete_runs([run_id])
    wait_until(lambda: session.earlier[0].live is None)
    assert go_back_to(session, address)[1] == 0
    assert link_of(session.recipe) == address


def test_the_settings_shown_are_those_in_force_and_the_page_hears_of_a_change(session):
    open_link(session, CHANGING)
    assert session.current.snapshot.settings == FIRST_RECIPE.settings
    revision = session.revision
    step(session, 4)
    assert session.revision == revision
    step(session, 1)
    assert session.current.snapshot.settings.changed_from(FIRST_RECIPE.settings) == {"add_node": 0.3}
    assert session.revision > revision


@pytest.mark.parametrize(("generations", "added"), [(0, "add_connection=0.4"), (7, "change=7:add_connection=0.4")])
def test_a_click_changes_only_its_own_setting(session, generations, added):
    open_link(session, CHANGING)
    step(session, generations)
    session.change_setting("add_connection", 0.4)
    assert session.recipe == recipe_at(f"{CHANGING}&{added}")
    step(session, 12 - generations)
    straight = Run(session.recipe)
    straight.finish()
    assert story(session.current.run) == story(straight)


def test_reset_repeats_the_changes_and_starting_afresh_drops_them(session):
    play_to(session, 10)
    session.change_setting("add_node", 0.5)
    play_to(session, 30)
    first = session.current.run
    address = session.address({})
    session.reset()
    assert session.address(address) == address
    play_to(session, 30)
    assert session.current.run is not first
    assert story(session.current.run) == story(first)
    session.start_without_changes()
    assert (session.recipe.settings.add_node, session.recipe.changes) == (0.5, ())


def test_only_a_setting_that_fixes_the_shape_drops_the_starting_network(session):
    session.choose_algorithm("vafnn")
    session.start(replace(session.recipe, start=session.current.run.champion.network))
    session.change_setting("patience", 50)
    assert session.recipe.start
    session.change_setting("hidden", "2")
    assert session.recipe.start is None
