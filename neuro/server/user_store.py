"""One visitor's part of the store: their runs and their uploads."""

from contextlib import suppress

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.server.autosave import Autosaver
from neuro.server.limits import check_checkpoint
from neuro.server.live import new_run_id
from neuro.storage.database import Visitor
from neuro.storage.listing import Listing
from neuro.storage.run_file import RunFile, read_run_file
from neuro.storage.store import upload_id

MAX_UNSAVED_UPLOADS = 3


class UserStore:
    """The store as one visitor sees it."""

    def __init__(self, autosaver: Autosaver, visitor: Visitor) -> None:
        self.autosaver = autosaver
        self.store = autosaver.store
        self.visitor = visitor
        self.all_uploads: list[DataChoice] = []
        """Newest first. One that could not be stored has its content in memory."""
        with suppress(UserError):
            self.all_uploads = self.store.uploads(visitor.id)

    @property
    def uploads(self) -> list[DataChoice]:
        """The uploads that can be used. A file that is cut short could otherwise pass for a shorter table."""
        return [data for data in self.all_uploads if not self.is_damaged(data)]

    def is_damaged(self, data: DataChoice) -> bool:
        """Return whether an upload's stored file is damaged or missing."""
        return bool(data.upload and not is_unsaved(data) and not self.store.data.is_intact(data.upload.digest))

    def keep_upload(self, data: DataChoice) -> DataChoice:
        """Remember an upload with its latest corrections, and store it if there is room."""
        with suppress(UserError):
            data = self.store.keep_upload(self.visitor.id, data)
        uploads = [data, *(other for other in self.all_uploads if other.upload != data.upload)]
        too_many = [other for other in uploads if is_unsaved(other)][MAX_UNSAVED_UPLOADS:]
        self.all_uploads = [other for other in uploads if other not in too_many]
        return data

    def delete_upload(self, data: DataChoice) -> None:
        """Remove an upload for good."""
        if not is_unsaved(data):
            self.store.delete(self.visitor, [upload_id(self.visitor.id, data)])
        self.all_uploads = [other for other in self.all_uploads if other.upload != data.upload]

    def runs(self, most: int = -1) -> list[Listing]:
        """Return the runs that this visitor may see, newest first."""
        return self.store.runs(self.visitor, most)

    def open(self, run_id: str, *, with_data: bool = True) -> RunFile:
        """Return a stored run, with whatever was still waiting to be saved."""
        self.autosaver.flush(self.visitor.id)
        return self.store.open(self.visitor, run_id, with_data=with_data)

    def owns(self, run_id: str) -> bool:
        """Return whether a run is this visitor's own."""
        return self.store.find(self.visitor, run_id).owner == self.visitor.id

    def add_run_file(self, name: str, content: bytes) -> None:
        """Store an uploaded run file, unless it is larger than this visitor may open."""
        file = read_run_file(content, name)
        if not self.visitor.sees_all:
            check_checkpoint(file.checkpoint)
        self.store.add_file(self.visitor.id, new_run_id(), file)

    def delete_runs(self, ids: list[str]) -> None:
        """Delete those of these runs that this visitor may see."""
        allowed = sorted({listing.id for listing in self.runs()} & set(ids))
        self.autosaver.forget(allowed)
        self.store.delete(self.visitor, allowed)


def is_unsaved(data: DataChoice) -> bool:
    """Return whether an upload is only in memory."""
    return bool(data.upload and isinstance(data.upload.content, bytes))
