"""The Runs page's sidebar: uploading runs, this browser's tables, and how much room is left."""

from contextlib import suppress

import streamlit as st

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.server.run_uploads import UploadReport, add_runs
from neuro.server.session import Session
from neuro.server.user_store import UserStore, is_unsaved
from neuro.storage.database import Visitor
from neuro.storage.listing import UNKNOWN_OWNER
from neuro.ui.widgets import attempt, file_receiver, plain
from neuro.words import counted

_MOST_UNSCROLLED, _REFUSALS_HEIGHT = 2, 220


def storage_panel(session: Session) -> None:
    """Show the sidebar."""
    user_store = session.user_store
    _uploader(user_store)
    with suppress(UserError):
        used = user_store.store.usage(user_store.visitor.id)
        quota = user_store.store.quota
        st.progress(min(used / max(quota, 1), 1.0), f"{used / 2**20:,.1f} of {quota / 2**20:,g} MB used")
    st.caption(
        "You have the owner link, so you see everyone's runs."
        if user_store.visitor.sees_all
        else "You see what was made in this browser. Clearing its cookies hides it, so download what you need."
    )
    with suppress(UserError):
        if not user_store.visitor.sees_all and user_store.store.runs(Visitor(UNKNOWN_OWNER), most=1):
            st.info("Some runs were recovered without their owners. The server's owner link shows them.")
    if user_store.all_uploads:
        st.markdown("**Uploaded tables**")
    for place, data in enumerate(user_store.all_uploads):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(_upload_label(user_store, data)), width="stretch")
            if st.button("Remove", key=f"remove-{place}", size="small"):
                _confirm_removal(session, data)


def _uploader(user_store: UserStore) -> None:
    """Show the uploader, and what became of the files that it has just been given."""

    def receive(name: str, content: bytes) -> None:
        add_runs(user_store, st.session_state.setdefault("upload-report", UploadReport()), name, content)

    st.markdown("**Upload run files, or a zip of them**")
    file_receiver("run-files", "Run files", receive, many=True)
    report = st.session_state.pop("upload-report", UploadReport())
    if report.n_added:
        st.success(f"Added {counted(report.n_added, 'run')}.")
    if report.refusals:
        with st.container(
            height=_REFUSALS_HEIGHT if len(report.refusals) > _MOST_UNSCROLLED else "content", border=False
        ):
            heading = f"Refused {counted(len(report.refusals), 'file')}."
            st.error("\n\n".join([heading, *map(plain, report.refusals)]))


def _upload_label(user_store: UserStore, data: DataChoice) -> str:
    if is_unsaved(data):
        return f"{data.label} (not saved)"
    if user_store.is_damaged(data):
        return f"{data.label} (damaged: upload it again)"
    return data.label


@st.dialog("Remove this table?")
def _confirm_removal(session: Session, data: DataChoice) -> None:
    st.markdown(plain(f"{data.label} goes for good. Runs that were made from it keep their own copy."))
    if st.button("Remove the table", type="primary"):
        attempt(session.tables.delete_upload, data)
        st.rerun()
