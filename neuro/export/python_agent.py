"""The Python export of an agent."""

import textwrap
from collections.abc import Iterator

from neuro.data.encoder import Actions, ClassTarget, NumberTargets
from neuro.export import standalone_node
from neuro.export.copying import joined_source
from neuro.export.python_network import activation_definitions, network_lines
from neuro.network.activations import LIMIT
from neuro.network.evaluator import THRESHOLD
from neuro.runs.model import Model
from neuro.tasks.agent import input_scaling

_HEADING = '''"""An agent evolved with Neuro.

Make an `Agent()`, call its `reset()` at the start of each episode, and `act(observation)` at each step. An observation
has a number for each of INPUTS.
"""'''
_AGENT = '''class Agent:
    """The network, with the scaling of its observations and its rule for actions."""

    def __init__(self):
        self.reset()

    def reset(self):
        """Clear the network's memory, which holds the values of some nodes at the step before."""
        self.memory = np.zeros((MEMORY_SIZE, 1), np.float32)

    def activate(self, observation):
        """Take one step, and return the network's outputs. NaN counts as the middle of an input's range."""
        observation = np.asarray(observation, float)
        if observation.shape != (len(INPUTS),):
            raise ValueError(f"An observation must be a flat list of numbers of length {len(INPUTS)}.")
        with np.errstate(over="ignore"):
            inputs = np.nan_to_num((observation - MIDDLES) / HALF_WIDTHS)
        return evaluate(inputs.clip(-LIMIT, LIMIT).astype(np.float32)[:, None], self.memory)[0].tolist()

    def act(self, observation):
        """Return the action for one observation."""
        outputs = self.activate(observation)
'''


def agent_source(model: Model, actions: Actions) -> str:
    """Return the source of a file with the class `Agent`."""
    encoder = model.encoder
    imports, definitions = joined_source([standalone_node])
    middles, half_widths = zip(*input_scaling(encoder), strict=True)
    constants = [
        f"INPUTS = {encoder.input_labels!a}",
        f"OUTPUTS = {encoder.targets.labels!a}",
        f"MIDDLES = np.array({list(middles)})",
        f"HALF_WIDTHS = np.array({list(half_widths)})",
        f"LIMIT = {LIMIT}",
        f"MEMORY_SIZE = {len(model.network.remembered_slots)}",
    ]
    parts = [
        f"{_HEADING}\n\n{imports}",
        definitions,
        "# The network.\n\n" + "\n".join(constants),
        *activation_definitions(model.network),
        "def evaluate(inputs, memory):\n" + textwrap.indent("\n".join(_evaluation(model)), " " * 4),
        _AGENT + textwrap.indent("\n".join(_action(encoder.targets, actions)), " " * 8),
    ]
    return "\n\n\n".join(parts) + "\n"


def _evaluation(model: Model) -> Iterator[str]:
    yield "one = np.ones(inputs.shape[1], np.float32)"
    for _, [slot] in model.used_inputs:
        yield f"x{slot} = inputs[{slot - 1}]"
    yield from network_lines(model.network)
    yield "return outputs"


def _action(targets: NumberTargets | ClassTarget, actions: Actions) -> Iterator[str]:
    if isinstance(targets, ClassTarget):
        choices = [int(label) for label in targets.classes]
        if len(choices) == 2:
            yield f"return {choices[1]} if outputs[0] > {THRESHOLD} else {choices[0]}"
        else:
            yield f"return {choices}[np.argmax(outputs)]"
    elif actions.kind == "box":
        offsets, spans = zip(*((scale.low, scale.span) for scale in targets.columns), strict=True)
        lows, highs = zip(*actions.bounds, strict=True)
        yield f"action = np.array({list(offsets)}) + np.array({list(spans)}) * outputs"
        yield f"return action.clip({list(lows)}, {list(highs)}).astype({actions.dtype!a}).reshape({actions.shape})"
    else:
        yield "return outputs"
