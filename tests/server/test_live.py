import math
import time

import pytest

from neuro.server import live as live_module
from neuro.server.live import LiveRun
from tests.builders import finished_run, make_run, story, wait_until


@pytest.fixture
def start(scheduler):
    return lambda run, pace=math.inf: LiveRun(run, scheduler.wake, pace)


def test_pausing_stepping_and_pacing_change_nothing(start):
    live = start(make_run(generations=200), pace=300)
    live.play()
    wait_until(lambda: live.snapshot.generation > 10)
    live.pause()
    paused_at = live.snapshot.generation
    live.step()
    live.step()
    wait_until(lambda: live.snapshot.generation == paused_at + 2)
    time.sleep(0.05)
    assert (live.snapshot.status, live.snapshot.generation) == ("paused", paused_at + 2)
    live.set_pace(math.inf)
    live.play()
    wait_until(lambda: live.snapshot.status == "finished")
    assert story(live.run) == story(finished_run(generations=200))


def test_a_step_of_vafnn_is_an_accepted_child(start):
    live = start(make_run("moons", "vafnn", None))
    for accepted in range(1, 6):
        live.step()
        wait_until(lambda accepted=accepted: len(live.snapshot.champions) == 1 + accepted)
        assert live.snapshot.generation == live.snapshot.champions[-1].generation


def test_unwatched_only_an_endless_run_pauses(start, monkeypatch):
    monkeypatch.setattr(live_module, "UNWATCHED_SECONDS", 0.02)
    endless, bounded = start(make_run(generations=None)), start(make_run(generations=2000))
    stopping = start(make_run("moons", "vafnn", None))
    for live in (endless, bounded, stopping):
        live.play()
    wait_until(lambda: bounded.snapshot.status == stopping.snapshot.status == "finished")
    assert endless.snapshot.status == "paused"


def test_a_failure_keeps_the_best_network_and_spares_other_runs(start, monkeypatch):
    failing, other = start(make_run(generations=None)), start(make_run(generations=500))
    failing.play()
    wait_until(lambda: failing.snapshot.generation > 50)

    def fail(*arguments):
        raise MemoryError("out of memory")

    monkeypatch.setattr(failing.run.algorithm, "advance", fail)
    other.play()
    wait_until(lambda: other.snapshot.status == "finished")
    snapshot = failing.snapshot
    assert (snapshot.status, snapshot.failure) == ("failed", "out of memory")
    assert snapshot.champions[-1].train_score < snapshot.champions[0].train_score


def test_an_endless_run_does_not_hold_up_a_later_one(start):
    greedy, late = start(make_run("concrete", generations=None)), start(make_run(generations=300))
    greedy.play()
    wait_until(lambda: greedy.snapshot.generation > 100)
    late.play()
    wait_until(lambda: late.snapshot.status == "finished")
    assert greedy.snapshot.status == "playing"
