"""What every page starts with."""

import streamlit as st

from neuro.paths import ASSETS
from neuro.server import start_up


def open_page() -> None:
    """Dress the page. While the engine is compiling, say so and stop here."""
    start_up.imported.wait()
    st.set_page_config(page_title="Neuro", page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=330)
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"))
    st.html(ASSETS / "page.css")
    if not start_up.ready.wait(0 if start_up.compiling.is_set() else None):
        _wait_for_engine()
        st.stop()


@st.fragment(run_every=0.5)
def _wait_for_engine() -> None:
    if start_up.ready.is_set():
        st.rerun()
    with st.container(key="compiling", horizontal_alignment="center"):
        st.image(str(ASSETS / "icon.svg"), width=96)
        st.subheader("Compiling the engine", anchor=False, text_alignment="center")
        st.markdown(
            "Neuro is turning its algorithms into machine code for this computer. This happens once and takes about "
            "half a minute at most. The page then opens by itself.",
            text_alignment="center",
            width=480,
        )
