import io
import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import neuro as api
from neuro.errors import UserError
from neuro.network.activations import CODES
from neuro.network.graph import Network, Node
from neuro.runs.pictures import picture_recipe, with_picks
from neuro.runs.recipe import MOST_GENERATIONS_BY_HAND
from neuro.runs.run import Run
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage import archive
from neuro.storage.database import Visitor
from neuro.storage.run_file import portable_file, read_run_file
from neuro.views.pictures.bred import picture, picture_download
from tests.builders import play_to

X = 1


def breed(pictures, *rounds):
    for picks in rounds:
        pictures.breed(picks, pictures.grid.version)
    return pictures.grid.version


def pixels(network, side=32):
    return np.asarray(picture(network, side), float)


def one_neuron(function, source, weight):
    outputs = [Node(node, CODES["identity"], [(7, 1.0)]) for node in (4, 5, 6)]
    nodes = [Node(7, CODES[function], [(source, weight)]), *outputs]
    return Network.from_nodes(nodes, n_inputs=3, n_outputs=3, rule="value")


@pytest.fixture
def pictures(session):
    session.pictures.start()
    return session.pictures


@pytest.fixture
def another_session(scheduler, autosaver):
    return lambda visitor: Session(scheduler, UserStore(autosaver, Visitor(visitor)))


def test_a_sine_repeats_and_a_gaussian_mirrors():
    stripes = pixels(one_neuron("sin", X, 4 * np.pi))
    assert stripes.std() > 30
    assert stripes[:, 8:] == pytest.approx(stripes[:, :-8], abs=1)
    band = pixels(one_neuron("gaussian", X, 3))
    assert band.std() > 10
    assert band == pytest.approx(band[:, ::-1], abs=1)


def test_a_download_is_the_same_picture_in_strips_of_little_memory(pictures):
    network = pictures.grid.networks[0]
    tracemalloc.start()
    content = picture_download(network)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    large = Image.open(io.BytesIO(content))
    assert large.size == (2048, 2048)
    assert abs(np.asarray(large.reduce(8), float) - pixels(network, 256)).mean() < 1
    assert peak < 25e6


@pytest.mark.parametrize("seed", range(3))
def test_first_pictures_are_not_flat_and_children_take_after_their_parent(pictures, seed):
    pictures.start(seed)
    first = [pixels(network) for network in pictures.grid.networks]
    assert min(image.std(axis=(0, 1)).mean() for image in first) > 20
    parent = pictures.grid.networks[4]
    breed(pictures, [5])
    assert pictures.grid.networks[4].digest == parent.digest
    assert len({network.digest for network in pictures.grid.networks}) == 15
    nearest = [np.argmin([abs(pixels(child) - image).mean() for image in first]) for child in pictures.grid.networks]
    assert nearest.count(4) >= 12


def test_the_strength_and_the_pool_hold_for_the_next_children(pictures):
    pictures.change_setting("pool", ["sin"])
    breed(pictures, [1])
    parent, distances = pixels(pictures.grid.networks[0]), []
    pictures.change_setting("pool", ["relu"])
    for strength in (1, 10):
        pictures.change_setting("strength", strength)
        breed(pictures, [1])
        distances.append(np.mean([abs(pixels(child) - parent).mean() for child in pictures.grid.networks]))
        counts = sum(network.function_counts for network in pictures.grid.networks)
        pictures.undo()
    assert distances[1] > 2 * distances[0]
    assert set(np.flatnonzero(counts)) == {CODES["sin"], CODES["relu"]}


def test_undo_redo_and_a_link_repeat_every_generation(pictures, another_session):
    versions = [pictures.grid.version, breed(pictures, [1]), breed(pictures, [2, 9])]
    pictures.change_setting("strength", 9)
    versions += [breed(pictures, [2, 9]), breed(pictures, [7])]
    student = another_session("student").pictures
    assert student.follow(pictures.address) == []
    assert (student.grid.version, student.recipe) == (versions[-1], pictures.recipe)
    assert student.live.id != pictures.live.id
    for version in [*versions[-2::-1], versions[0]]:
        pictures.undo()
        assert pictures.grid.version == version
    for version in [*versions[1:], versions[-1]]:
        pictures.redo()
        assert pictures.grid.version == version
    pictures.undo()
    breed(pictures, [3])
    assert not pictures.can_redo


def test_mistakes_change_nothing(pictures):
    old = pictures.grid.version
    version = breed(pictures, [1])
    pictures.breed([2], old)
    for picks in ("", "0", "16", "x", "1,2,3,4,5,6,7,8,9"):
        with pytest.raises(UserError, match="picks must be"):
            pictures.breed(picks, version)
    with pytest.raises(UserError, match="pool must be"):
        pictures.change_setting("pool", [])
    assert pictures.grid.version == version
    for link in ({"generations": ["endless"]}, {"generations": ["99999999"]}, {"change": ["0:picks=99"]}):
        assert len(pictures.follow(link)) == 1
        assert pictures.grid.generation == 0
    pictures.follow({"generations": [str(MOST_GENERATIONS_BY_HAND)]})
    with pytest.raises(UserError, match="at most 300 generations"):
        breed(pictures, [2])


