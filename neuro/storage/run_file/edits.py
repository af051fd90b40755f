"""`edits.json`: the networks of a run that were edited on the Inspect page, each with its edits in order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from neuro.errors import UserError
from neuro.network.activations import CODES
from neuro.network.graph import Network
from neuro.network.packing import Unpacker, pack_networks, require
from neuro.storage.archive import EDITS
from neuro.storage.manifest import Count, function_codes

MAX_EDITED_NETWORKS = 100
MAX_EDITS = 200
"""For each network."""
MAX_EDITS_BYTES = 16 * 2**20


class Edit(NamedTuple):
    """A change to a network, in words, and the network that it gave."""

    description: str
    network: Network


class EditedNetwork(NamedTuple):
    """One of a run's networks, and the edits that were made to it."""

    origin: str
    """Where in the run it comes from, in words."""
    base: Network
    edits: tuple[Edit, ...]


class _Words(BaseModel):
    model_config = ConfigDict(extra="forbid")

    origin: str
    edits: list[str] = Field(min_length=1, max_length=MAX_EDITS)


class _Document(BaseModel):
    model_config = ConfigDict(extra="forbid")

    functions: list[str]
    networks: list[_Words] = Field(max_length=MAX_EDITED_NETWORKS)
    graphs: dict[str, list[Count]]
    weights: list[float]


def pack_edits(edited: Sequence[EditedNetwork]) -> bytes:
    """Return the content of `edits.json`. It is empty if there are no edits."""
    if not edited:
        return b""
    networks = []
    words = []
    for origin, base, edits in edited:
        networks += [base, *(edit.network for edit in edits)]
        words.append(_Words(origin=origin, edits=[edit.description for edit in edits]))
    graphs = {name: array.tolist() for name, array in pack_networks(networks).items()}
    weights = graphs.pop("weights")
    return _Document(functions=list(CODES), networks=words, graphs=graphs, weights=weights).model_dump_json().encode()


def unpack_edits(content: bytes, champion: Network, allows_memory: bool = True) -> list[EditedNetwork]:
    """Return the checked edits in an `edits.json`. Their networks have the inputs and outputs of the run's champion."""
    if not content:
        return []
    if len(content) > MAX_EDITS_BYTES:
        raise UserError(f"A run's edits may take at most {MAX_EDITS_BYTES // 2**20} MB.")
    try:
        document = _Document.model_validate_json(content)
    except ValidationError:
        raise UserError(f"It is damaged: {EDITS} cannot be right.") from None
    arrays = {f"edits/{name}": np.array(values, np.int64) for name, values in document.graphs.items()}
    arrays["edits/weights"] = np.array(document.weights, np.float64)
    saved = Unpacker(
        arrays,
        function_codes(document.functions),
        champion.n_inputs,
        champion.n_outputs,
        champion.rule,
        allows_memory=allows_memory,
    )
    networks = iter(saved.within("edits").networks(sum(1 + len(words.edits) for words in document.networks)))
    edited = []
    for words in document.networks:
        base = next(networks)
        edits = tuple(Edit(text, replace(next(networks), former_hidden_ids=base.numbered_ids)) for text in words.edits)
        edited.append(EditedNetwork(words.origin, base, edits))
    require(len({network.base.digest for network in edited}) == len(edited), EDITS)
    return edited
