"""A network with its encoder: from a user's columns to predictions in the user's units or labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from neuro.data.cells.format import CellFormat
from neuro.data.encoder import CategoryInput, ClassTarget, Encoder, Input
from neuro.data.frames import read_new_frame
from neuro.data.names import distinct_names, find_columns
from neuro.data.reader import NewRows, read_new_rows
from neuro.data.reading.options import ReadOptions
from neuro.data.unfamiliar import Unfamiliar, count_unfamiliar
from neuro.errors import UserError
from neuro.jit.lanes import allocate
from neuro.jit.vector_math import LANES
from neuro.network.graph import Network
from neuro.network.rows import BIAS, Rows, write_column
from neuro.network.single_row import Observation
from neuro.tasks.agent import Agent

_CHUNK_CELLS = 2**19
_PIECE_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Model:
    """A network with the encoder that it was trained with."""

    network: Network
    encoder: Encoder
    found: ReadOptions = field(default_factory=ReadOptions)
    """How the training table was read."""

    @cached_property
    def formats(self) -> dict[str, CellFormat]:
        """How each input column's cells are read."""
        formats = {}
        for column, format in zip_longest(self.encoder.inputs, self.encoder.formats):
            formats[column.name] = format or CellFormat(column.kind)
            if isinstance(column, CategoryInput) and not formats[column.name].labels:
                formats[column.name] = replace(formats[column.name], labels=(*column.levels, *column.unmarked))
        return formats

    @cached_property
    def used_inputs(self) -> list[tuple[Input, range]]:
        """The columns that can affect an output, each with its slots."""
        live = self.network.live_slots
        return [(column, slots) for column, slots in self.encoder.slots if live[slots.start : slots.stop].any()]

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the predictions in the user's units or labels, with a column for each target."""
        predictions = self.encoder.targets.decode(self.scaled_predictions(frame))
        actions = self.encoder.actions
        if actions and actions.bounds:
            return predictions.clip(*np.transpose(actions.bounds))
        return predictions

    def activate(self, observation: Observation) -> list[float]:
        """Return the network's outputs for one observation, as its fitness function saw them."""
        return self._agent.activate(observation)

    def act(self, observation: Observation) -> Any:
        """Return the environment's action for one observation. For a fitness function, that is the outputs."""
        return self._agent.act(observation)

    def reset(self) -> None:
        """Clear the network's memory, as at the start of an episode."""
        self._agent.reset()

    @cached_property
    def _agent(self) -> Agent:
        if self.encoder.actions is None:
            raise UserError("This network was evolved on a table, so it takes rows and not observations. Use predict.")
        return Agent(self.network, self.encoder)

    def scaled_predictions(self, frame: pd.DataFrame, *, probabilities: bool = False) -> np.ndarray:
        """Return what the network predicts, before it is decoded. It works in chunks that stay in cache."""
        network = self.network
        if network.remembered_ids:
            raise UserError(
                "This agent has memory, so what it does depends on the steps before, and rows have no order. "
                "In Python, call reset() and then act(observation) at each step."
            )
        columns = [(column, slots, frame[column.name]) for column, slots in self.used_inputs]
        n_tiles = min(max(_CHUNK_CELLS // network.first_node // LANES, 16), 1024, -(-len(frame) // LANES))
        tiles = allocate(n_tiles, network.first_node)
        results = []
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

    def read(self, content: bytes | Path, name: str, read_options: ReadOptions) -> NewRows:
        """Return a file's rows, read as the training table was."""
        return read_new_rows(content, name, read_options, self.formats, self.found)

    def read_frame(self, frame: pd.DataFrame) -> NewRows:
        """Return a DataFrame's rows, read as the training table was. Only the columns that are used are read."""
        frame = frame.set_axis(distinct_names(map(str, frame.columns)), axis=1).reset_index(drop=True)
        matches = find_columns(self.formats, list(frame.columns))
        used = {column.name: self.formats[column.name] for column, _ in self.used_inputs}
        return NewRows(
            read_new_frame(frame[[matches[name] for name in used]].set_axis(list(used), axis=1), used), frame
        )

    def unfamiliar(self, frame: pd.DataFrame) -> Unfamiliar:
        """Return counts of the gaps, unseen labels and far values in rows that have been read."""
        return count_unfamiliar(frame, [column for column in self.encoder.inputs if column.name in frame], self.formats)

    @property
    def probability_names(self) -> list[str]:
        """The headings of the classes' probabilities, if the network gives them."""
        targets = self.encoder.targets
        if isinstance(targets, ClassTarget) and self.network.rule in ("logistic", "softmax"):
            return [f"P({targets.name} = {label})" for label in targets.classes]
        return []

    def predictions(
        self, rows: NewRows, *, with_given: bool = False, with_probabilities: bool = True
    ) -> Iterator[pd.DataFrame]:
        """Yield the targets, then any probabilities, then the given columns, for some thousand rows at a time."""
        chances = self.probability_names if with_probabilities else []
        given = rows.given if with_given else rows.given.iloc[:, :0]
        taken = {*self.encoder.target_names, *chances}
        names = [*self.encoder.target_names, *chances]
        names = distinct_names([*names, *(f"{name} (given)" if name in taken else name for name in given.columns)])
        n_rows = max(_PIECE_CELLS // len(names), 1)
        for start in range(0, len(rows.inputs), n_rows):
            inputs = rows.inputs.iloc[start : start + n_rows]
            parts = [pd.DataFrame(self.predict(inputs))]
            if chances:
                parts.append(pd.DataFrame(self.scaled_predictions(inputs, probabilities=True).round(6)))
            parts.append(given.iloc[start : start + n_rows].reset_index(drop=True))
            yield pd.concat(parts, axis=1).set_axis(names, axis=1)
