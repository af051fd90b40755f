import os
import shutil
import subprocess
import sys

from neuro.paths import PACKAGE

SCRIPT = """
import numpy as np
from neuro.network.activations import CODES
from neuro.network.graph import Network, Node
from neuro.network.rows import tile_rows
network = Network.from_nodes([Node(2, CODES["leaky_relu"], [(1, 1.0)])], n_inputs=1, n_outputs=1, rule="value")
print(network.outputs(tile_rows(np.array([[-100.0]]))).item())
"""


def test_an_edit_to_a_callee_in_another_file_takes_effect(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "neuro", ignore=shutil.ignore_patterns("__pycache__"))
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def output():
        return float(subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment))

    assert output() == -1
    table = tmp_path / "neuro" / "network" / "activations.py"
    table.write_text(table.read_text().replace("0.01 * x", "0.25 * x"))
    assert output() == -25
    assert not list((tmp_path / "neuro").rglob("*.nbi"))
