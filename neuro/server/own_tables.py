"""The table that one browser is preparing on the Data page."""

from neuro.data.choice import DataChoice, Upload
from neuro.server.recipes import FIRST_DATA
from neuro.server.user_store import UserStore

DRAWING = "Your drawing"


class OwnTables:
    """A browser's uploads and drawings, and the one that is on its Data page."""

    def __init__(self, user_store: UserStore) -> None:
        self.user_store = user_store
        self.draft = FIRST_DATA
        """The table on the Data page, with the corrections so far."""
        self.drawings: dict[str, list[tuple[float, float, int]]] = {}

    def add_upload(self, name: str, upload: Upload) -> None:
        """Put an uploaded table on the Data page."""
        self.prepare(DataChoice(name, upload=upload))

    def prepare(self, data: DataChoice) -> None:
        """Put a table on the Data page, and keep its corrections if it is an upload."""
        self.draft = self.user_store.keep_upload(data) if data.upload else data

    def prepare_drawing(self, upload: Upload | None, target: str) -> None:
        """Put drawn points on the Data page. They are stored only once they are evolved on."""
        self.draft = DataChoice(DRAWING, (target,), upload=upload) if upload else FIRST_DATA

    def delete_upload(self, data: DataChoice) -> None:
        """Delete an upload, and take it off the Data page."""
        self.user_store.delete_upload(data)
        if self.draft.upload == data.upload:
            self.draft = FIRST_DATA
