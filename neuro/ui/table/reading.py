"""The widgets for reading a file that the Data page and the Predict tab share."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from neuro.data.reading.columns.questions import Question
from neuro.data.reading.options import ReadOptions
from neuro.ui.widgets import attempting, bound, plain

_OPTION_WORDS = {"gaps": "two or more spaces", "spaces": "any spaces", "day-first": "31/01", "month-first": "01/31"}
_ENCODINGS = ("utf-8", "cp1252", "cp1250", "cp1251", "mac-roman", "gbk", "big5", "shift_jis", "euc_kr", "utf-16")


def ask(question: Question, read_with: Callable[[ReadOptions], None]) -> None:
    """Show a question with a button for each answer, which hands that answer's options to `read_with`."""
    key = abs(hash(question.cause))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"doubt-{key}"):
        st.markdown(f":material/help: {plain(question.cause)}.", width="stretch")
        for words, read_options in question.answers.items():
            st.button(words, key=f"answer-{key}-{words}", on_click=attempting(read_with, read_options), size="small")


def option_words(option: str) -> str:
    """Return how a separator, a decimal mark or a date order is shown."""
    return _OPTION_WORDS.get(option, option)


def encoding_picker(key: str, chosen: str | None, placeholder: str, choose: Callable[[Any], None]) -> None:
    """Show the choice of a text file's encoding."""
    st.selectbox(
        "Encoding",
        _ENCODINGS if chosen in (None, *_ENCODINGS) else (chosen, *_ENCODINGS),
        index=None,
        accept_new_options=True,
        placeholder=placeholder,
        help="Change it if letters look wrong. You can type the name of any other encoding.",
        **bound(key, chosen, choose),
    )


def missing_codes_picker(key: str, codes: tuple[str, ...], choose: Callable[[tuple[str, ...]], None]) -> None:
    """Show the codes that mean a missing value, which can be typed and removed."""
    st.multiselect(
        "Codes that mean missing",
        codes,
        accept_new_options=True,
        select_all=False,
        placeholder="Such as -200, or age=0",
        **bound(key, list(codes), lambda typed: choose(tuple(typed))),
    )
