"""Stored runs and uploads."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from neuro.data.choice import DataChoice, Upload
from neuro.errors import UserError
from neuro.runs.checkpoint import Checkpoint
from neuro.storage import archive
from neuro.storage.archive import ANNOTATIONS, EDITS, NAME, SPLIT, TABLE
from neuro.storage.database import Database, Visitor, explained
from neuro.storage.index import write_entry
from neuro.storage.listing import Listing, tidy_name
from neuro.storage.manifest import Source
from neuro.storage.run_file import SUFFIX, RunFile, read_run_file
from neuro.storage.run_file.writing import data_part, describe_rows, file_without_data
from neuro.tasks.task import Task
from neuro.writing import write_atomically

DATA_LOST = (
    "Its stored data is damaged or missing, so it cannot go on. It can still be inspected, and downloaded without its "
    "data. A new run on the same table repairs it."
)


class Store(Database):
    """The runs and uploads in the folder of stored work."""

    def runs(self, visitor: Visitor, most: int = -1, run_id: str | None = None) -> list[Listing]:
        """Return the runs that a visitor may see, newest first."""
        query = "SELECT * FROM runs WHERE (? OR owner = ?) AND (? IS NULL OR id = ?) ORDER BY created DESC LIMIT ?"
        with self.index() as index:
            return list(map(Listing._make, index.execute(query, (visitor.sees_all, visitor.id, run_id, run_id, most))))

    def find(self, visitor: Visitor, run_id: str) -> Listing:
        """Return one run's listing, if the visitor may see it."""
        if found := self.runs(visitor, run_id=run_id):
            return found[0]
        raise UserError("That run is no longer here.")

    def save(self, owner: str, run_id: str, checkpoint: Checkpoint, task: Task, name: str = "") -> None:
        """Store a run as it is now. Its task's rows are written only if the store has no intact copy."""
        problem = task.problem
        rows = None
        parts = {}
        if problem:
            digests = describe_rows(problem, {}).digests
            parts = {part: data_part(problem, part) for part in digests if not self.data.is_intact(digests[part])}
            rows = describe_rows(problem, parts)

        def make(part: str) -> bytes:
            assert problem
            return parts.get(part) or data_part(problem, part)

        content = file_without_data(checkpoint, rows)
        listing = Listing.of(
            checkpoint,
            run_id=run_id,
            owner=owner,
            name=name,
            created=time.time(),
            has_data=bool(rows),
            size=len(content),
        )
        self._keep(listing, content, rows.digests if rows else {}, make)

    def add_file(self, owner: str, run_id: str, file: RunFile) -> None:
        """Store an uploaded run file. One that would not go on is refused here, not when it is opened."""
        if file.has_data:
            file.run()
        kept_apart = (TABLE, SPLIT, *ANNOTATIONS)
        content = archive.zipped({name: member for name, member in file.members.items() if name not in kept_apart})
        digests = file.digests if file.has_data else {}
        if file.edited:
            digests[EDITS] = archive.digest_of(file.members[EDITS])
        listing = Listing.of(
            file.checkpoint,
            run_id=run_id,
            owner=owner,
            name=tidy_name(file.run_name) or file.name.removesuffix(SUFFIX),
            created=time.time(),
            has_data=bool(file.stored_rows) and file.has_data,
            size=len(content),
        )
        self._keep(listing, content, digests, file.members.__getitem__)

    def open(self, visitor: Visitor, run_id: str, *, with_data: bool = True) -> RunFile:
        """Read a stored run. One whose data is lost opens without it."""
        listing = self.find(visitor, run_id)
        parts = self._annotations_of(listing)
        if not (with_data and listing.has_data):
            return read_run_file(self.run_path(listing.id), listing.name, parts)
        file = read_run_file(self.run_path(listing.id), listing.name, parts | self._data_of(listing))
        return replace(file, why_no_data=DATA_LOST)

    def download(self, visitor: Visitor, run_id: str, *, with_data: bool) -> bytes:
        """Return a stored run as a portable file, with its name and its edits."""
        listing = self.find(visitor, run_id)
        parts = self._annotations_of(listing)
        if with_data:
            parts |= self._data_of(listing)
        with explained():
            return archive.zipped(parts, self.run_path(listing.id).read_bytes())

    def has_lost_data(self, listing: Listing) -> bool:
        """Return whether a run was stored with its data, which is now damaged or missing and cannot be made again."""
        is_intact = all(map(self.data.is_intact, self._data_digests(listing).values()))
        return not is_intact and not self._data_of(listing)

    def rename(self, visitor: Visitor, run_id: str, name: str) -> None:
        """Give a run another name. An empty one changes nothing."""
        listing = self.find(visitor, run_id)
        with self.index(writing=True) as index:
            index.execute("UPDATE runs SET name = ? WHERE id = ?", (tidy_name(name) or listing.name, listing.id))
            write_entry(index, self.home, "runs", listing.id)

    def edits(self, owner: str, run_id: str) -> bytes:
        """Return the `edits.json` of an owner's run. It is empty if there is none, or if it is damaged."""
        digest = self.edits_digests(owner).get(run_id)
        return (digest and self.data.read(digest)) or b""

    def edits_digests(self, owner: str) -> dict[str, str]:
        """Return the digest of the edits of each of an owner's runs that has any, by the run's id."""
        with self.index() as index:
            query = "SELECT holder, digest FROM holdings WHERE owner = ? AND part = ?"
            return dict(index.execute(query, (owner, EDITS)))

    def keep_edits(self, owner: str, run_id: str, content: bytes) -> None:
        """Replace the `edits.json` of an owner's run. It is kept apart, so that saving the run never touches it."""
        with self.index(writing=True) as index:
            if not index.execute("SELECT 1 FROM runs WHERE id = ? AND owner = ?", (run_id, owner)).fetchone():
                raise UserError("That run is no longer here.")
            query = "DELETE FROM holdings WHERE holder = ? AND part = ? RETURNING digest"
            replaced = [digest for (digest,) in index.execute(query, (run_id, EDITS))]
            if content:
                self.hold(index, "runs", run_id, {EDITS: archive.digest_of(content)}, lambda _: content)
            else:
                write_entry(index, self.home, "runs", run_id)
        self.remove_unused(replaced)

    def keep_upload(self, owner: str, data: DataChoice) -> DataChoice:
        """Store an upload with its corrections. Return the same choice, with its content on disk."""
        assert data.upload
        upload = data.upload
        holder = upload_id(owner, data)
        if isinstance(upload.content, bytes):
            self.data.distrust(upload.digest)
        with self.index(writing=True) as index:
            row = (holder, owner, time.time(), upload.digest, Source.of(data).model_dump_json())
            index.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?, ?, ?)", row)
            self.hold(index, "uploads", holder, {"file": upload.digest}, lambda _: upload.read())
        return replace(data, upload=Upload(upload.digest, self.data.path(upload.digest)))

    def uploads(self, owner: str) -> list[DataChoice]:
        """Return an owner's uploads with their corrections, newest first."""
        with self.index() as index:
            rows = index.execute("SELECT digest, choice FROM uploads WHERE owner = ? ORDER BY created DESC", (owner,))
            return [
                replace(Source.model_validate_json(choice).choice(), upload=Upload(digest, self.data.path(digest)))
                for digest, choice in rows
            ]

    def _keep(self, listing: Listing, content: bytes, digests: Mapping[str, str], make: Callable[[str], bytes]) -> None:
        """A run that is already stored keeps its owner, its name and its date."""
        fixed = ("id", "owner", "name", "created")
        changing = ", ".join(f"{field} = excluded.{field}" for field in Listing._fields if field not in fixed)
        places = ", ".join("?" * len(listing))
        with self.index(writing=True) as index:
            index.execute(f"INSERT INTO runs VALUES ({places}) ON CONFLICT (id) DO UPDATE SET {changing}", listing)
            self.hold(index, "runs", listing.id, digests, make)
            write_atomically(self.run_path(listing.id), content)

    def _annotations_of(self, listing: Listing) -> dict[str, bytes]:
        annotations = {NAME: listing.name.encode()}
        if edits := self.edits(listing.owner, listing.id):
            annotations[EDITS] = edits
        return annotations

    def _data_digests(self, listing: Listing) -> dict[str, str]:
        return {part: digest for part, digest in self.held_digests(listing.id).items() if part != EDITS}

    def _data_of(self, listing: Listing) -> dict[str, bytes]:
        """Return a run's table and split, or neither."""
        digests = self._data_digests(listing)
        parts = {part: content for part, digest in digests.items() if (content := self.data.read(digest))}
        if len(parts) == len(digests):
            return parts
        try:
            remade = read_run_file(self.run_path(listing.id), listing.name, parts).remade_data()
        except UserError:
            return {}
        with suppress(UserError), self.index(writing=True):
            for part in remade.keys() - parts.keys():
                self.data.write(digests[part], remade[part])
        return remade


def upload_id(owner: str, data: DataChoice) -> str:
    """Return the id under which an owner's upload is stored."""
    assert data.upload
    return archive.digest_of(f"{owner} {data.upload.digest}".encode())
