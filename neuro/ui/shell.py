"""What every page starts with."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from neuro.paths import ASSETS
from neuro.ui.owner import current_owner
from neuro.ui.server import server
from neuro.ui.workbench import Workbench

_LONGEST_WARM_START = 10


@asynccontextmanager
async def start_engine(app: object) -> AsyncIterator[None]:
    """The app's lifespan. The engine warms up while the browser is still opening."""
    server()
    yield


def dress_page() -> None:
    st.set_page_config(page_title="Neuro", page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=330)
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"))
    st.html(ASSETS / "page.css")


def my_workbench() -> Workbench:
    """This browser's workbench. Until the engine is compiled, the page says so and stops here."""
    if not server().ready.wait(0 if server().must_compile else _LONGEST_WARM_START):
        _wait_for_engine()
        st.stop()
    return server().workbench(current_owner())


@st.fragment(run_every=0.5)
def _wait_for_engine() -> None:
    if server().ready.is_set():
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
