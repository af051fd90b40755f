"""Runs on the task that the server was given."""

from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.runs.run import Run
from neuro.server import episodes, offered_task, worker_pool
from neuro.server.frames import View, ViewedRun, frame
from neuro.server.links import link_of, recipe_of
from neuro.server.recipes import FIRST_RECIPE
from neuro.server.services import Services
from neuro.storage.database import Visitor
from tests.builders import play_to, reopened, story, wait_until
from tests.server.task_files import is_hanging, set_mode, write_task


@pytest.fixture
def serve(home):
    started = []

    def start(task_name):
        started.append(Services(home, task_name and str(task_name)))
        return started[-1]

    yield start
    for services in started:
        services.close()


@pytest.fixture
def services(serve, tmp_path):
    return serve(write_task(tmp_path))


def visit(services, name="me"):
    return services.session_of(Visitor(name), is_local=True)[0]


def shown(session, **view):
    return frame(ViewedRun.of(session), View(**view))


def uninterrupted(session):
    run = Run(session.recipe)
    run.finish()
    return run


def processes():
    found = set()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "resource_tracker" not in str(child.cmdline()):
                found.add(child)
    return found


def test_every_algorithm_draws_before_and_after_scoring_and_never_calls_the_task_here(services, monkeypatch):
    session = visit(services)
    for name, info in ALGORITHMS.items():
        if info.needs_gradients:
            with pytest.raises(UserError, match="needs gradients"):
                session.choose_algorithm(name)
            continue
        session.choose_algorithm(name)
        for is_scored in (False, True):
            if is_scored:
                play_to(session, 4)
            with monkeypatch.context() as patch:
                patch.setattr(type(session.offered_task.task), "evaluate", lambda *_: pytest.fail("It was called."))
                for chart in ("score", "activations", "size", "search"):
                    content = shown(session, chart=chart, prune=True, node=3, activations="population-history")
                    assert {"network", "prediction", chart} <= content["parts"].keys()
                    assert content["is_scored"] == is_scored
                    assert "nan" not in " ".join(content["texts"].values()).split()
                assert session.inspector.open(session.current.id).generation == (4 if is_scored else 0)
        assert story(session.current.run) == story(uninterrupted(session))


def test_a_function_that_raises_says_where_and_play_tries_again(services, tmp_path):
    session = visit(services)
    for generation in (3, 6):
        set_mode(tmp_path, "raise")
        session.play()
        wait_until(lambda: session.current.snapshot.status == "failed")
        content = shown(session)
        assert content["can_go_on"]
        assert all(words in content["texts"]["trouble"] for words in ("ValueError", "xor.py", "13"))
        set_mode(tmp_path, "work")
        play_to(session, generation)
    assert story(session.current.run) == story(uninterrupted(session))


def test_a_hanging_function_stalls_nobody_and_reset_ends_it_and_loses_nothing(services, tmp_path):
    before = processes()
    session, other = visit(services), visit(services, "other")
    play_to(session, 3)
    first, workers = session.current, processes() - before
    set_mode(tmp_path, "hang")
    session.play()
    wait_until(lambda: is_hanging(tmp_path))
    set_mode(tmp_path, "work")
    play_to(other, 5)
    wait_until(lambda: "for xor.py to answer" in shown(session)["texts"]["trouble"])
    assert [listing.generation for listing in session.user_store.runs()] == [3]
    assert first.snapshot.totals.evolve_seconds > 2
    session.reset()
    wait_until(lambda: workers - processes())
    session.reopen(first.id)
    play_to(session, 6)
    assert story(session.current.run) == story(uninterrupted(session))


