"""The parts of a C export that tables and agents share: the heading, the network, and reading its outputs."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from neuro.data.encoder import NumberInput, Scale
from neuro.export.c_syntax import as_double, as_float, block, constant_names, enum, quoted
from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, LIMIT, ZERO, Activation
from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Network
from neuro.network.rows import BIAS
from neuro.runs.model import Model
from neuro.views.text.naming import node_names

_EXPRESSIONS = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "{} / {}",
    "less": "{} < {}",
    "greater": "{} > {}",
    "greater_equal": "{} >= {}",
    "negative": "-{}",
    "where": "{} ? {} : {}",
    "clip": "fminf(fmaxf({}, {}), {})",
    "zeros_like": "0.0f * {}",
}
_FUNCTIONS = {"abs": "fabs", "maximum": "fmax", "minimum": "fmin", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_FAR_OFFSET = 100  # In spans. Past this, 32 bits lose about 1e-5 of a column's range.
_BUILDING = """\
This is C99. It allocates nothing and has no global state. Include it in one of your source files, and link with -lm.
Do not compile it with -ffast-math, which drops the tests for NaN."""
_NEEDS_DOUBLE = """\
#include <float.h>
#if DBL_MANT_DIG < 53
#error "A column's values are large beside their range, so scaling them needs a 64-bit double."
#endif"""


def heading(model: Model, title: str, example: Sequence[str], notes: str) -> str:
    """Return the comment that shows how to call the file, and the includes."""
    calls = [f"    {line}" for line in ['#include "network.c"', *example]]
    lines = ["", *calls, "", *notes.splitlines(), "", *_BUILDING.splitlines()]
    parts = [f"/* {title}", *(f" * {line}".rstrip() for line in lines), " */", "", "#include <math.h>"]
    scales = [column for column, _ in model.used_inputs if isinstance(column, NumberInput)]
    scales += getattr(model.encoder.targets, "columns", ())
    if any(abs(scale.low) > _FAR_OFFSET * scale.span for scale in scales):
        parts.append(_NEEDS_DOUBLE)
    return "\n".join(parts)


def input_names(model: Model) -> list[str]:
    """Return the constant for each column's place among the inputs."""
    return constant_names("NEURO_IN", (column.name for column in model.encoder.inputs))


def input_enum(model: Model) -> str:
    """Return the enum of the inputs' places."""
    used = {column.name for column, _ in model.used_inputs}
    notes = [
        f"{quoted(column.name)}, a {column.kind}" + ("" if column.name in used else ", not used")
        for column in model.encoder.inputs
    ]
    return enum(input_names(model), notes, "NEURO_N_INPUTS")


def output_enum(labels: Sequence[str]) -> str:
    """Return the enum of the outputs' places."""
    return enum(constant_names("NEURO_OUT", labels), list(map(quoted, labels)), "NEURO_N_OUTPUTS")


def network_definitions(network: Network, inputs: Mapping[int, str]) -> list[str]:
    """Return `neuro_evaluate` and the activations that it calls. `inputs` has an expression for each live input slot.

    It takes the raw `inputs` and fills `outputs`. For a recurrent network it also reads and updates `memory`.
    """
    codes = np.unique(network.functions[network.wiring.needed[network.first_node :]])
    memory = ", float *memory" if network.remembered_ids else ""
    signature = f"static void neuro_evaluate(const double *inputs, float *outputs{memory})"
    return [*(_activation(ACTIVATIONS[code]) for code in codes), block(signature, _evaluation(network, inputs))]


def evaluated(network: Network, inputs: str) -> list[str]:
    """Return statements that put the output nodes' values for the named array into `y`."""
    memory = ", state->memory" if network.remembered_ids else ""
    return [f"float y[{network.n_outputs}];", f"neuro_evaluate({inputs}, y{memory});"]


def choice(network: Network) -> list[str]:
    """Return statements that put the index of the class that `y` stands for into `best`."""
    if network.n_outputs == 1:
        return [f"const int best = y[0] > {as_float(THRESHOLD)};"]
    return ["int best = 0;", f"for (int i = 1; i < {network.n_outputs}; i++)", "    if (y[i] > y[best]) best = i;"]


def decoded(scale: Scale, place: int) -> str:
    """Return the expression for an output in its column's units."""
    return f"{as_double(scale.low)} + (double)y[{place}] * {as_double(scale.span)}"


def clipped(expression: str, low: float, high: float) -> str:
    """Return the expression for a double, kept within bounds."""
    return f"fmin(fmax({expression}, {as_double(low)}), {as_double(high)})"


def _activation(activation: Activation) -> str:
    lines = [f"x = {_EXPRESSIONS['clip'].format('x', as_float(-LIMIT), as_float(LIMIT))};"]

    def emit(operation: str, *operands: str | float) -> str:
        texts = [operand if isinstance(operand, str) else as_float(operand) for operand in operands]
        call = f"{_FUNCTIONS.get(operation, operation)}f({', '.join(texts)})"
        name = f"t{len(lines)}"
        lines.append(f"const float {name} = {_EXPRESSIONS.get(operation, call).format(*texts)};")
        return name

    result = trace(activation.formula, "x", emit)
    return block(f"static float neuro_{activation.name}(float x)", [*lines, f"return {result};"])


def _evaluation(network: Network, inputs: Mapping[int, str]) -> Iterator[str]:
    names = {BIAS: "1.0f"} | {slot: f"x{slot}" for slot in inputs} | node_names(network)
    names |= {-node_id: f"memory[{place}]" for place, node_id in enumerate(network.remembered_ids)}
    if not inputs:
        yield "(void)inputs;"
    for slot, expression in inputs.items():
        yield f"const float {names[slot]} = {expression};"
    yield "float sum;"
    for node, is_needed in zip(network.nodes(), network.wiring.needed[network.first_node :], strict=True):
        if is_needed:
            yield "sum = 0.0f;"
            # A fused multiply-add rounds once for each link, as the evaluator does.
            for source, weight in [] if node.function == ZERO else node.links:
                yield f"sum = fmaf({as_float(weight)}, {names[source]}, sum);"
            yield f"const float {names[node.id]} = neuro_{ACTIVATIONS[node.function].name}(sum);"
    for node_id in network.remembered_ids:
        yield f"{names[-node_id]} = {names[node_id]};"
    for place, node_id in enumerate(network.node_ids[-network.n_outputs :]):
        yield f"outputs[{place}] = {names[node_id]};"
