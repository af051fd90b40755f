"""A task file whose function a test can make raise or hang, by writing a word to the file beside it."""

SOURCE = """
import time
from pathlib import Path

from neuro.tasks.fitness import FitnessTask

XOR = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}
MODE = Path(__file__).with_name("mode")

def fitness(network):
    mode = MODE.read_text()
    if mode == "raise":
        raise ValueError("<b>no</b> luck")
    if mode == "hang":
        MODE.with_name("hanging").touch()
        time.sleep(600)
    if mode == "slow":
        time.sleep(0.01)
    return 4 - sum((network.activate(inputs)[0] - output) ** 2 for inputs, output in XOR.items())

task = FitnessTask(fitness, inputs=["a", "b"], outputs=["a xor b"], goal=3.9)
"""


def write_task(folder, name="xor.py"):
    set_mode(folder, "work")
    (folder / name).write_text(SOURCE)
    return folder / name


def set_mode(folder, mode):
    (folder / "hanging").unlink(missing_ok=True)
    (folder / "mode").write_text(mode)


def is_hanging(folder):
    return (folder / "hanging").exists()
