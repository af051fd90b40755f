"""The Reference page's lists of activation functions, settings, data sets and worlds."""

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS, AlgorithmInfo
from neuro.algorithms.settings import as_typed
from neuro.data.builtin import BUILT_INS
from neuro.data.encoder import ClassTarget
from neuro.network.activations import ACTIVATIONS, HA_NEAT_POOL, VAFNN_POOL
from neuro.tasks.worlds import WORLDS
from neuro.tasks.worlds.task import WorldTask, world_task
from neuro.ui.widgets import picture, plain
from neuro.words import listed

_PAPERS_POOLS = {"HA-NEAT": HA_NEAT_POOL, "VAFNN": VAFNN_POOL}


def activation_cards() -> None:
    """Show each activation function with its formula, and the papers that use it."""
    st.caption("Colours go by family. The name in code is what `--set` takes.")
    grid = st.grid(min_column_width=230, border=True)
    for activation in ACTIVATIONS:
        papers = [paper for paper, pool in _PAPERS_POOLS.items() if activation.name in pool]
        grid.markdown(
            f"{picture('activations', activation.name)} **{activation.label}** `{activation.name}`  \n"
            f"{plain(activation.text)}  \n:gray[:small[From {' and '.join(papers)}]]"
        )


def settings_table(info: AlgorithmInfo) -> None:
    """Show what an algorithm is, and what each of its settings does."""
    rows = [
        {
            "Setting": f"`{setting.name}`",
            "What it does": setting.sentence,
            "Default": as_typed(setting.default).replace(",", ", "),
            "Allowed": "see Activations" if setting.choices else setting.allowed,
            "Changes in mid-run": "yes" if setting.live else "no",
        }
        for setting in info.settings.descriptions().values()
    ]
    st.caption(info.sentence)
    st.table(rows, border="horizontal")


def data_cards() -> None:
    """Show each built-in data set with its credit."""
    grid = st.grid(min_column_width=330, border=True)
    for name, built_in in BUILT_INS.items():
        grid.markdown(
            f"{picture('data', name)} **{built_in.label}** `{name}`  \n"
            f"{built_in.sentence}  \n:gray[:small[{built_in.credit}]]"
        )


def world_cards() -> None:
    """Show each world with what an agent sees, what it does and how it is scored."""
    st.caption("A score is the mean over many starts. The name in code is what links and `neuro evolve` take.")
    grid = st.grid(min_column_width=400, border=True)
    for name in WORLDS:
        task = world_task(name)
        facts = "  \n".join(f"**{title}:** {plain(text)}" for title, text in _world_facts(task).items())
        grid.markdown(f"{picture('data', name)} **{task.world.title}** `{name}`  \n{task.world.sentence}\n\n{facts}")


def _world_facts(task: WorldTask) -> dict[str, str]:
    world = task.world
    if isinstance(world.actions, ClassTarget):
        actions = f"a choice between {listed(world.actions.class_names)}"
    else:
        actions = ", ".join(f"{name} (−{limit:g} to {limit:g})" for name, limit in world.actions)
    settings = [f"{name}={as_typed(value)}" for name, value in task.default_settings(task.default_algorithm).items()]
    return {
        "Inputs": ", ".join(scale.name for scale in world.inputs),
        "Actions": actions,
        "Score": f"{world.score_title}. It is solved at {world.goal:g}.",
        "Starts": f"{world.n_training_starts} to train on and {world.n_test_starts} to test on, "
        f"each of up to {world.max_steps:,} steps",
        "Baseline": world.baseline.label,
        "Opens with": ", ".join([ALGORITHMS[task.default_algorithm].label, *settings]),
    }
