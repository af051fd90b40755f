"""The C export of an agent."""

from neuro.data.encoder import Actions, ClassTarget, NumberTargets
from neuro.export import c_network
from neuro.export.c_syntax import as_double, block, quoted
from neuro.network.activations import LIMIT
from neuro.network.graph import Network
from neuro.runs.model import Model
from neuro.tasks.agent import input_scaling

_NOTES = """\
Call neuro_reset at the start of each episode, and neuro_act at each step. An observation has a number for each
NEURO_IN_ constant, in the task's own units. NAN counts as the middle of an input's range."""
_SCALED = f"""\
static float neuro_scaled(double value, double middle, double half_width) {{
    return isnan(value) ? 0.0f : (float){c_network.clipped("(value - middle) / half_width", -LIMIT, LIMIT)};
}}"""
_PARAMETERS = "neuro_state *state, const double observation[NEURO_N_INPUTS]"


def agent_source(model: Model, actions: Actions) -> str:
    """Return the source of a file with `neuro_state`, `neuro_reset` and `neuro_act`."""
    network, targets = model.network, model.encoder.targets
    names, scaling = c_network.input_names(model), input_scaling(model.encoder)
    inputs = {
        slot: f"neuro_scaled(inputs[{names[slot - 1]}], {', '.join(map(as_double, scaling[slot - 1]))})"
        for _, [slot] in model.used_inputs
    }
    example = ["neuro_state state;", "neuro_reset(&state);", "double observation[NEURO_N_INPUTS] = {0};"]
    if isinstance(targets, ClassTarget):
        example.append("long long action = neuro_act(&state, observation);")
        acting = [_discrete_action(network, targets)]
    else:
        example += ["double action[NEURO_N_OUTPUTS];", "neuro_act(&state, observation, action);"]
        acting = [c_network.output_enum(targets.labels), _continuous_action(network, targets, actions)]
    size = max(len(network.remembered_ids), 1)  # C has no empty struct.
    parts = [
        c_network.heading(model, "An agent evolved with Neuro.", example, _NOTES),
        c_network.input_enum(model),
        "/* The values of the nodes that the network remembers, if any, at the step before. */\n"
        f"typedef struct {{ float memory[{size}]; }} neuro_state;",
        *([_SCALED] if inputs else []),
        *c_network.network_definitions(network, inputs),
        block("void neuro_reset(neuro_state *state)", [f"for (int i = 0; i < {size}; i++) state->memory[i] = 0.0f;"]),
        *acting,
    ]
    return "\n\n".join(parts) + "\n"


def _step(network: Network) -> list[str]:
    lines = c_network.evaluated(network, "observation")
    return lines if network.remembered_ids else ["(void)state;", *lines]


def _discrete_action(network: Network, targets: ClassTarget) -> str:
    numbers = [str(int(label)) for label in targets.classes]
    lines = [f"/* {number}: {quoted(name)} */" for number, name in zip(numbers, targets.class_names, strict=False)]
    lines.append(f"static const long long actions[] = {{{', '.join(numbers)}}};")
    lines += [*_step(network), *c_network.choice(network), "return actions[best];"]
    return block(f"long long neuro_act({_PARAMETERS})", lines)


def _continuous_action(network: Network, targets: NumberTargets, actions: Actions) -> str:
    lines = _step(network)
    for place, scale in enumerate(targets.columns):
        value = f"y[{place}]"
        if actions.kind == "box":
            value = c_network.clipped(c_network.decoded(scale, place), *actions.bounds[place])
            if actions.dtype == "float32":
                value = f"(float){value}"
        lines.append(f"action[{place}] = {value};")
    return block(f"void neuro_act({_PARAMETERS}, double action[NEURO_N_OUTPUTS])", lines)
