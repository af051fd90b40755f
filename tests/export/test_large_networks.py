import numpy as np
import onnx
import pandas as pd

from neuro.data.encoder import fit_encoder
from neuro.export import export
from neuro.runs.model import Model
from tests.builders import make_network
from tests.export.test_exports import assert_same_predictions, by_onnx

N_INPUTS, N_HIDDEN = 200, 150


def model_and_rows(fan_in):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((500, N_INPUTS + 1))).add_prefix("x")
    hidden = range(N_INPUTS + 1, N_INPUTS + 1 + N_HIDDEN)
    nodes = {
        node: ("tanh", {int(source): random.normal(0, 0.2) for source in random.permutation(N_INPUTS + 1)[:fan_in]})
        for node in hidden
    }
    nodes[hidden.stop] = ("identity", {node: random.normal(0, 0.1) for node in hidden})
    encoder = fit_encoder(frame, [f"x{N_INPUTS}"], classify=False)
    return Model(make_network(nodes, n_inputs=N_INPUTS), encoder), frame


def test_onnx_has_no_operator_for_each_connection():
    model, frame = model_and_rows(fan_in=N_INPUTS)
    assert len(onnx.load_from_string(export(model, "onnx")).graph.node) < model.network.n_connections / 4
    assert_same_predictions(by_onnx(model, frame), model.predict(frame), model)


def test_onnx_has_no_dense_matrix_for_a_sparse_network():
    model, frame = model_and_rows(fan_in=2)
    constants = onnx.load_from_string(export(model, "onnx")).graph.initializer
    cells = sum(np.prod(constant.dims) for constant in constants if len(constant.dims) == 2)
    assert cells <= 4 * model.network.n_connections
    assert_same_predictions(by_onnx(model, frame), model.predict(frame), model)
