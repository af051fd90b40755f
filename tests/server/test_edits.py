import json
import re

import pytest

import neuro as api
from neuro.errors import UserError
from neuro.export import export
from neuro.network.editing import knocked_out, with_weight
from neuro.network.lossy_pruning import lossy_pruning_path
from neuro.network.pruning import prune
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage import archive
from neuro.storage.database import Visitor
from neuro.storage.run_file import read_run_file
from neuro.views.text.naming import node_names
from tests.builders import finished_run, play_to, reopened

ME = Visitor("me")


@pytest.fixture
def visit(scheduler, autosaver):
    """A new session remembers nothing, as after a restart."""
    return lambda visitor=ME: Session(scheduler, UserStore(autosaver, visitor))


def set_bias(inspection, bias):
    network = inspection.network
    inspection.edit(f"bias {bias}", with_weight(network, 0, int(network.node_ids[-1]), bias))


def shown(inspection):
    return [edit.description for edit in inspection.edits], inspection.network.nodes(), node_names(inspection.network)


def test_edits_outlast_autosaves_the_champion_and_a_restart_and_go_with_their_run(session, autosaver, visit, home):
    run_id = session.current.id
    first = session.inspector.open(run_id)
    set_bias(first, 1)
    set_bias(first, 2)
    play_to(session, 60)
    second = session.inspector.open(run_id)
    assert shown(second) == shown(first)
    second.pick("")
    assert second.network is session.current.run.champion.network
    set_bias(second, 3)
    autosaver.flush()
    (home / "index.sqlite").unlink()
    later = visit()
    again = later.inspector.open(run_id)
    assert (again.generation, shown(again)) == (60, shown(second))
    again.undo()
    assert shown(visit().inspector.open(run_id)) == shown(first)
    assert len(list((home / "data").iterdir())) == 3
    later.delete_runs([run_id])
    set_bias(again, 4)
    assert (later.user_store.runs(), list((home / "data").iterdir())) == ([], [])


def test_a_name_and_edits_travel_through_a_download_a_resume_and_an_upload(session, visit, tmp_path, neuro):
    play_to(session, 20)
    inspection = session.inspector.open(session.current.id)
    set_bias(inspection, 1)
    store = session.user_store.store
    store.rename(ME, inspection.run_id, "a/b: שלום")
    (path := tmp_path / "file.neuro").write_bytes(store.download(ME, inspection.run_id, with_data=False))
    assert neuro("resume", path, "--generations", 25)[0] == 0
    api.load(path).evolve(30, progress=False).save(path)
    uploader, opener = visit(Visitor("you")), visit(Visitor("host"))
    uploader.user_store.add_run_file(path.name, path.read_bytes())
    opener.open_file(read_run_file(path, path.name))
    for other in (uploader, opener):
        [listing] = other.user_store.runs()
        assert (listing.name, listing.generation) == ("a/b: שלום", 30)
        assert shown(other.inspector.open(listing.id)) == shown(inspection)


def test_edits_to_someone_elses_run_or_to_a_file_go_to_one_copy(session, autosaver, visit):
    play_to(session, 10)
    autosaver.flush()
    theirs = session.current.id
    before = autosaver.store.download(ME, theirs, with_data=True)
    with pytest.raises(UserError, match="no longer here"):
        visit(Visitor("stranger")).inspector.open(theirs)
    owner = Visitor("owner", sees_all=True)
    for bias in (1, 2):
        set_bias(visit(owner).inspector.open(theirs), bias)
    assert shown(visit(owner).inspector.open(theirs))[0] == ["bias 1", "bias 2"]
    assert autosaver.store.download(ME, theirs, with_data=True) == before
    assert len(autosaver.store.runs(Visitor("owner"))) == 1
    session.inspector.inspect_file("replicate", reopened(finished_run(generations=5), with_data=False))
    set_bias(session.inspector.take_requested(), 3)
    assert shown(visit().inspector.open("replicate"))[0] == ["bias 3"]


def test_edits_that_do_not_fit_stay_in_memory_until_there_is_room(session, autosaver, visit, monkeypatch):
    play_to(session, 10)
    autosaver.flush()
    run_id = session.current.id
    monkeypatch.setenv("NEURO_QUOTA_MB", str((autosaver.store.usage("me") + 10) / 2**20))
    set_bias(session.inspector.open(run_id), 1)
    inspection = session.inspector.open(run_id)
    assert "storage are full" in inspection.run_edits.why_unsaved
    monkeypatch.delenv("NEURO_QUOTA_MB")
    inspection.save_edits()
    assert shown(visit().inspector.open(run_id))[0] == ["bias 1"]


@pytest.mark.parametrize(
    ("field", "value"), [("sources", 10**6), ("functions", 99), ("n_links", 10**30), ("node_ids", 0), ("targets", "a")]
)
def test_damaged_edits_are_refused(session, field, value):
    set_bias(session.inspector.open(session.current.id), 1)
    members = archive.unzipped(session.user_store.store.download(ME, session.current.id, with_data=True))
    edits = json.loads(members[archive.EDITS])
    edits["graphs"][field][-1] = value
    with pytest.raises(UserError, match="damaged: edits"):
        read_run_file(archive.zipped(members | {archive.EDITS: json.dumps(edits).encode()}), "file")


def test_a_node_keeps_its_name_through_pruning_a_restart_and_every_export(session, visit):
    session.choose_algorithm("vafnn")
    session.change_setting("hidden", "6")
    inspection = session.inspector.open(session.current.id)
    whole = inspection.network
    names = node_names(whole)
    pruned = prune(knocked_out(whole, int(whole.node_ids[0]))).network
    for network in lossy_pruning_path(pruned, inspection.run.table_task.training_rows):
        assert node_names(network).items() <= names.items()
    inspection.edit("pruned", pruned)
    kept = {names[node] for node in pruned.node_ids[:-1].tolist()}
    assert kept and "h1" not in kept
    model = visit().inspector.open(inspection.run_id).model
    for name in ("python", "latex", "json", "graphml", "svg"):
        numbers = re.findall(r"""(?:[\s">(])h(?:_\{)?(\d)\b""", export(model, name).decode())
        assert {f"h{number}" for number in numbers} == kept, name
