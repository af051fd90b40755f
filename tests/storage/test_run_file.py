import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.network.editing import with_weight
from neuro.runs.run import Run
from neuro.storage import archive
from neuro.storage.run_file import portable_file, read_run_file
from tests.builders import finished_run, make_run, reopened, story, uploaded

VERSION_1 = Path(__file__).with_name("version-1")


@pytest.mark.parametrize("data", [DataChoice("sine", size=6000), DataChoice("penguins")], ids=["long", "classes"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_saving_and_resuming_anywhere_gives_the_unbroken_run(algorithm, data):
    last = 3000 if algorithm == "vafnn" else 60
    whole, run = make_run(data, algorithm, last), make_run(data, algorithm, last)
    changes = {"vafnn": {"min_rate": 0.3}, "memetic": {"temperature": 0.3}, "cma-es": {"restart_after": 2}}
    change = changes.get(algorithm, {"add_node": 0.3})
    whole.recipe = run.recipe = run.recipe.changed(25, run.recipe.settings.model_copy(update=change))
    whole.finish()
    stops_inside = 0
    for stop in range(0, last, last // 10):
        while run.generation < stop:
            run.advance(stop - run.generation)
        if run.recipe.algorithm_info.has_table_loop:
            run.advance(work=1)
        else:
            run.ask()
        stops_inside += run.algorithm.mid_generation
        run = reopened(run).run()
    run.finish()
    assert story(run) == story(whole)
    assert stops_inside or algorithm == "vafnn"
    assert all(np.array_equal(array, whole.algorithm.pack()[name]) for name, array in run.algorithm.pack().items())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_goes_on_from_an_edited_network(algorithm):
    first = finished_run("gaussian", algorithm, 5000 if algorithm == "vafnn" else 80)
    network = first.champion.network
    edited = with_weight(network, 0, network.node_ids[-1], np.nan_to_num(network.biases[-1]) + 0.3)
    run = Run(replace(first.recipe, start=edited), first.task)
    if algorithm != "memetic":  # It fits the weights at once.
        assert run.champion.train_score == pytest.approx(edited.error(run.table_task.training_rows))
    assert run.champion.network.n_hidden == edited.n_hidden > 0
    copy = reopened(run).run()
    run.finish()
    copy.finish()
    assert run.champion.train_score < edited.error(run.table_task.training_rows)
    assert story(copy) == story(run)


def test_a_file_without_its_data_predicts_and_goes_on_only_with_the_same_table(tmp_path):
    table = pd.DataFrame({"x": np.linspace(0, 9, 50), "y": np.sin(np.linspace(0, 9, 50))})
    table.to_csv(tmp_path / "same.csv", index=False)
    table.assign(y=table["y"].to_numpy()[::-1]).to_csv(tmp_path / "other.csv", index=False)
    run = finished_run(uploaded(table), generations=20)
    file = reopened(run, with_data=False)
    assert np.array_equal(file.model.predict(table), reopened(run).model.predict(table))
    assert story(file.run_on(str(tmp_path / "same.csv"))) == story(run)
    with pytest.raises(UserError, match="without its data"):
        file.run()
    with pytest.raises(UserError, match="did not evolve on the rows of other"):
        file.run_on(str(tmp_path / "other.csv"))


def test_a_reopened_run_reads_no_file_and_names_no_folder(tmp_path):
    (path := tmp_path / "mine.csv").write_text("x,y\n" + "".join(f"{x / 2},{x * x}\n" for x in range(30)))
    file = reopened(finished_run(str(path), generations=3))
    path.unlink()
    assert str(tmp_path).encode() not in file.members["run.json"]
    assert len(file.run().recipe.data.problem(seed=5).training.inputs) == 24


@pytest.mark.parametrize("path", sorted(VERSION_1.glob("*.neuro")), ids=lambda path: path.stem)
def test_files_of_version_1_open_whole(path):
    expected = json.loads((VERSION_1 / "expected.json").read_text())[path.stem]
    file = read_run_file(path, path.name)
    run = file.run()
    assert (run.generation, len(run.champions.items), run.recipe.change_notes()[0][0]) == tuple(expected["counts"])
    assert run.algorithm.champion().error(run.table_task.test_rows) == pytest.approx(expected["test_error"], rel=1e-4)
    assert file.model.predict(run.problem.table.frame[:3])[:, 0].tolist() == pytest.approx(
        expected["predictions"], abs=1e-3
    )
    run.recipe = replace(run.recipe, generations=run.generation + 10)
    run.finish()
    assert run.generation == expected["counts"][0] + 10


@pytest.fixture(scope="module", params=["ha-neat", "vafnn", "memetic"])
def content(request):
    run = finished_run("penguins", request.param, 12, **({"population": 12} if request.param == "ha-neat" else {}))
    return portable_file(run.checkpoint(), run.task)


def rewritten(content, changes, *, sealed=False):
    members = archive.unzipped(content) | changes
    return archive.zipped(members | ({archive.CHECKSUM: archive.checksum(members)} if sealed else {}))


def test_a_damaged_file_gets_a_message(content):
    manifest = archive.unzipped(content)["run.json"]
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("run.json", b" " * 40_000_000)
    for damaged, message in (
        (content[:-200], "cut short"),
        (content[:300] + b"x" * 20 + content[320:], "damaged"),
        (b"x,y\n1,2\n", "not a run file"),
        (bomb.getvalue(), "limit is 32 MB"),
        (rewritten(content, {"run.json": manifest.replace(b'"seed": 0', b'"seed": 1')}), "changed since it was saved"),
        (rewritten(content, {"split.npy": archive.array_bytes(np.arange(9, dtype="<i4"))}), "data has been changed"),
        (rewritten(content, {"run.json": manifest.replace(b'"version": 2', b'"version": 3')}), "newer Neuro"),
        (rewritten(content, {"state/random.npy": _pickled()}, sealed=True), "damaged"),
    ):
        with pytest.raises(UserError, match=f"^bad.neuro: .*{message}"):
            read_run_file(damaged, "bad.neuro")


def _pickled():
    buffer = io.BytesIO()
    np.save(buffer, np.array([print], object))
    return buffer.getvalue()


@settings(max_examples=120)
@given(data=st.data())
def test_any_array_in_a_resealed_file_is_refused_or_harmless(content, data):
    members = archive.unzipped(content)
    name = data.draw(st.sampled_from(sorted(name for name in members if "/" in name)))
    array = archive.flat_array(members[name], name).copy()
    if data.draw(st.integers(0, 5)) and len(array):
        values = [-1, 0, 1, 2, 11, 12, 13, 14, 26, 10**6, 2**32, 2**62] + [np.nan, np.inf, 1e19] * (
            array.dtype.kind == "f"
        )
        array[data.draw(st.integers(0, len(array) - 1))] = data.draw(st.sampled_from(values))
    else:
        array = array[:-1]
    try:
        run = read_run_file(rewritten(content, {name: archive.array_bytes(array)}, sealed=True), "bad.neuro").run()
    except UserError as error:
        assert "damaged" in str(error)
        return
    run.recipe = replace(run.recipe, generations=14)
    run.finish()
    assert 0 <= run.algorithm.champion().error(run.table_task.training_rows) <= 1
