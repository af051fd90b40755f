"""Opening one browser's runs for the Inspect page, and storing their edits."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.server.generations import Pick
from neuro.server.inspection import Inspection
from neuro.server.live import LiveRun
from neuro.server.open_runs import OpenRuns
from neuro.server.run_builder import RunBuilder
from neuro.server.run_edits import RunEdits
from neuro.server.user_store import UserStore
from neuro.storage.archive import digest_of
from neuro.storage.database import Visitor
from neuro.storage.run_file import RunFile
from neuro.storage.run_file.edits import EditedNetwork, pack_edits, unpack_edits

_MAX_UNSTORED_FILES = 3


class Inspector:
    """Opens a browser's runs for inspection. Each of its tabs holds an inspection of its own."""

    def __init__(self, runs: OpenRuns, user_store: UserStore, builder: RunBuilder) -> None:
        self._runs = runs
        self._user_store = user_store
        self._store = user_store.store
        self._builder = builder
        self._requested: Inspection | None = None
        self._files: dict[str, RunFile] = {}
        """The last few that are not stored runs, such as replicates, so that a reload finds them."""
        self._members: dict[str, Pick] = {}
        """By its run's id, the last member that was opened from a population, so that a reload finds it."""
        self._edits: WeakValueDictionary[str, RunEdits] = WeakValueDictionary()
        self._unsaved: set[RunEdits] = set()
        """They stay in memory even when no tab shows them."""

    def open(self, run_id: str) -> Inspection:
        """Return a new inspection of a run as it is now. The network that was edited last is picked, if any was."""
        if live := self._runs.find(run_id):
            inspection = self._of_live(live)
        elif run_id in self._files:
            inspection = self._of_file(run_id, self._files[run_id])
        else:
            if not self._store.runs(self._user_store.visitor, run_id=run_id) and self._is_own(self._copy_id(run_id)):
                run_id = self._copy_id(run_id)
            inspection = self._of_file(run_id, self._user_store.open(run_id))
        inspection.member = self._members.get(run_id)
        if edited := list(inspection.run_edits.networks):
            inspection.pick(edited[-1])
        return inspection

    def inspect(self, run_id: str) -> None:
        """Show an open or a stored run in the next tab that comes to the Inspect page."""
        self._requested = self.open(run_id)

    def inspect_member(self, run_id: str, member: Pick) -> None:
        """Do the same for a member of a run's population."""
        self._members = {run_id: member}
        self._requested = self.open(run_id)
        self._requested.pick(member.network.digest)

    def inspect_file(self, run_id: str, file: RunFile) -> None:
        """Do the same for a run file that is not in the store. The same run must always get the same id."""
        self._builder.check_file(file)
        others = [pair for pair in self._files.items() if pair[0] != run_id]
        self._files = dict([*others, (run_id, file)][-_MAX_UNSTORED_FILES:])
        self.inspect(run_id)

    def take_requested(self) -> Inspection | None:
        """Return the inspection that another page asked for, once."""
        requested = self._requested
        self._requested = None
        return requested

    def adopt_annotations(self, live: LiveRun, file: RunFile) -> None:
        """Give a run the name and the edits of the file that it was opened from."""
        if file.annotations:
            self._save(self._shared_edits(live.id, file.edited), partial(self._store_live, live, file.run_name))

    def edited_runs(self) -> set[str]:
        """Return the ids of the visitor's stored runs that have edits."""
        return set(self._store.edits_digests(self._owner))

    def forget(self, ids: list[str]) -> None:
        """Let go of the edits to runs that have been deleted."""
        for run_id in ids:
            for stored_id in (run_id, self._copy_id(run_id)):
                if edits := self._edits.pop(stored_id, None):
                    edits.is_deleted = True
                    self._unsaved.discard(edits)

    @property
    def _owner(self) -> str:
        return self._user_store.visitor.id

    def _is_own(self, run_id: str) -> bool:
        return bool(self._store.runs(Visitor(self._owner), run_id=run_id))

    def _copy_id(self, run_id: str) -> str:
        """A run that is not the visitor's own is copied when they first edit it. This id finds that copy again."""
        return digest_of(f"{self._owner} {run_id}".encode())[:16]

    def _of_live(self, live: LiveRun) -> Inspection:
        edits = self._shared_edits(live.id, self._stored_edits(live.id, live.run.champion.network))
        return Inspection.of_live(live, edits, partial(self._save, edits, partial(self._store_live, live)))

    def _of_file(self, run_id: str, file: RunFile) -> Inspection:
        file.checkpoint.recipe.check_selects_by_score()
        self._builder.check_file(file)
        stored_id = self._copy_id(run_id)
        edited = file.edited
        with suppress(UserError):
            if self._is_own(run_id):
                stored_id = run_id
            elif self._is_own(stored_id):
                edited = self._stored_edits(stored_id, file.checkpoint.champion.network)
        edits = self._shared_edits(stored_id, edited)
        store_run = partial(self._store.add_file, self._owner, stored_id, file)
        inspection = Inspection.of_file(run_id, file, edits, partial(self._save, edits, store_run))
        if inspection.run:
            self._builder.check_resumed(inspection.run)
        return inspection

    def _stored_edits(self, stored_id: str, champion: Network) -> list[EditedNetwork]:
        with suppress(UserError):
            return unpack_edits(self._store.edits(self._owner, stored_id), champion)
        return []

    def _shared_edits(self, stored_id: str, edited: list[EditedNetwork]) -> RunEdits:
        return self._edits.setdefault(stored_id, RunEdits(stored_id, edited))

    def _store_live(self, live: LiveRun, name: str = "") -> None:
        self._store.save(self._owner, live.id, live.checkpoint(), live.run.task, name)

    def _save(self, edits: RunEdits, store_run: Callable[[], None]) -> None:
        """A failure leaves the edits in memory, and says why."""
        if edits.is_deleted:
            return
        edited = list(edits.networks.values())
        content = pack_edits(edited)
        try:
            if edited:
                unpack_edits(content, edited[0].base)  # What could not be read again would lock the run away.
            if not self._is_own(edits.stored_id):
                store_run()
            self._store.keep_edits(self._owner, edits.stored_id, content)
        except UserError as error:
            edits.why_unsaved = str(error)
            self._unsaved.add(edits)
        else:
            edits.why_unsaved = ""
            self._unsaved.discard(edits)
