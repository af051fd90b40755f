"""Writing a run file. The store keeps the same file, with its rows apart."""

from collections.abc import Mapping
from dataclasses import asdict
from weakref import WeakKeyDictionary

import numpy as np

from neuro.data.problem import Problem
from neuro.data.table import Table
from neuro.network.activations import CODES
from neuro.network.packing import pack_networks, within
from neuro.runs.checkpoint import (
    Checkpoint,
    pack_champions,
    pack_population_stats,
)
from neuro.storage import archive
from neuro.storage.archive import CHECKSUM, MANIFEST, SPLIT, TABLE
from neuro.storage.manifest import (
    FORMAT,
    VERSION,
    Manifest,
    StoredRows,
    described,
)
from neuro.storage.tables import pack_frame
from neuro.tasks.task import Task

_table_digests: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


def remember_digest(table: Table, digest: str) -> None:
    """Note the digest of a table that was unpacked, so that it is not packed again only to be named."""
    _table_digests[table] = digest


def data_part(problem: Problem, name: str) -> bytes:
    """Return a problem's table or its split as bytes. `name` is `TABLE` or `SPLIT`."""
    if name == SPLIT:
        return archive.array_bytes(np.concatenate(problem.split).astype("<i4"))
    content = pack_frame(problem.table)
    _table_digests[problem.table] = archive.digest_of(content)
    return content


def describe_rows(problem: Problem, parts: Mapping[str, bytes]) -> StoredRows:
    """Return what a manifest says of a problem's rows.

    Parts that are not given are packed to find their digests, and a table only once.
    """
    table = problem.table
    if TABLE not in parts and table not in _table_digests:
        data_part(problem, TABLE)
    return StoredRows(
        table=archive.digest_of(parts[TABLE]) if TABLE in parts else _table_digests[table],
        split=archive.digest_of(parts.get(SPLIT) or data_part(problem, SPLIT)),
        n_training=len(problem.split.training),
        left_out=dict(table.left_out),
        formats=dict(table.formats),
        found=table.found,
        notes=problem.notes,
    )


def file_without_data(checkpoint: Checkpoint, rows: StoredRows | None) -> bytes:
    """Return a run's file without its table and its split."""
    recipe = checkpoint.recipe
    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        algorithm=recipe.algorithm,
        settings=dict(recipe.settings),
        changes=[(generation, dict(settings)) for generation, settings in recipe.changes],
        seed=recipe.seed,
        last_generation=recipe.generations,
        has_start=recipe.start is not None,
        fold=recipe.fold,
        data=described(recipe.data),
        metric=checkpoint.metric,
        generation=checkpoint.generation,
        **asdict(checkpoint.totals),
        rule=checkpoint.champion.network.rule,
        functions=list(CODES),
        gauges=list(checkpoint.population_stats.items[-1].stats.gauges),
        encoder=checkpoint.encoder,
        rows=rows,
    )
    arrays = within("champions", pack_champions(checkpoint.champions))
    arrays |= within("populations", pack_population_stats(checkpoint.population_stats))
    arrays |= within("visits", checkpoint.visits.pack())
    arrays |= within("state", dict(checkpoint.state.arrays))
    if recipe.start:
        arrays |= within("start", pack_networks([recipe.start]))
    members = {MANIFEST: manifest.model_dump_json(indent=1).encode()}
    members |= {f"{name}.npy": archive.array_bytes(array) for name, array in arrays.items()}
    return archive.zipped(members | {CHECKSUM: archive.checksum(members)})


def portable_file(checkpoint: Checkpoint, task: Task, *, with_data: bool = True) -> bytes:
    """Return a run as one file, with its task's rows if it has any."""
    if not task.problem:
        return file_without_data(checkpoint, None)
    parts = {}
    if with_data:
        parts = {name: data_part(task.problem, name) for name in (TABLE, SPLIT)}
    return archive.zipped(parts, onto=file_without_data(checkpoint, describe_rows(task.problem, parts)))
