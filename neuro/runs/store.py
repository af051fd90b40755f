"""Stored runs and uploads."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from neuro.data.choice import DataChoice, Upload
from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.runs import archive
from neuro.runs.archive import SPLIT, TABLE
from neuro.runs.home import Home, Visitor, explained
from neuro.runs.manifest import Rows, Source
from neuro.runs.record import Record
from neuro.runs.run_file import SUFFIX, RunFile, checkpoint, data_part, describe_rows, read_run_file
from neuro.writing import write_atomically

MAX_NAME_LENGTH = 100


class Listing(NamedTuple):
    id: str
    owner: str
    name: str
    created: float
    algorithm: str
    data: str
    seed: int
    generation: int
    classifies: bool
    train_error: float
    test_error: float | None
    hidden_nodes: int
    connections: int
    has_data: bool
    bytes: int


class Store(Home):
    def runs(self, visitor: Visitor, most: int = -1, run_id: str | None = None) -> list[Listing]:
        """Newest first."""
        query = "SELECT * FROM runs WHERE (? OR owner = ?) AND (? IS NULL OR id = ?) ORDER BY created DESC LIMIT ?"
        with self.index() as index:
            return list(map(Listing._make, index.execute(query, (visitor.sees_all, visitor.id, run_id, run_id, most))))

    def find(self, visitor: Visitor, run_id: str) -> Listing:
        if found := self.runs(visitor, run_id=run_id):
            return found[0]
        raise UserError("That run is no longer here.")

    def save(self, owner: str, run_id: str, record: Record, problem: Problem, name: str = "") -> None:
        """The rows are written only if no stored run has them yet."""
        rows = describe_rows(problem, {})
        missing = [part for part, digest in _digests(rows).items() if not self.data_path(digest).exists()]
        parts = {part: data_part(problem, part) for part in missing}
        rows = describe_rows(problem, parts)
        content = checkpoint(record, rows)
        self._keep(
            owner,
            run_id,
            name,
            record,
            content,
            _digests(rows),
            lambda part: parts.get(part) or data_part(problem, part),
        )

    def add_file(self, owner: str, run_id: str, file: RunFile) -> None:
        """A file that would not go on is refused here, not when it is opened."""
        if file.has_data:
            file.run()
        content = archive.zipped({name: member for name, member in file.members.items() if name not in (TABLE, SPLIT)})
        digests, name = _digests(file.rows) if file.has_data else {}, file.name.removesuffix(SUFFIX)
        self._keep(owner, run_id, name, file.record, content, digests, file.members.__getitem__)

    def open(self, visitor: Visitor, run_id: str, *, with_data: bool = True) -> RunFile:
        listing = self.find(visitor, run_id)
        return read_run_file(self.run_path(listing.id), listing.name, self.held_parts(listing.id) if with_data else {})

    def download(self, visitor: Visitor, run_id: str, *, with_data: bool) -> bytes:
        listing = self.find(visitor, run_id)
        with explained():
            return archive.zipped(
                self.held_parts(listing.id) if with_data else {}, self.run_path(listing.id).read_bytes()
            )

    def rename(self, visitor: Visitor, run_id: str, name: str) -> None:
        listing = self.find(visitor, run_id)
        with self.index(writing=True) as index:
            index.execute("UPDATE runs SET name = ? WHERE id = ?", (_tidy(name) or listing.name, listing.id))

    def keep_upload(self, owner: str, data: DataChoice) -> DataChoice:
        """The same choice, with its content on disk rather than in memory."""
        assert data.upload
        upload, digest = data.upload, data.upload.digest
        with self.index(writing=True) as index:
            row = (upload_id(owner, data), owner, time.time(), digest, Source.of(data).model_dump_json())
            index.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?, ?, ?)", row)
            self.hold(
                index,
                owner,
                row[0],
                {"file": digest},
                lambda _: upload.read(),
            )
        return replace(data, upload=Upload(digest, self.data_path(digest)))

    def uploads(self, owner: str) -> list[DataChoice]:
        with self.index() as index:
            rows = index.execute("SELECT digest, choice FROM uploads WHERE owner = ? ORDER BY created DESC", (owner,))
            return [
                replace(Source.model_validate_json(choice).choice(), upload=Upload(digest, self.data_path(digest)))
                for digest, choice in rows
            ]

    def _keep(
        self,
        owner: str,
        run_id: str,
        name: str,
        record: Record,
        content: bytes,
        digests: Mapping[str, str],
        make: Callable[[str], bytes],
    ) -> None:
        recipe, champion = record.recipe, record.champion
        data = _tidy(recipe.data.label)
        name = _tidy(name) or _tidy(f"{recipe.entry.label} on {data}{', edited' * bool(recipe.start)}")
        listing = Listing(
            id=run_id,
            owner=owner,
            name=name,
            created=time.time(),
            algorithm=recipe.algorithm,
            data=data,
            seed=recipe.seed,
            generation=record.generation,
            classifies=champion.network.rule != "value",
            train_error=champion.train_error,
            test_error=champion.test_error,
            hidden_nodes=champion.network.n_hidden,
            connections=champion.network.n_connections,
            has_data=bool(digests),
            bytes=len(content),
        )
        changing = ", ".join(f"{field} = excluded.{field}" for field in Listing._fields[4:])
        with self.index(writing=True) as index:
            places = ", ".join("?" * len(listing))
            index.execute(f"INSERT INTO runs VALUES ({places}) ON CONFLICT (id) DO UPDATE SET {changing}", listing)
            self.hold(index, owner, run_id, digests, make)
            write_atomically(self.run_path(run_id), content)


def upload_id(owner: str, data: DataChoice) -> str:
    assert data.upload
    return archive.digest_of(f"{owner} {data.upload.digest}".encode())


def _digests(rows: Rows) -> dict[str, str]:
    return {TABLE: rows.table, SPLIT: rows.split}


def _tidy(name: str) -> str:
    return " ".join(name.encode(errors="replace").decode().split())[:MAX_NAME_LENGTH]
