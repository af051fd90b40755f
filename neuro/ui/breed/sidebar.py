"""The Breed page's sidebar: how children are made, and why the pictures look as they do."""

import secrets
from functools import partial

import streamlit as st

from neuro.runs.pictures import mutation_settings
from neuro.server.picture_session import PictureSession
from neuro.ui.settings_panel import activation_chips
from neuro.ui.widgets import attempting, bound, picture

_EXPLANATION = f"""\
Each picture is one small network. For every pixel it gets x, y and the distance to the centre, and answers with a \
colour.

{picture("activations", "sin")} **A sine repeats.** As its sum grows, it runs through the same values again and again. \
So x turns into stripes, and the distance into rings.

{picture("activations", "gaussian")} **A Gaussian mirrors.** It gives the same for a sum and for its negative. So \
whatever is drawn from it is alike on both sides of a line.

Press **Look inside** on a picture to see what each neuron draws.
"""


def mutation_controls(pictures: PictureSession) -> None:
    """Show the pool, the strength of mutation and the seed."""
    recipe = pictures.recipe
    descriptions = recipe.settings.descriptions()
    arguments = {
        name: bound(
            f"pictures-{name}", list(value) if name == "pool" else value, partial(pictures.change_setting, name)
        )
        for name, value in mutation_settings(recipe).items()
    }
    activation_chips(descriptions["pool"], arguments["pool"])
    strength = descriptions["strength"]
    assert strength.between
    st.slider(strength.title, *strength.between, help=strength.sentence, **arguments["strength"])
    seed, dice = st.columns([2, 3], vertical_alignment="bottom", gap="xsmall")
    seed.number_input("Seed", step=1, **bound("pictures-seed", recipe.seed, pictures.start))
    dice.button(
        "New pictures",
        icon=":material/casino:",
        help="Start with another seed. What you have bred stays on the Runs page.",
        on_click=attempting(pictures.start, secrets.randbelow(10_000)),
        width="stretch",
    )


def explanation() -> None:
    """Say what a picture is, and what a sine and a Gaussian do to it."""
    st.container(key="why-pictures").markdown(_EXPLANATION)
