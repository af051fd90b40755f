import ctypes
import os
import re
import shutil
import subprocess
from itertools import count

import numpy as np
import pandas as pd
import pytest

from neuro.data.encoder import Actions, ClassTarget, NumberTargets, Scale, as_numbers, fit_encoder
from neuro.data.reading.options import ReadOptions
from neuro.export import export
from neuro.network.activations import CODES
from neuro.runs.model import Model
from neuro.tasks.agent import agent_encoder
from tests.builders import make_network, uploaded
from tests.export.test_exports import HOSTILE, assert_same_predictions, mixed_table

pytestmark = pytest.mark.skipif(not shutil.which("cc") and not os.environ.get("CI"), reason="cc is not on PATH.")

FLAGS = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-O1", "-shared", "-fPIC"]
AWKWARD = [
    "*/ int x; /*",
    'a"b\\',
    "why??/",
    "two\nlines",
    "größe",
    "大小",
    "小大",
    "int",
    "NAN",
    "a b",
    "a-b",
    "a b 2",
]


@pytest.fixture
def compiled(tmp_path):
    """Builds a library from a model's export and the example in its first comment."""
    numbers = count()

    def build(model, extra=""):
        source = export(model, "c").decode("ascii")
        include, *calls = re.findall(r"^ \*     (.*)", source, re.M)
        uses = [f"(void){name};" for name in re.findall(r"(label|action) = ", "".join(calls))]
        (tmp_path / "network.c").write_text(source)
        (tmp_path / "main.c").write_text("\n".join([include, "void example(void) {", *calls, *uses, "}", extra, ""]))
        library = tmp_path / f"{next(numbers)}.so"
        result = subprocess.run(["cc", *FLAGS, tmp_path / "main.c", "-o", library, "-lm"], capture_output=True)
        assert result.returncode == 0, result.stderr.decode()
        loaded = ctypes.CDLL(library)
        loaded.example()
        return loaded

    return build


def raw_inputs(library, model, frame):
    def levels(place, labels):
        library.neuro_level.restype = ctypes.c_double
        return [library.neuro_level(place, None if pd.isna(label) else label.encode()) for label in labels]

    columns = [
        levels(place, frame[column.name]) if column.kind == "category" else as_numbers(frame[column.name])
        for place, column in enumerate(model.encoder.inputs)
    ]
    return np.column_stack(columns)


def filled(function, rows, width):
    results = np.empty((len(rows), width))
    for row, result in zip(rows, results, strict=True):
        function(row.ctypes, result.ctypes)
    return results


def assert_predicts_the_same(library, model, frame, read=None):
    rows, targets = raw_inputs(library, model, frame), model.encoder.targets
    read = frame if read is None else read
    if isinstance(targets, ClassTarget):
        labels = (ctypes.c_char_p * len(targets.classes)).in_dll(library, "neuro_labels")
        found = np.array([[labels[library.neuro_predict(row.ctypes)].decode()] for row in rows], object)
    else:
        found = filled(library.neuro_predict, rows, len(targets.columns))
    assert_same_predictions(found, model.predict(read), model)
    assert hasattr(library, "neuro_probabilities") == bool(model.probability_names)
    if model.probability_names:
        found = filled(library.neuro_probabilities, rows, len(targets.classes))
        np.testing.assert_allclose(found, model.scaled_predictions(read, probabilities=True), atol=1e-4)


def random_network(encoder, rule="value", recurrent=False):
    random, n_inputs, n_outputs = np.random.default_rng(1), len(encoder.input_labels), len(encoder.targets.labels)
    hidden = range(1000, 1005)
    sources = [*range(n_inputs + 1), *((-node for node in (*hidden, 2000)) if recurrent else ())]
    nodes = {node: ("tanh", {source: random.normal(0, 0.6) for source in sources}) for node in hidden}
    for output in range(2000, 2000 + n_outputs):
        nodes[output] = ("logistic" if rule == "logistic" else "sin", {node: random.normal(0, 1.5) for node in hidden})
    return make_network(nodes, n_inputs, n_outputs, rule)


def test_c_has_every_function(compiled):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(-3, 9, (3000, 2 + len(CODES)))).add_prefix("x")
    hidden = {100 + code: (name, {0: 0.3, 1: 4.1, 2: -1.7}) for name, code in CODES.items()}
    outputs = {100 + node: ("tanh", {node: 0.5}) for node in hidden}
    encoder = fit_encoder(frame, list(frame.columns[2:]), classify=False)
    model = Model(make_network(hidden | outputs, n_outputs=len(CODES)), encoder)
    library = compiled(model)
    found = filled(library.neuro_predict, raw_inputs(library, model, frame), len(CODES))
    assert (abs(found - model.predict(frame)) <= 1e-4 * 12).mean(axis=0).min() >= 0.999
    extremes = np.array([[1e300, -1e300], [np.inf, np.nan], [-1e30, 0]])
    assert np.isfinite(filled(library.neuro_predict, extremes, len(CODES))).all()


