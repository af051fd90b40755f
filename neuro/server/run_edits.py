"""The edits to one run's networks."""

from collections.abc import Iterable

from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.storage.run_file.edits import MAX_EDITED_NETWORKS, MAX_EDITS, Edit, EditedNetwork

_MAX_UNDO_CONNECTIONS = 100_000
"""Over all the edits to one network, so that fewer can be undone in a huge one."""


class RunEdits:
    """A run's edited networks. All of a browser's tabs that inspect the run share them."""

    def __init__(self, stored_id: str, edited: Iterable[EditedNetwork]) -> None:
        self.stored_id = stored_id
        """The visitor's own run that they are stored with: the run itself, or else a copy of it."""
        self.networks = {network.base.digest: network for network in edited}
        """By the digest of the network before its edits. The one that was edited last comes last."""
        self.why_unsaved = ""
        self.is_deleted = False

    def of(self, base: Network) -> tuple[Edit, ...]:
        """Return the edits to one network."""
        edited = self.networks.get(base.digest)
        return edited.edits if edited else ()

    def replace(self, edited: EditedNetwork) -> None:
        """Give one network these edits in place of those that it had."""
        networks = {digest: other for digest, other in self.networks.items() if digest != edited.base.digest}
        if len(networks) >= MAX_EDITED_NETWORKS:
            raise UserError(f"A run keeps at most {MAX_EDITED_NETWORKS} edited networks. Undo the edits to another.")
        if edited.edits:
            most = min(MAX_EDITS, 1 + _MAX_UNDO_CONNECTIONS // (1 + len(edited.base.weights)))
            networks[edited.base.digest] = edited._replace(edits=edited.edits[-most:])
        self.networks = networks
