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
TINY = """
from neuro.jit.cache import has_valid_receipt, write_receipt
from neuro.jit.decorators import entry_point

@entry_point
def double(number):
    return 2 * number

was_valid = has_valid_receipt("tiny")
print(double(21), was_valid, bool(double.stats.cache_hits))
write_receipt("tiny")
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


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    (tmp_path / "tiny.py").write_text(TINY)
    cache = tmp_path / "cache"

    def start(**variables):
        """Whether the receipt was valid, and whether the code then came from the cache."""
        environment = os.environ | {"XDG_CACHE_HOME": str(cache)} | variables
        answer, *flags = subprocess.check_output([sys.executable, tmp_path / "tiny.py"], env=environment).split()
        assert answer == b"42"
        return [flag == b"True" for flag in flags]

    def damage(pattern, change):
        (path,) = cache.rglob(pattern)
        path.write_bytes(change(path.read_bytes()))

    assert start() == [False, False]
    damage("*.nbi", lambda content: b"")
    assert start() == [False, False]
    damage("*.nbc", lambda content: content[:300] + bytes(100) + content[400:])
    assert start() == [False, False]
    assert start() == [True, True]
    next(cache.rglob("*.nbc")).unlink()
    assert start() == [False, False]
    assert start(NUMBA_CPU_NAME="generic") == [False, False]
