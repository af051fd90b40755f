"""Which run and which network a browser tab inspects. Its address names both, so that a reload keeps them."""

from typing import Any

import streamlit as st

from neuro.errors import UserError
from neuro.server.inspection import Inspection
from neuro.server.session import Session
from neuro.ui.widgets import complain

INSPECT_PARAMETERS = ("id", "network")


def tab_inspection(session: Session) -> Inspection:
    """Return what this tab inspects: what its address names or, without that, what the visitor came to see."""
    run_id, digest = map(st.query_params.get, INSPECT_PARAMETERS)
    if not run_id:
        _arrive(session)
    elif not (held := _held()) or held.run_id != run_id:
        try:
            _hold(session, session.inspector.open(run_id))
        except UserError as error:
            complain(str(error))
    inspection = _held() or _hold(session, session.inspector.open(session.current.id))
    if run_id and digest and digest != inspection.base.digest:
        inspection.pick(digest)
    _write_address(inspection)
    if inspection.run_edits.why_unsaved:
        inspection.save_edits()
    return inspection


def show_run(session: Session, run_id: str) -> None:
    """Inspect a run, as it is now, in this tab."""
    _write_address(_hold(session, session.inspector.open(run_id)))


def show_network(inspection: Inspection, digest: str) -> None:
    """Inspect another of the run's networks in this tab."""
    inspection.pick(digest)
    _write_address(inspection)


def catch_up(session: Session, run_id: str) -> None:
    """Inspect a run's latest champion in this tab. Edited networks stay on offer."""
    inspection = session.inspector.open(run_id)
    inspection.base = inspection.champions[-1].network
    _write_address(_hold(session, inspection))


def _arrive(session: Session) -> None:
    """The tab keeps what it had unless the current run has moved on. Even then it stays with that run's edits."""
    held = _held()
    current = session.current
    if requested := session.inspector.take_requested():
        _hold(session, requested)
    elif held and st.session_state["progress-when-inspected"] != _progress(session):
        if held.run_id != current.id:
            show_run(session, current.id)
        elif not held.edits:
            catch_up(session, current.id)


def _held() -> Inspection | None:
    held: Inspection | None = st.session_state.get("inspection")
    return held if held and not held.run_edits.is_deleted else None


def _hold(session: Session, inspection: Inspection) -> Inspection:
    st.session_state["inspection"] = inspection
    st.session_state["progress-when-inspected"] = _progress(session)
    return inspection


def _progress(session: Session) -> tuple[Any, ...]:
    current = session.current
    return current.id, current.snapshot.generation, current.run.is_scored


def _write_address(inspection: Inspection) -> None:
    address = dict(zip(INSPECT_PARAMETERS, (inspection.run_id, inspection.base.digest), strict=True))
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)