def test_it_is_stored_beside_the_evolve_pages_run_and_goes_on_after_a_restart(session, pictures, another_session):
    play_to(session, 3)
    evolving = session.current
    version = breed(pictures, [1], [4, 2])
    restarted = another_session("me")
    assert restarted.pictures.follow(pictures.address) == []
    assert (restarted.pictures.live.id, restarted.pictures.grid.version) == (pictures.live.id, version)
    assert breed(restarted.pictures, [6, 3]) == breed(pictures, [6, 3])
    restarted.close()
    assert {run.name for run in session.user_store.runs()} == {"Bred pictures", "HA-NEAT on Circles"}
    for elsewhere in (session.reopen, session.inspector.inspect):
        with pytest.raises(UserError, match="Breed page"):
            elsewhere(pictures.live.id)
    with pytest.raises(UserError, match="not a run of pictures"):
        pictures.reopen(evolving.id)
    assert session.current is evolving


def test_undoing_everything_is_saved_and_a_deleted_run_stays_deleted(session, pictures):
    breed(pictures, [1])
    session.user_store.autosaver.flush()
    pictures.undo()
    assert session.user_store.open(pictures.live.id).checkpoint.generation == 0
    session.delete_runs([pictures.live.id])
    session.user_store.autosaver.flush()
    assert session.user_store.runs() == []


@pytest.fixture(scope="module")
def content():
    run = Run(with_picks(with_picks(picture_recipe(3), [2]), [5, 1]))
    run.finish()
    return portable_file(run.checkpoint(), run.task)


def resealed(content, changes):
    members = archive.unzipped(content) | changes
    return archive.zipped(members | {archive.CHECKSUM: archive.checksum(members)})


def test_a_file_that_the_server_starts_with_keeps_its_name(session, content):
    session.open_file(read_run_file(resealed(content, {archive.NAME: b"Moth"}), "mine.neuro"))
    assert [(run.id, run.name) for run in session.user_store.runs()] == [(session.pictures.live.id, "Moth")]


def test_an_uploaded_file_opens_and_the_commands_use_its_favourite(session, content, neuro, tmp_path):
    session.user_store.add_run_file("mine.neuro", content)
    session.pictures.reopen(session.user_store.runs()[0].id)
    assert session.pictures.grid.parents == (5, 1)
    (path := tmp_path / "mine.neuro").write_bytes(content)
    assert api.load(path).model().network.digest == session.pictures.grid.networks[4].digest
    assert "score" not in repr(api.load(path))
    (tmp_path / "pixels.csv").write_text("x,y,distance\n0,0,0\n1,0,1\n")
    code, output, _ = neuro("predict", path, tmp_path / "pixels.csv")
    assert (code, output.splitlines()[0]) == (0, "light,red,yellow")
    assert neuro("export", path, "--format", "python")[0] == 0
    for command in (
        ["resume", path, "--generations", 9],
        *(["export", path, "--format", name] for name in ("csv", "html")),
    ):
        code, _, message = neuro(*command)
        assert (code, "Breed page" in message) == (2, True)
    assert neuro("evolve", "xor", "--algorithm", "interactive")[0] == 2
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "fields",
    [
        {"last_generation": None},
        {"last_generation": 1},
        {"generation": 10**9, "last_generation": 10**9},
        {"generation": 3, "last_generation": 3},
        {"algorithm": "ha-neat"},
        {"data": {"world": "car"}},
        {"changes": [[0, {"picks": [16]}]]},
    ],
    ids=str,
)
def test_a_file_that_contradicts_itself_is_refused(content, fields):
    manifest = json.loads(archive.unzipped(content)["run.json"]) | fields
    with pytest.raises(UserError):
        read_run_file(resealed(content, {"run.json": json.dumps(manifest).encode()}), "bad.neuro").run()


@settings(max_examples=80)
@given(data=st.data())
def test_any_array_of_the_state_is_refused_or_harmless(content, data):
    members = archive.unzipped(content)
    name = data.draw(st.sampled_from(sorted(name for name in members if name.startswith("state/"))))
    array = archive.flat_array(members[name], name).copy()
    array[data.draw(st.integers(0, len(array) - 1))] = data.draw(st.sampled_from([-1, 0, 1, 5, 15, 20, 10**6, 2**62]))
    try:
        run = read_run_file(resealed(content, {name: archive.array_bytes(array)}), "bad.neuro").run()
    except UserError as error:
        assert "damaged" in str(error)
        return
    run.recipe = with_picks(run.recipe, [1, 2, 3, 4, 5, 6, 7, 8])
    run.finish()
    assert not any(network.is_recurrent for network in run.algorithm.networks())
