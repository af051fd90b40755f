import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from neuro.data.choice import DataChoice, Upload
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.server.user_store import UserStore
from neuro.storage import archive
from neuro.storage.database import Visitor
from neuro.storage.run_file import read_run_file
from neuro.storage.store import Store
from tests.builders import finished_run, story, uploaded

ADA, BEN, OWNER = Visitor("ada-4f1c"), Visitor("ben"), Visitor("owner", sees_all=True)
DATA = uploaded(pd.DataFrame({"x": [x / 7 for x in range(40)], "y": [x % 9 / 2 for x in range(40)]}))
DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "emptied": lambda path: path.write_bytes(b""),
    "changed": lambda path: path.write_bytes(path.read_bytes()[::-1]),
    "deleted": lambda path: path.unlink(),
}
each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


@pytest.fixture
def store(home):
    return Store(home)


def save(store, run_id, visitor=ADA, data=DATA, seed=0):
    run = finished_run(data, "vafnn", 5, seed)
    store.save(visitor.id, run_id, run.checkpoint(), run.task)
    return run


def damage_data(home, damage):
    for path in list((home / "data").iterdir()):
        damage(path)


@each_damage
def test_a_new_run_opens_and_repairs_older_runs_on_its_table(store, home, damage):
    old = save(store, "old", seed=1)
    damage_data(home, damage)
    file = store.open(ADA, "old")
    assert file.model.predict(DATA.table().frame).shape == (40, 1)
    assert store.has_lost_data(store.find(ADA, "old"))
    assert not read_run_file(store.download(ADA, "old", with_data=True), "copy").has_data
    with pytest.raises(UserError, match="damaged or missing"):
        file.run()
    new = save(store, "new", BEN, seed=2)
    assert story(store.open(BEN, "new").run()) == story(new)
    assert story(store.open(ADA, "old").run()) == story(old)
    assert not store.has_lost_data(store.find(ADA, "old"))


@each_damage
def test_built_in_data_is_made_again(store, home, damage):
    run = save(store, "mine", data="moons")
    damage_data(home, damage)
    assert story(store.open(ADA, "mine").run()) == story(run)


@each_damage
def test_a_damaged_upload_is_not_offered_until_it_is_uploaded_again(autosaver, home, damage):
    user_store = UserStore(autosaver, ADA)
    user_store.keep_upload(DATA)
    damage_data(home, damage)
    assert (user_store.uploads, user_store.all_uploads) == ([], [DATA])
    user_store.keep_upload(DATA)
    assert [data.upload.read() for data in UserStore(autosaver, ADA).uploads] == [DATA.upload.read()]


def test_autosaves_hash_the_data_only_after_it_has_changed(store, home, monkeypatch):
    run = save(store, "mine")
    store.save(ADA.id, "mine", run.checkpoint(), run.task)
    hashed, file_digest = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda file, name: hashed.append(file) or file_digest(file, name))
    store.save(ADA.id, "mine", run.checkpoint(), run.task)
    assert hashed == []
    damage_data(home, DAMAGE["changed"])
    store.save(ADA.id, "mine", run.checkpoint(), run.task)
    assert store.open(ADA, "mine").has_data


@each_damage
@pytest.mark.parametrize("restarts", [False, True], ids=["running", "restarted"])
def test_a_lost_index_is_rebuilt_with_owners_names_and_data(store, home, damage, restarts):
    run = save(store, "adas")
    save(store, "bens", BEN, "moons")
    save(store, "deleted")
    store.rename(ADA, "adas", "Best")
    store.delete(ADA, ["deleted"])
    store.add_file(BEN.id, "copy", read_run_file(store.download(ADA, "adas", with_data=False), "copy"))
    upload = DataChoice("mine.csv", read_options=ReadOptions(missing=("-9",)), upload=Upload.of(b"x,y\n1,2\n"))
    store.keep_upload(ADA.id, upload)
    before = store.runs(OWNER), store.usage(ADA.id)
    damage(home / "index.sqlite")
    if restarts:
        store = Store(home)
    assert (store.runs(OWNER), store.usage(ADA.id)) == before
    assert story(store.open(ADA, "adas").run()) == story(run)
    assert not store.open(BEN, "copy").has_data
    assert (store.uploads(ADA.id), store.uploads(BEN.id)) == ([upload], [])
    assert len(list(home.glob("index-damaged-*"))) == (damage in (DAMAGE["cut short"], DAMAGE["changed"]))


def test_many_visitors_at_once_rebuild_the_index_once(store, home):
    save(store, "mine")
    DAMAGE["changed"](home / "index.sqlite")
    with ThreadPoolExecutor(8) as pool:
        assert list(map(len, pool.map(store.runs, [ADA] * 16))) == [1] * 16
    assert len(list(home.glob("index-damaged-*"))) == 1


def test_damage_deep_in_the_index_is_found(store, home):
    save(store, "mine")
    content = (home / "index.sqlite").read_bytes()
    damaged = content[:4096].ljust(len(content), b"x")
    (home / "index.sqlite").write_bytes(damaged)
    with pytest.raises(UserError, match="Try again"):
        store.runs(ADA)
    assert len(store.runs(ADA)) == 1
    (home / "index.sqlite").write_bytes(damaged)
    assert len(Store(home).runs(ADA)) == 1


def test_a_run_without_a_sound_entry_is_for_the_owner_link_alone(store, home):
    save(store, "mine")
    shutil.copy(home / "runs" / "mine.neuro", home / "runs" / "stray.neuro")
    (home / "runs" / "broken.neuro").write_bytes(b"PK")
    DAMAGE["cut short"](home / "entries" / "mine.json")
    (home / "index.sqlite").unlink()
    assert store.runs(ADA) == []
    assert {run.id: store.open(OWNER, run.id).has_data for run in store.runs(OWNER)} == {"mine": True, "stray": True}


def test_a_download_does_not_name_its_owner(store):
    save(store, "mine")
    content = store.download(ADA, "mine", with_data=True)
    assert ADA.id.encode() not in b"".join([content, *archive.unzipped(content).values()])


def test_drafts_that_a_crash_left_are_removed(store, home):
    save(store, "mine")
    (home / "runs" / ".neuro-0123.part").write_bytes(b"PK")
    (home / "data" / ".0123.part").write_bytes(b"PAR1")
    assert len(Store(home).runs(ADA)) == 1
    assert list(home.rglob("*.part")) == []
