"""Bringing what an earlier release stored up to today's format. Later fields have defaults."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from neuro.data.table import kind_of
from neuro.errors import UserError
from neuro.network.packing import Arrays, pack, pack_graphs, within
from neuro.storage.tables import unpack_frame
from neuro.tasks.metric import table_metric

_RENAMED_IN_VERSION_2 = {"censuses/": "populations/", "_errors.npy": "_scores.npy", "/thinning.npy": "/sampling.npy"}


def upgraded_manifest(text: bytes, version: int) -> bytes:
    """Return a run file's `run.json` in today's format."""
    if version != 1:
        return text
    try:
        manifest = json.loads(text)
        encoder, rows = manifest["encoder"], manifest["rows"]
        kinds = {column["name"]: _kind(column) for column in encoder["inputs"]}
        rows["formats"] = _formats(kinds, rows.pop("units"), dict(encoder.pop("gap_codes")), rows["found"])
        encoder["formats"] = [rows["formats"][name] for name in kinds]
        manifest["data"]["as_is"] = True
        manifest["metric"] = asdict(table_metric(classifies=manifest["rule"] != "value"))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UserError("It is damaged: run.json cannot be right.") from None
    return json.dumps(manifest | {"version": 2}).encode()


def upgraded_member_name(name: str, version: int) -> str:
    """Return today's name for a member of a run file."""
    if version == 1:
        for old, new in _RENAMED_IN_VERSION_2.items():
            name = name.replace(old, new)
    return name


def upgraded_arrays(arrays: Arrays, version: int) -> Arrays:
    """Return a run file's arrays in today's format. Version 1 kept no quartiles, species' ids or ancestors."""
    if version != 1:
        return arrays
    none = np.zeros(len(arrays.get("populations/generations", ())), int)
    stats = pack(n_species_ids=none, species_ids=none[:0], n_quartiles=none, quartiles=np.empty(0))
    arrays = arrays | within("populations", stats)
    if all(f"state/{name}" in arrays for name in ("species_best_losses", "losses", "generation")):
        arrays |= within("state", _neat_history(arrays))
    return arrays


def _neat_history(arrays: Arrays) -> Arrays:
    """The history starts with the stored generation. For classes, a loss is less than one row above the error."""
    losses, now = arrays["state/losses"], arrays["state/generation"][:1]
    n_species = len(arrays["state/species_best_losses"])
    each, each_species, nothing = np.ones(len(losses), int), np.ones(n_species, int), np.empty(0, int)
    members = pack(born=now.repeat(len(losses)), has_changed=each, ancestor=-each, behaviour=np.zeros(2 * len(losses)))
    members |= pack(**dict.fromkeys(("score", "parent_score", "parent_loss", "selection_loss"), losses))
    living = pack(
        parent=0 * each_species, born=now.repeat(n_species), largest_size=each_species, total_size=each_species
    )
    dead = pack(**dict.fromkeys((*living, "id", "died", "cause"), nothing))
    ancestors = pack_graphs([]) | pack(**dict.fromkeys(("parent", "born", "species_id", "sheltered_rank"), nothing))
    ancestors |= pack(**dict.fromkeys(("loss", "score", "parent_score"), np.empty(0)))
    history = (
        within("members", members) | within("living", living) | within("dead", dead) | within("ancestors", ancestors)
    )
    ids = pack(species_ids=1 + np.arange(n_species), last_species=n_species, archive=np.empty(0))
    return within("history", history) | ids


def upgraded_plan(text: str, packed_table: bytes) -> str:
    """Return a stored experiment's plan in today's format. Version 1 left its columns' kinds to its table."""
    plan = json.loads(text)
    if "formats" in plan:
        return text
    columns = unpack_frame(packed_table).frame.items() if packed_table else ()
    kinds = {name: kind_of(column) for name, column in columns}
    plan["formats"] = _formats(kinds, plan.pop("units"), plan.pop("gap_codes"), plan["found"])
    plan["data"]["as_is"] = True
    return json.dumps(plan)


def _kind(column: Mapping[str, Any]) -> str:
    if "levels" in column:
        return "category"
    return "date" if column["is_date"] else "number"


def _formats(
    kinds: Mapping[str, str], units: Mapping[str, str], gap_codes: Mapping[str, Any], found: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """Version 1 kept one decimal mark and one date order for the whole table."""
    return {
        name: {
            "kind": kinds.get(name, "number"),
            "decimal": found["decimal"],
            "unit": units.get(name, ""),
            "order": found["dates"],
            "gap_codes": gap_codes.get(name, []),
        }
        for name in (*kinds, *units)
    }
