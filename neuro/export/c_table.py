"""The C export of a network that was evolved on a table."""

from neuro.data.encoder import ClassTarget, NumberTargets
from neuro.export import c_network
from neuro.export.c_inputs import encoding
from neuro.export.c_syntax import as_string, block, constant_names, enum, quoted
from neuro.network.graph import Network
from neuro.runs.model import Model

_NOTES = """\
Set an input for each NEURO_IN_ constant. Numbers are in the table's own units, dates are seconds since 1970 in UTC,
and NAN is a gap in any column."""
_CATEGORY_NOTE = "\nA category takes one of its NEURO_LEVEL_ constants, or what neuro_level returns for a label."
_INPUTS = "const double inputs[NEURO_N_INPUTS]"
_LOGISTIC = ("probabilities[0] = 1.0 - (double)y[0];", "probabilities[1] = y[0];")
_SOFTMAX = (
    "double total = 0.0;",
    "for (int i = 0; i < NEURO_N_CLASSES; i++) total += probabilities[i] = exp((double)y[i] - (double)y[best]);",
    "for (int i = 0; i < NEURO_N_CLASSES; i++) probabilities[i] /= total;",
)


def table_source(model: Model) -> str:
    """Return the source of a file with the function `neuro_predict`."""
    network, targets = model.network, model.encoder.targets
    example, notes = ["double inputs[NEURO_N_INPUTS];"], _NOTES
    for name, column in zip(c_network.input_names(model), model.encoder.inputs, strict=True):
        if column.kind == "category":
            label = next((label for label in model.formats[column.name].labels if label), "")
            example.append(f"inputs[{name}] = neuro_level({name}, {quoted(label)});")
            notes = _NOTES + _CATEGORY_NOTE
        else:
            example.append(f"inputs[{name}] = {getattr(column, 'fill', 0):.12g};")
    if isinstance(targets, ClassTarget):
        example.append("const char *label = neuro_labels[neuro_predict(inputs)];")
        predicting = _classes(network, targets)
    else:
        example += ["double outputs[NEURO_N_OUTPUTS];", "neuro_predict(inputs, outputs);"]
        predicting = _numbers(network, targets)
    if model.probability_names:
        example += ["double probabilities[NEURO_N_CLASSES];", "neuro_probabilities(inputs, probabilities);"]
        predicting.append(_probabilities(network))
    definitions, inputs = encoding(model)
    parts = [
        c_network.heading(model, "A network evolved with Neuro.", example, notes),
        c_network.input_enum(model),
        *definitions,
        *c_network.network_definitions(network, inputs),
        *predicting,
    ]
    return "\n\n".join(parts) + "\n"


def _numbers(network: Network, targets: NumberTargets) -> list[str]:
    lines = c_network.evaluated(network, "inputs")
    lines += [f"outputs[{place}] = {c_network.decoded(scale, place)};" for place, scale in enumerate(targets.columns)]
    return [
        c_network.output_enum(targets.labels),
        block(f"void neuro_predict({_INPUTS}, double outputs[NEURO_N_OUTPUTS])", lines),
    ]


def _classes(network: Network, targets: ClassTarget) -> list[str]:
    classes = targets.classes
    lines = [*c_network.evaluated(network, "inputs"), *c_network.choice(network), "return best;"]
    return [
        enum(constant_names("NEURO_CLASS", classes), list(map(quoted, classes)), "NEURO_N_CLASSES"),
        block("const char *const neuro_labels[NEURO_N_CLASSES] =", (f"{as_string(label)}," for label in classes)) + ";",
        block(f"int neuro_predict({_INPUTS})", lines),
    ]


def _probabilities(network: Network) -> str:
    lines = c_network.evaluated(network, "inputs")
    lines += _LOGISTIC if network.rule == "logistic" else [*c_network.choice(network), *_SOFTMAX]
    return block(f"void neuro_probabilities({_INPUTS}, double probabilities[NEURO_N_CLASSES])", lines)
