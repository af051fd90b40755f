"""Widgets that show a value that the session holds, and users' text made safe for Markdown."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from neuro.data.reading.advice import for_page
from neuro.errors import UserError
from neuro.server.routes import PREFIX
from neuro.server.world_compiler import StillCompilingError
from neuro.views.palette import species_colour

Result = TypeVar("Result")


def plain(words: str) -> str:
    """Return text that Markdown shows as it is."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(words.split()))
    # Streamlit finds links, emoji codes and icons after it has undone escapes. An invisible joiner breaks them.
    return re.sub(r"\\[:@](?=\S)|(?<=www)\\\.", "\u2060\\g<0>\u2060", escaped, flags=re.IGNORECASE)


def picture(kind: str, name: str, title: str = "") -> str:
    """Return Markdown for an activation's icon or a data set's thumbnail."""
    return f'![{title}]({PREFIX}/pictures/{kind}/{name}.svg "{title}")'


def attempt(action: Callable[..., None], *arguments: Any) -> bool:
    """Run a widget's action, and say whether it worked. A refusal is kept for `show_refusal`."""
    try:
        once_compiled(action, *arguments)
    except UserError as error:
        complain(str(error))
        return False
    return True


def once_compiled(action: Callable[..., Result], *arguments: Any) -> Result:
    """Run an action. If it needs a world that is still being compiled, say so, wait, and run it again."""
    while True:
        try:
            return action(*arguments)
        except StillCompilingError as error:
            with st.spinner(str(error), show_time=True):
                while not error.wait(0.1):
                    st.session_state.get(
                        "server"
                    )  # Streamlit ends the script here if the user has done something else.


def complain(message: str) -> None:
    """Keep a message for `show_refusal`."""
    st.session_state.setdefault("refusals", []).append(message)


def attempting(action: Callable[..., None], *arguments: Any) -> Callable[[], None]:
    """Return a button's callback, which attempts the action."""

    def callback() -> None:
        attempt(action, *arguments)

    return callback


def show_refusal() -> None:
    """Show the messages that this rerun has kept."""
    for refusal in st.session_state.pop("refusals", ()):
        st.toast(plain(for_page(refusal)), icon=":material/error:", duration="long")


def bound(key: str, value: Any, action: Callable[[Any], None]) -> dict[str, Any]:
    """Return arguments that make a widget show `value` and report a change to `action`. A refused one is undone."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: attempt(action, st.session_state[key])}


def file_receiver(key: str, label: str, receive: Callable[[str, bytes], None], *, many: bool = False) -> None:
    """Show an uploader. A new key after each upload lets Streamlit drop its copy, and the same file come again."""
    count = st.session_state.setdefault(f"{key}-count", 0)

    def received() -> None:
        files = st.session_state[f"{key}-{count}"]
        for file in files if many else filter(None, [files]):
            attempt(receive, file.name, file.getvalue())
        st.session_state[f"{key}-count"] += 1

    st.file_uploader(
        label, accept_multiple_files=many, key=f"{key}-{count}", on_change=received, label_visibility="collapsed"
    )


def species_dot(species: int) -> str:
    """Return Markdown for a dot in a species' colour."""
    return f':color[●]{{foreground="{species_colour(species)}"}}'