def test_workers_are_few_and_are_taken_from_a_hanging_run_and_close_when_idle(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(offered_task, "_MOST_WORKERS", 1)
    before = processes()
    services = serve(write_task(tmp_path))
    stuck, *others = (visit(services, name) for name in "abcd")
    set_mode(tmp_path, "hang")
    stuck.play()
    wait_until(lambda: is_hanging(tmp_path))
    set_mode(tmp_path, "work")
    for other in others:
        other.set_last_generation(3)
        other.play()
    wait_until(lambda: "free worker" in shown(others[0])["texts"]["trouble"])
    assert len(processes() - before) == 1
    monkeypatch.setattr(worker_pool, "OVERDUE_SECONDS", 2)
    wait_until(lambda: "other runs needed its worker" in stuck.current.snapshot.failure)
    monkeypatch.setattr(worker_pool, "OVERDUE_SECONDS", 60)
    wait_until(lambda: all(other.current.snapshot.status == "finished" for other in others))
    monkeypatch.setattr(worker_pool, "IDLE_SECONDS", 0)
    wait_until(lambda: not processes() - before)


def test_a_stored_run_goes_on_only_on_a_server_with_the_same_task(services, serve, tmp_path):
    session = visit(services)
    play_to(session, 3)
    session.change_setting("add_node", 0.5)
    run_id, file = session.current.id, reopened(session.current.run)
    services.autosaver.flush()
    for task_name in (None, write_task(tmp_path, "another.py")):
        without = visit(serve(task_name))
        without.inspector.inspect(run_id)
        with pytest.raises(UserError, match=r"evolved on xor\.py.*--task"):
            without.reopen(run_id)
    without.open_file(file)
    assert without.current.snapshot.generation == 3
    again = visit(serve(tmp_path / "xor.py"))
    again.reopen(run_id)
    play_to(again, 6)
    assert story(again.current.run) == story(uninterrupted(again))


def test_a_link_selects_only_the_servers_task(services, tmp_path):
    session = visit(services)
    recipe = replace(session.recipe, seed=5)
    assert recipe_of(link_of(recipe), session.first_recipe, {}) == (recipe, [])
    assert recipe_of(link_of(FIRST_RECIPE), session.first_recipe, {}) == (FIRST_RECIPE, [])
    path = str(tmp_path / "xor.py")
    for fallback, query in (
        (FIRST_RECIPE, link_of(session.recipe)),
        (FIRST_RECIPE, {"data": [path]}),
        (FIRST_RECIPE, {"data": [f"task:{path}"]}),
        (session.first_recipe, {"data": ["task:gym:CartPole-v1"]}),
        (session.first_recipe, {"algorithm": ["memetic"]}),
    ):
        followed, [_] = recipe_of(query, fallback, {})
        assert followed == fallback


def test_to_a_table_and_back_and_a_copy_for_a_watcher(services):
    session, student = visit(services), visit(services, "student")
    session.choose_data(DataChoice("moons"))
    session.choose_algorithm("memetic")
    session.share()
    session.choose_data(session.offered_task)
    assert session.recipe == session.first_recipe
    student.copy_from(session)
    play_to(session, 3)
    student.copy_from(session)
    play_to(student, 5)
    assert story(student.current.run) == story(uninterrupted(student))


def test_a_task_that_cannot_be_loaded_leaves_the_tables(serve, tmp_path):
    services = serve(tmp_path / "missing.py")
    assert "There is no file" in services.why_no_task
    assert visit(services).recipe == FIRST_RECIPE


def test_an_environment_is_rendered_but_not_again_while_it_is_being_watched(serve, monkeypatch):
    pytest.importorskip("gymnasium")
    pytest.importorskip("pygame")
    monkeypatch.setattr(episodes, "SHORTEST_SECONDS", 60)
    session = visit(serve("gym:CartPole-v1"))
    wait_until(lambda: "data:image/webp" in shown(session)["parts"]["prediction"]["content"], 60)
    monkeypatch.setattr(worker_pool.WorkerPool, "submit", lambda *_: pytest.fail("It was rendered again."))
    other = replace(session.current.run.champion, network=replace(session.current.run.champion.network))
    assert session.current.episodes.episode_of(other).champion is not other
