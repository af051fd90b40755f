"""The papers' experiments on the Compare page."""

import streamlit as st

from neuro.data.choice import DataChoice
from neuro.experiments.presets import PRESETS, preset_plan
from neuro.server.compare_state import CompareState
from neuro.server.experiment_session import ExperimentSession
from neuro.server.session import Session
from neuro.ui.compare.state import bound_field
from neuro.ui.widgets import attempting, picture, plain


def paper_picker(session: Session, experiment_session: ExperimentSession, state: CompareState) -> None:
    """Show the choice of a published experiment, with buttons that start its quick or its full version."""
    name = st.radio(
        "Experiment", list(PRESETS), format_func=lambda name: PRESETS[name].title, **bound_field(state, "preset")
    )
    preset = PRESETS[name]
    st.caption(preset.sentence)
    data = preset.find_table(session.tables.by_label().values())
    if not data:
        st.info(plain(preset.how_to_supply))
        return
    for label, size in (("Quick", preset.quick), ("Full", preset.full)):
        st.button(
            f"{label}: {preset.n_runs(size)} runs",
            type="primary" if label == "Quick" else "secondary",
            width="stretch",
            on_click=attempting(_start_preset, experiment_session, state, name, data, label == "Quick"),
        )


def paper_cards(session: Session, experiment_session: ExperimentSession, state: CompareState) -> None:
    """Show a card for each published experiment whose table is at hand."""
    tables = session.tables.by_label().values()
    grid = st.grid(min_column_width=300, border=True)
    for name, preset in PRESETS.items():
        if data := preset.find_table(tables):
            with grid.container(gap="xsmall", height="stretch"):
                icon = picture("data", preset.table) if data.built_in else ""
                st.markdown(f"{icon} **{preset.title}**  \n{preset.sentence}")
                st.caption(preset.claim)
                st.space("stretch")
                start = attempting(_start_preset, experiment_session, state, name, data, True)
                st.button("Run the quick version", key=f"try-{name}", icon=":material/play_arrow:", on_click=start)


def _start_preset(
    experiment_session: ExperimentSession, state: CompareState, name: str, data: DataChoice, is_quick: bool
) -> None:
    state.experiment_id = experiment_session.start(*preset_plan(name, data, quick=is_quick))
