"""The top of the Data page: what was read, what will be learnt, and what may be wrong."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import streamlit as st

from neuro.data.choice import DataChoice
from neuro.data.reading.advice import for_page
from neuro.data.reading.columns.questions import Question
from neuro.errors import UserError
from neuro.server.session import Session
from neuro.server.user_store import is_unsaved
from neuro.ui.table.cards import leave_out
from neuro.ui.table.corrections import revise, set_gap_codes
from neuro.ui.table.reading import ask
from neuro.ui.table.task_controls import set_group
from neuro.ui.widgets import attempt, attempting, bound, plain
from neuro.views.text.preview import Preview, classes_text, gap_code_texts, group_text, leak_text, preview

_MOST_DOUBTS, _MOST_NOTES = 4, 6
_MOST_COLUMN_CODES = 3
"""A code that is found in more columns than this is read as missing in all of them."""


@lru_cache(maxsize=2)
def _preview_of_version(data: DataChoice, seed: int, table: object) -> Preview:
    """Return the preview. The table is in the cache's key, because a file in the data folder can change."""
    return preview(data, seed)


def preview_of(data: DataChoice, seed: int) -> Preview | UserError:
    """Return the preview, or why the file cannot be read."""
    try:
        return _preview_of_version(data, seed, None if data.built_in else data.table())
    except UserError as error:
        return error


def refusal(session: Session, error: UserError) -> None:
    """Show why the file cannot be read, with a button for each answer if that is a question."""
    _offer_earlier_corrections(session)
    if isinstance(error, Question):
        _question(session, error)
        st.caption("The table is shown once this is settled. You can also mend the file and bring it again.")
    else:
        st.error(plain(for_page(str(error))))
        st.caption("Correct how it is read in the sidebar, or mend the file and bring it again.")


def _offer_earlier_corrections(session: Session) -> None:
    if offered := session.tables.offered_corrections():
        text = "An earlier file of this name has corrections that fit this one."
        _doubt(text, "Apply them", attempting(session.tables.prepare, offered))


def _question(session: Session, question: Question) -> None:
    ask(question, lambda read_options: session.tables.prepare(replace(session.tables.draft, read_options=read_options)))


def heading(session: Session, shown: Preview) -> None:
    """Show the table's name and size, and the button that takes it to a run or why it cannot."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.subheader(plain(session.tables.draft.label), anchor=False)
            st.caption(plain(f"{shown.headline}. {shown.plan if shown.problem else ''}"))
        is_pressed = st.button(
            "Evolve on this table", type="primary", disabled=not shown.problem, icon=":material/arrow_forward:"
        )
    if is_pressed and attempt(session.choose_data, session.tables.draft):
        st.switch_page("pages/evolve.py")
    if shown.obstacle:
        st.error(plain(for_page(shown.obstacle)))


def remarks(session: Session, shown: Preview) -> None:
    """Show what may be wrong, each with a button that settles it, and then the notes."""
    data = session.tables.draft
    if is_unsaved(session.tables.draft) and session.tables.draft in session.user_store.uploads:
        st.warning("This table could not be stored, so it is here only until the server stops.")
    _offer_earlier_corrections(session)
    asked = list(shown.table.questions)[:_MOST_DOUBTS]
    for name in asked:
        _question(session, shown.table.questions[name])
    if data.is_file:
        _gap_code_doubts(session, shown)
    for name, share in list(shown.leaks.items())[:_MOST_DOUBTS]:
        _doubt(leak_text(name, share), "Leave it out", attempting(leave_out, session, shown, name))
    if group := shown.likely_group:
        _doubt(group_text(group), "Keep its rows together", attempting(set_group, session, group))
    if shown.numbered_classes and data.task is None:
        as_classes = attempting(revise, session, replace(data, task="classification"))
        _doubt(classes_text(shown.numbered_classes), "Treat them as classes", as_classes)
    reasons = [shown.table.left_out[name] for name in asked]
    if notes := [note for note in shown.notes if not any(reason in note for reason in reasons)]:
        with st.container(key="notes", height=150 if len(notes) > _MOST_NOTES else "content", border=False):
            st.markdown("\n".join(f"- {plain(for_page(note))}" for note in notes))
    if _has_copies_or_far_values(session, shown):
        st.toggle(
            "Keep copies and far values",
            help="As the papers do: every copy of a row counts, and each column is scaled by its whole range.",
            **bound(
                "table-as-is", data.as_is, lambda as_is: revise(session, replace(session.tables.draft, as_is=as_is))
            ),
        )


def _gap_code_doubts(session: Session, shown: Preview) -> None:
    for code, text in list(gap_code_texts(shown.gap_codes).items())[:_MOST_DOUBTS]:
        entries = [f"{name}={code}" for name, found in shown.gap_codes.items() if found == code]
        if len(entries) > _MOST_COLUMN_CODES:
            entries = [code]
        codes = (*session.tables.draft.read_options.missing, *entries)
        _doubt(text, "Read it as missing", attempting(set_gap_codes, session, codes))


def _has_copies_or_far_values(session: Session, shown: Preview) -> bool:
    if session.tables.draft.as_is:
        cleaned = preview_of(replace(session.tables.draft, as_is=False), session.recipe.seed)
        return isinstance(cleaned, Preview) and (cleaned.problem is None or cleaned.problem.is_cleaned)
    return shown.problem is not None and shown.problem.is_cleaned


def _doubt(text: str, remedy: str, callback: Callable[[], None]) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"doubt-{abs(hash(text))}"):
        st.markdown(f":material/warning: {plain(text)}", width="stretch")
        st.button(remedy, key=f"remedy-{abs(hash(text))}", on_click=callback, size="small")
