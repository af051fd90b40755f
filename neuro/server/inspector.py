"""Which run one browser has on its Inspect page."""

from neuro.server.inspection import Inspection
from neuro.server.open_runs import OpenRuns
from neuro.server.run_builder import RunBuilder
from neuro.server.user_store import UserStore
from neuro.storage.run_file import RunFile


class Inspector:
    """Opens a browser's runs for inspection."""

    def __init__(self, runs: OpenRuns, user_store: UserStore, builder: RunBuilder) -> None:
        self.user_store = user_store
        self._runs = runs
        self._builder = builder
        self._inspection: Inspection | None = None
        self._when_inspected: object = None

    def inspect(self, run_id: str) -> None:
        """Show an open or a stored run on the Inspect page."""
        if live := self._runs.find(run_id):
            self._hold(Inspection.of_live(live))
        else:
            self.inspect_file(run_id, self.user_store.open(run_id))

    def inspect_file(self, run_id: str, file: RunFile) -> None:
        """Show a run file on the Inspect page."""
        self._builder.check_checkpoint(file.checkpoint)
        inspection = Inspection.of_file(run_id, file)
        if inspection.run:
            self._builder.check_resumed(inspection.run)
        self._hold(inspection)

    def inspection(self, *, on_arrival: bool) -> Inspection:
        """Return what the Inspect page shows.

        On arrival that is the current run, if it has moved on, unless edits to that same run would be lost.
        """
        held = self._inspection
        is_stale = on_arrival and self._when_inspected != self._progress
        if not held or (is_stale and not (held.has_edits and held.run_id == self._runs.current.id)):
            held = self._hold(Inspection.of_live(self._runs.current))
        return held

    def forget(self, ids: list[str]) -> None:
        """Let go of the inspected run if it is one of these."""
        if self._inspection and self._inspection.run_id in ids:
            self._inspection = None

    @property
    def _progress(self) -> object:
        return self._runs.current, self._runs.current.snapshot.generation, self._runs.current.run.is_scored

    def _hold(self, inspection: Inspection) -> Inspection:
        self._inspection = inspection
        self._when_inspected = self._progress
        return inspection