@pytest.mark.parametrize(
    ("targets", "rule"),
    [("value twice", "value"), ("grade", "largest"), ("grade", "softmax"), ("is", "threshold"), ("is", "logistic")],
)
def test_c_predicts_from_numbers_dates_and_categories_with_gaps(compiled, targets, rule):
    options = ReadOptions(missing=("-200",))
    data = uploaded(
        mixed_table(400, 0), targets=tuple(targets.split()), inputs=(HOSTILE, "_0", "town"), read_options=options
    )
    encoder = data.problem(0).encoder
    model, new = Model(random_network(encoder, rule), encoder), mixed_table(900, 1)
    new.loc[:6, "town"] = ["OSLO", "Osl", "Oslo 2", "unseen", "", "N/A", "-200"]
    read = model.read(new.to_csv(index=False).encode(), "new.csv", ReadOptions()).inputs
    assert len(np.unique(model.predict(read))) > 1
    assert_predicts_the_same(compiled(model), model, new, read)


def test_c_scales_large_offsets_and_clips_far_values(compiled):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(0, 9, (60, 3)), columns=["a", "b", "y"])
    frame[["b", "y"]] += 1e9
    encoder = fit_encoder(frame, ["y"], classify=False, bounds={"a": (2, 7)})
    model = Model(make_network({3: ("identity", {1: 1.0, 2: 0.5})}), encoder)
    assert_predicts_the_same(compiled(model), model, frame)
    assert b"DBL_MANT_DIG" in export(model, "c")


@pytest.mark.parametrize("links", [{}, {0: 0.5}, {2: 1.0}], ids=["none", "bias", "category"])
def test_c_leaves_out_what_the_network_does_not_use(compiled, links):
    frame = pd.DataFrame({"a": [1.0, 2, 3], "town": ["Oslo", "Oslo", "Bergen"], "y": [1.0, 5, 9]})
    network = make_network({7: ("cos", {1: 1.0}), 3: ("identity", links)})
    model = Model(network, fit_encoder(frame, ["y"], classify=False))
    library = compiled(model, "const int levels[] = {NEURO_LEVEL_TOWN_OSLO, NEURO_LEVEL_TOWN_BERGEN};")
    assert_predicts_the_same(library, model, frame)
    assert list((ctypes.c_int * 2).in_dll(library, "levels")) == raw_inputs(library, model, frame)[1:, 1].tolist()
    assert b"cos" not in export(model, "c")


def test_users_words_stay_text_in_c(compiled):
    random = np.random.default_rng(0)
    words = [*AWKWARD, "INT", "é" * 3000]
    frame = pd.DataFrame({word: random.choice(words, 200) for word in words}).assign(y=random.choice(words, 200))
    encoder = fit_encoder(frame, ["y"], classify=True)
    model = Model(random_network(encoder, "softmax"), encoder)
    library = compiled(model)
    assert_predicts_the_same(library, model, frame)
    labels = (ctypes.c_char_p * len(words)).in_dll(library, "neuro_labels")
    assert sorted(label.decode() for label in labels) == sorted(words)


NUMBERS = NumberTargets((Scale(AWKWARD[0], -2, 2), Scale(AWKWARD[1], 0, 1)))
AGENTS = {
    "two": (ClassTarget("action", ("5", "6"), tuple(AWKWARD[:2])), Actions("discrete"), "threshold"),
    "many": (ClassTarget("action", ("-1", "0", "1")), Actions("discrete"), "largest"),
    "box": (NUMBERS, Actions("box", ((-1, 0.3), (0.1, 0.7)), (2,)), "value"),
    "outputs": (NUMBERS, Actions("outputs"), "value"),
}


@pytest.mark.parametrize("recurrent", [False, True], ids=["plain", "memory"])
@pytest.mark.parametrize("kind", AGENTS)
def test_a_c_agent_acts_as_the_agent_does_over_two_episodes(compiled, kind, recurrent):
    targets, actions, rule = AGENTS[kind]
    encoder = agent_encoder([Scale(name, -1, 3) for name in AWKWARD[:3]], targets, actions)
    model = Model(random_network(encoder, rule, recurrent), encoder)
    assert bool(model.network.remembered_ids) == recurrent
    library = compiled(model, "neuro_state one_state;")
    state = ctypes.byref(ctypes.c_float.in_dll(library, "one_state"))
    library.neuro_act.restype = ctypes.c_longlong
    episodes = np.random.default_rng(0).normal(1, 4, (2, 30, 3))
    episodes[0, 3] = np.nan, np.inf, -1e300
    for steps in episodes:
        model.reset()
        library.neuro_reset(state)
        expected = [model.act(step) for step in steps]
        if actions.kind == "discrete":
            assert [library.neuro_act(state, step.ctypes) for step in steps] == expected
            assert len(set(expected)) > 1
        else:
            found = filled(lambda step, action: library.neuro_act(state, step, action), steps, 2)
            np.testing.assert_allclose(found, expected, atol=1e-4)
