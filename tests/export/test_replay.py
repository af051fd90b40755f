"""What a replay's file holds, and what it does not."""

import base64
import gzip
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import neuro
from neuro.errors import UserError
from neuro.export.replay_frames import MOST_FRAMES
from neuro.export.replay_page import replay_page
from neuro.runs.history import Champion
from tests.builders import finished_run, make_network, snapshot_of

VERSION_1 = Path(__file__).parents[1] / "storage" / "version-1"
DOT = r"M[\d.]+ [\d.]+h0"


def frames_of(page):
    packed = json.loads(re.search(r'id="frames">(.*?)</script>', page.decode())[1])
    return [json.loads(gzip.decompress(base64.b64decode(frame))) for frame in packed]


def own_run(n_inputs, *, classifies=False, largest=97.3):
    inputs = np.random.default_rng(0).uniform(11, 90, (120, n_inputs))
    inputs[:8] = largest - np.arange(8)[:, None] / 100
    table = pd.DataFrame(inputs).add_prefix("x")
    table["y"] = np.where(table["x0"] > 50, "high", "low") if classifies else table["x0"] ** 2
    return neuro.evolve(table, "y", algorithm="ha-neat", generations=15)


@pytest.mark.parametrize("algorithm", ["ha-neat", "neat", "vafnn", "memetic", "cma-es"])
def test_frames_run_from_the_first_champion_to_the_last_generation(algorithm):
    run = neuro.evolve("moons", algorithm=algorithm, generations=12)
    frames = frames_of(run.export("html"))
    generations = [frame["generation"] for frame in frames]
    assert generations == sorted(generations)
    assert (generations[0], generations[-1]) == (0, 12)
    assert set(generations[:-1]) <= set(run.history["generation"])
    assert f"test {run.test_score:.1%}" in frames[-1]["texts"]["scores"]
    assert len(re.findall(DOT, frames[-1]["pictures"]["prediction"])) > 100
    markers = [float(re.search(r'd="M([\d.]+)[^>]*"marker"', frame["pictures"]["score"])[1]) for frame in frames]
    assert markers == sorted(markers) != [markers[0]] * len(markers)


@pytest.mark.parametrize(("n_inputs", "classifies"), [(1, False), (2, False), (1, True), (2, True)])
def test_without_rows_the_file_is_that_of_a_run_that_has_none(n_inputs, classifies):
    run = own_run(n_inputs, classifies=classifies)
    page = run.export("html")
    assert page == run.without_data().export("html")
    assert frames_of(page)[-1]["texts"]["prediction-title"] == "What it predicts"
    shown = frames_of(run.export("html", with_rows=True))[-1]["pictures"]
    assert len(set(re.findall(DOT, shown["prediction"]))) > 50
    assert "output from" in shown["network"]


def test_without_rows_the_axes_do_not_tell_the_largest_value():
    def ticks(largest, **options):
        picture = frames_of(own_run(1, largest=largest).export("html", **options))[-1]["pictures"]["prediction"]
        return re.findall("<text.*?</text>", picture)

    assert ticks(97.3) == ticks(97.1)
    assert ticks(97.3, with_rows=True) != ticks(97.1, with_rows=True)


@pytest.mark.parametrize(("classifies", "label"), [(False, "How many rows"), (True, "True classes")])
def test_many_inputs_show_only_counts_and_without_data_the_score(classifies, label):
    run = own_run(4, classifies=classifies)
    for frame in frames_of(run.export("html")):
        assert f'aria-label="{label}' in frame["pictures"]["prediction"]
        assert not re.search(
            f"{DOT}|<image|output from", frame["pictures"]["prediction"] + frame["pictures"]["network"]
        )
    assert frames_of(run.without_data().export("html"))[-1]["texts"]["prediction-title"] == "Progress"


def test_many_large_champions_are_sampled_to_fit():
    snapshot = snapshot_of(run := finished_run("moons", generations=1))
    random = np.random.default_rng(0)

    def replayed(n_hidden):
        def champion(generation):
            hidden = {4 + node: ("sin", dict(enumerate(random.normal(size=3)))) for node in range(n_hidden)}
            output = {3: ("identity", {node: random.normal() for node in hidden})}
            return Champion(generation, make_network(hidden | output, rule="threshold"), 0.1, 0.2)

        grown = replace(snapshot, generation=3000, champions=tuple(map(champion, range(0, 3000, 20))))
        page = replay_page(grown, run.task.encoder, run.task)
        assert len(page) < 3_000_000
        generations = [frame["generation"] for frame in frames_of(page)]
        assert (generations[0], generations[-1]) == (0, 3000)
        assert np.diff(generations).max() < 3 * 3000 / len(generations)
        return len(generations)

    assert 20 < replayed(150) < replayed(1) == MOST_FRAMES


def test_the_last_bird_flies_its_whole_course_with_a_crowd():
    run = neuro.evolve("bird", generations=30)
    page = run.export("html")
    last = frames_of(page)[-1]["clip"]
    assert len(page) < 3_000_000
    assert (last["agents"][0]["length"], len(last["agents"])) == (3200, 25)


def test_a_users_task_is_never_called_and_needs_no_code():
    calls = []
    task = neuro.FitnessTask(lambda network: calls.append(1) or network.activate([1.0])[0], inputs=1, outputs=1)
    run = neuro.evolve(task, generations=3)
    calls.clear()
    page = run.export("html")
    assert not calls
    assert page == run.without_data().export("html")
    assert f">{run.core.task.metric.text(run.train_score)}<" in frames_of(page)[-1]["pictures"]["prediction"]


def test_an_episode_that_takes_too_much_room_is_cut_short_and_says_so(monkeypatch):
    monkeypatch.setattr("neuro.export.replay_frames._LAST_CLIP_BYTES", 8000)
    last = frames_of(neuro.evolve("maze", generations=1).export("html"))[-1]
    assert last["arena"]["caption"] == f"The first {last['clip']['last']} steps"
    assert 0 < last["clip"]["last"] < 400
    assert last["clip"]["is_final"]


@pytest.mark.parametrize("path", sorted(VERSION_1.rglob("*.neuro"))[:6], ids=lambda path: path.name)
def test_a_version_1_file_has_a_replay(path):
    run = neuro.load(path)
    assert frames_of(run.export("html"))[-1]["generation"] == run.generation


def test_the_command_writes_the_same_file_and_refuses_rows_that_it_cannot_give(neuro, tmp_path):
    run = own_run(2)
    whole, bare, out = (str(tmp_path / name) for name in ("whole.neuro", "bare.neuro", "replay.html"))
    run.save(whole)
    run.save(bare, with_data=False)
    for options in ((), ("--with-rows",)):
        assert neuro("export", whole, "--format", "html", "--out", out, *options)[0] == 0
        assert Path(out).read_bytes() == run.export("html", with_rows=bool(options))
    for arguments in ((bare, "--format", "html", "--with-rows"), (whole, "--format", "svg", "--with-rows")):
        assert neuro("export", *arguments, "--out", out)[0] == 2
    with pytest.raises(UserError, match="whole run"):
        run.model().export("html")
