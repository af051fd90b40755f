"""A network with its encoder: from a user's columns to predictions in the user's units or labels."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from neuro.data.encoder import ClassTarget, Encoder, Input
from neuro.data.names import matching_name
from neuro.data.reading.grid import listed
from neuro.data.reading.options import Expectation, Reading
from neuro.data.reading.reader import read_table
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.network.lanes import allocate
from neuro.network.rows import BIAS, Rows, write_column
from neuro.network.vector_math import LANES

_CHUNK_CELLS = 2**19


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    encoder: Encoder
    found: Reading = field(default_factory=Reading)
    """How the training table was read."""

    @cached_property
    def used_inputs(self) -> list[tuple[Input, range]]:
        """The columns that can affect an output, each with its slots."""
        live = self.network.live_slots
        return [(column, slots) for column, slots in self.encoder.slots if live[slots.start : slots.stop].any()]

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """A column for each target."""
        return self.encoder.targets.decode(self.scaled_predictions(frame))

    def scaled_predictions(self, frame: pd.DataFrame, *, probabilities: bool = False) -> np.ndarray:
        """In chunks that stay in cache, and without encoding the columns that the network does not read."""
        network, columns = self.network, [(column, slots, frame[column.name]) for column, slots in self.used_inputs]
        n_tiles = min(max(_CHUNK_CELLS // network.first_node // LANES, 16), 1024, -(-len(frame) // LANES))
        tiles, results = allocate(n_tiles, network.first_node), []
        tiles[:, BIAS] = 1
        for start in range(0, len(frame), n_tiles * LANES):
            n_rows = min(n_tiles * LANES, len(frame) - start)
            for column, slots, values in columns:
                for slot, encoded in zip(slots, column.encode(values.iloc[start : start + n_rows]), strict=True):
                    if network.live_slots[slot]:
                        write_column(tiles, slot, encoded)
            rows = Rows(tiles, allocate(n_tiles, 0), n_rows, are_classes=False)
            results.append(network.probabilities(rows) if probabilities else network.predict(rows))
        return np.concatenate(results)

    def read(self, content: bytes | Path, name: str, reading: Reading) -> Table:
        """A new table, with its columns named and typed as they were in training."""
        kinds = {column.name: column.kind for column in self.encoder.inputs}
        table = read_table(
            content, name, reading, Expectation(kinds, dict(self.encoder.gap_codes), self.found, tuple(kinds))
        )
        return self.conform(table, name)

    def conform(self, table: Table, name: str) -> Table:
        matches = {column.name: matching_name(column.name, table.names) for column in self.encoder.inputs}
        if missing := [repr(wanted) for wanted, match in matches.items() if match is None]:
            more = [f"{len(missing) - 8:,} more"] * (len(missing) > 8)
            raise UserError(f"{name} has no column {listed(missing[:8] + more)}, which the network was trained with.")
        return Table(pd.DataFrame({wanted: table.frame[match] for wanted, match in matches.items()}), notes=table.notes)

    def predictions(self, table: Table) -> pd.DataFrame:
        """The targets, and then each class's probability if the network gives them."""
        targets = self.encoder.targets
        predicted = pd.DataFrame(self.predict(table.frame), columns=self.encoder.target_names)
        if isinstance(targets, ClassTarget) and self.network.rule in ("logistic", "softmax"):
            chances = self.scaled_predictions(table.frame, probabilities=True).round(6)
            predicted[[f"P({targets.name} = {label})" for label in targets.classes]] = chances
        return predicted
