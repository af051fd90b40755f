import errno
import math
import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

from neuro.data.choice import DataChoice, Upload
from neuro.errors import UserError
from neuro.server.frames import View, ViewedRun, frame
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage.database import QUOTA_VARIABLE, Visitor
from neuro.storage.run_file import read_run_file
from neuro.storage.store import Store
from tests.builders import finished_run, play_to, story, wait_until

ME, OTHER, OWNER = Visitor("me"), Visitor("other"), Visitor("owner", sees_all=True)
TABLE = pd.DataFrame({"x": [x / 7 for x in range(40)], "y": [x % 5 for x in range(40)]}).to_csv(index=False).encode()


@pytest.fixture
def store(home):
    return Store(home)


def save(store, run_id, owner="me", seed=0):
    run = finished_run("concrete", generations=5, seed=seed)
    store.save(owner, run_id, run.checkpoint(), run.task)
    return run


def test_a_table_is_stored_once_and_goes_with_its_last_run(store, home):
    runs = [save(store, f"run{seed}", seed=seed) for seed in range(3)]
    assert len(list((home / "data").iterdir())) == 1 + 3  # The table, and a split for each seed.
    store.delete(ME, ["run0", "run1"])
    assert story(read_run_file(store.download(ME, "run2", with_data=True), "a").run()) == story(runs[2])
    assert not read_run_file(store.download(ME, "run2", with_data=False), "a").has_data
    store.delete(ME, ["run2"])
    assert [*(home / "data").iterdir(), *(home / "runs").iterdir(), store.usage("me")] == [0]


def test_a_visitor_reaches_only_their_own_runs_and_the_owner_all(store):
    save(store, "mine")
    assert ([run.id for run in store.runs(OWNER)], store.runs(OTHER), store.delete(OTHER, ["mine"])) == (
        ["mine"],
        [],
        [],
    )
    for reach in (
        store.open,
        lambda *given: store.rename(*given, "x"),
        lambda *given: store.download(*given, with_data=True),
    ):
        with pytest.raises(UserError, match="no longer here"):
            reach(OTHER, "mine")


def test_a_file_without_data_cannot_borrow_the_table_of_someone_else(store):
    save(store, "mine")
    store.add_file("other", "copy", read_run_file(store.download(ME, "mine", with_data=False), "copy.neuro"))
    assert not store.open(OTHER, "copy").has_data


def test_a_name_outlives_later_saves(store):
    save(store, "mine")
    store.rename(ME, "mine", "'); DROP TABLE runs; --")
    save(store, "mine")
    assert store.find(ME, "mine").name == "'); DROP TABLE runs; --"


def test_a_full_disk_leaves_the_last_save_whole(store, home, monkeypatch):
    run = save(store, "mine")

    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    later = finished_run("concrete", generations=9)
    with pytest.raises(UserError, match="No space left"):
        store.save("me", "mine", later.checkpoint(), later.task)
    assert (store.find(ME, "mine").generation, story(store.open(ME, "mine").run())) == (5, story(run))
    assert len(list((home / "runs").iterdir())) == 1


def test_one_damaged_run_harms_no_other(store, home):
    save(store, "bad"), save(store, "good")
    (home / "runs" / "bad.neuro").write_bytes(b"PK")
    with pytest.raises(UserError, match="damaged"):
        store.open(ME, "bad")
    assert (store.delete(ME, ["bad"]), store.open(ME, "good").run().generation) == (["bad"], 5)


SAVING_FOR_EVER = """
from neuro.paths import home
from neuro.storage.store import Store
from tests.builders import make_run
runs, store = [make_run("moons", name, None) for name in ("ha-neat", "vafnn")], Store(home())
for count in range(10**5):
    run = runs[count % 2]
    run.advance(1)
    store.save("me", f"run{count % 6}", run.checkpoint(), run.task)
    print(flush=True)
"""


def test_every_run_opens_after_a_kill_in_the_middle_of_saving(store):
    with subprocess.Popen([sys.executable, "-c", SAVING_FOR_EVER], stdout=subprocess.PIPE) as process:
        process.stdout.read(20)
        time.sleep(0.003)
        process.send_signal(signal.SIGKILL)
    assert [store.open(ME, run.id).run().generation >= run.generation > 0 for run in store.runs(ME)] == [True] * 6


def test_runs_and_uploads_are_found_again_by_a_new_session(session, scheduler, autosaver):
    session.tables.add_upload("mine.csv", Upload.of(TABLE))
    session.choose_data(session.tables.draft)
    play_to(session, 6)
    wait_until(lambda: [run.generation for run in session.user_store.runs()] == [6])
    again = Session(scheduler, UserStore(autosaver, ME))
    again.reopen(session.current.id)
    assert story(again.current.run) == story(session.current.run)
    assert [len(data.table().frame) for data in again.user_store.uploads] == [40]
    assert UserStore(autosaver, OTHER).uploads == []


def test_the_owner_goes_on_with_a_copy_of_a_visitors_run(session, scheduler, autosaver):
    play_to(session, 6)
    autosaver.flush()
    owners = Session(scheduler, UserStore(autosaver, OWNER))
    owners.reopen(session.current.id)
    play_to(owners, 9)
    autosaver.flush()
    assert [(run.owner, run.generation) for run in owners.user_store.runs()] == [("owner", 9), ("me", 6)]


def test_a_full_quota_never_blocks_play_and_saving_resumes_when_there_is_room(session, autosaver, monkeypatch):
    monkeypatch.setenv(QUOTA_VARIABLE, "0")
    session.tables.add_upload("mine.csv", Upload.of(TABLE))
    session.choose_data(session.tables.draft)
    play_to(session, 6)
    autosaver.flush()
    assert frame(ViewedRun.of(session), View())["texts"]["unsaved"].startswith("Not saved. This browser's 0 MB")
    unsaved = session.current
    session.reset()
    time.sleep(0.6)
    session.reopen(unsaved.id)
    assert session.current is unsaved
    monkeypatch.delenv(QUOTA_VARIABLE)
    autosaver.flush()
    assert (frame(ViewedRun.of(session), View())["texts"]["unsaved"], len(session.user_store.runs())) == ("", 1)


def test_a_deleted_run_does_not_come_back(session, autosaver):
    session.choose_data(DataChoice("moons"))
    session.set_last_generation(None)
    session.current.set_pace(math.inf)
    session.play()
    wait_until(lambda: session.user_store.runs())
    session.delete_runs([session.current.id])
    autosaver.flush()
    assert (session.user_store.runs(), session.earlier) == ([], ())
