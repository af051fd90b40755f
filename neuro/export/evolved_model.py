"""The model that the Python API hands out: one network, to predict with, edit and export."""

import os
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from neuro.errors import UserError
from neuro.export import FORMATS, export
from neuro.export.frames import class_labels, prediction_frame, probability_frame, read_rows
from neuro.network.graph import Network
from neuro.network.pruning import prune
from neuro.runs.front import largest_within
from neuro.runs.model import Model
from neuro.runs.run import Run
from neuro.tasks.arguments import check_whole, read_options_from
from neuro.views.text import named_edits
from neuro.views.text.scores import scores
from neuro.views.text.summary import size_text
from neuro.writing import Output

FilePath = str | os.PathLike[str]


def write_if_asked(content: bytes, path: FilePath | None) -> bytes:
    """Return an export, after writing it to the path if there is one."""
    if path is not None:
        Output(Path(path)).write(content)
    return content


class EvolvedModel:
    """One network, with the scaling and the categories that go with it. Pruning and edits return a new model."""

    def __init__(self, core: Model, resume: Callable[[], Run] | None = None) -> None:
        self.core = core
        """The model as the lower layers know it."""
        self._resume = resume

    @property
    def network(self) -> Network:
        """The graph itself."""
        return self.core.network

    @property
    def n_connections(self) -> int:
        """The weights that can affect an output, biases included."""
        return self.network.n_connections

    @property
    def n_hidden(self) -> int:
        """The hidden nodes that can affect an output."""
        return self.network.n_hidden

    @property
    def classes(self) -> list[Any]:
        """The classes in order. It is empty if the model predicts numbers."""
        return class_labels(self.core.encoder)

    @property
    def nodes(self) -> pd.DataFrame:
        """A row for each node, with the name by which edits take it."""
        from neuro.views.text.genome import node_genes

        return node_genes(self.network, self.core.encoder)

    @property
    def weights(self) -> pd.DataFrame:
        """A row for each connection."""
        return named_edits.weight_table(self.core)

    def predict(self, data: Any, **read_options: Any) -> pd.DataFrame:
        """Return a column for each target, for a DataFrame, whose index is kept, or for a file."""
        return prediction_frame(self.core, *self._read(data, read_options))

    def predict_proba(self, data: Any, **read_options: Any) -> pd.DataFrame:
        """Return a column with the probability of each class. Only the memetic algorithm fits these."""
        return probability_frame(self.core, *self._read(data, read_options))

    def activate(self, observation: Any) -> list[float]:
        """Return the outputs for one observation, as a fitness function gets them."""
        return self.core.activate(observation)

    def act(self, observation: Any) -> Any:
        """Return an environment's action for one observation."""
        return self.core.act(observation)

    def reset(self) -> None:
        """Clear the network's memory, if it has any, before an episode."""
        self.core.reset()

    def formula(self) -> dict[str, Any]:
        """Return a SymPy expression for each target. For classes it gives a position in `classes`.

        A number's symbol is its column's name, a date's is its seconds since 1970, and a level's, such as
        `sex = male`, is 1 or 0. `formula_inputs` gives their values. With memory, a symbol such as `h1(t-1)` is 0 at
        the first step, and the further entry `h1(t)` gives its value for the next.
        """
        from neuro.export.symbolic import formulas

        return formulas(self.core)

    def formula_inputs(self, data: Any, **read_options: Any) -> pd.DataFrame:
        """Return a column for each of the formula's symbols, with the gaps filled as `predict` fills them."""
        from neuro.export.symbolic import symbol_values

        inputs, index = self._read(data, read_options)
        return symbol_values(self.core, inputs).set_axis(index)

    def scores(self) -> dict[str, Any]:
        """Return the training and test scores, and for a table also RMSE and R², or accuracy and the confusions."""
        run = self._resumed_run()
        measured, metric = run.measure(self.network, run.generation), run.task.metric
        found = {metric.train_key: measured.train_score, metric.test_key: measured.test_score}
        return found | scores(run, self.network) if run.task.problem else found

    def importance(self) -> pd.Series:
        """Return how far the training error rises when each input is shuffled, largest first."""
        from neuro.views.charts.influence import importances

        rises = importances(self.core, self._resumed_run().problem)
        unused = {column.name: 0.0 for column in self.core.encoder.inputs if column.name not in rises}
        return pd.Series(rises | unused, name="importance").sort_values(ascending=False, kind="stable")

    def prune(self, connections: int | None = None) -> "EvolvedModel":
        """Return the model without the parts that cannot affect it or, at a price, with at most so many connections.

        The second kind removes what costs least, and fits the other weights again on the training rows.
        """
        if connections is None:
            return self._with(prune(self.network).network)
        from neuro.network.lossy_pruning import lossy_pruning_path

        connections = check_whole("connections", connections)
        for network in lossy_pruning_path(self.network, self._resumed_run().table_task.training_rows):
            if network.n_connections <= connections:
                break
        return self._with(largest_within([network], connections))

    def with_weight(self, source: str | int, target: str | int, weight: float) -> "EvolvedModel":
        """Return the model with this weight from one node, or from `bias`, to another."""
        return self._with(named_edits.with_weight(self.core, source, target, weight))

    def with_activation(self, node: str | int, activation: str) -> "EvolvedModel":
        """Return the model with another activation function in one node."""
        return self._with(named_edits.with_activation(self.core, node, activation))

    def knock_out(self, node: str | int) -> "EvolvedModel":
        """Return the model in which one node puts out 0."""
        return self.with_activation(node, "zero")

    def plot(self, chart: str = "importance", column: str | None = None) -> Any:
        """Return a Plotly figure: importance, the response to an input column, or a target column's residuals."""
        from neuro.views.charts.notebook import model_chart

        return model_chart(chart, self.core, self._resumed_run().problem, column)

    def export(self, format: str, path: FilePath | None = None) -> bytes:
        """Return the model in one of the formats of `neuro export`, and write it to any path."""
        if format.lower() == "html":
            raise UserError('A replay shows a whole run, and a model is one network. Use the run\'s export("html").')
        if format.lower() not in FORMATS:
            raise UserError(f"There is no format {format!r}. The formats are: {', '.join(FORMATS)}.")
        return write_if_asked(export(self.core, format.lower()), path)

    def to_svg(self) -> str:
        """Return the diagram."""
        return self.export("svg").decode()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled model leaves its run behind, and with it the training rows."""
        return EvolvedModel, (replace(self.core),)

    def __repr__(self) -> str:
        return f"<Model of {', '.join(self.core.encoder.target_names)}: {size_text(self.network)}>"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _with(self, network: Network) -> "EvolvedModel":
        return EvolvedModel(replace(self.core, network=network), self._resume)

    def _resumed_run(self) -> Run:
        if self._resume is None:
            raise UserError("This needs the model's run, which a pickled model leaves behind.")
        return self._resume()

    def _read(self, data: Any, read_options: dict[str, Any]) -> tuple[pd.DataFrame, pd.Index]:
        rows, index = read_rows(self.core, data, read_options_from(read_options))
        if sentences := [*rows.notes, *self.core.unfamiliar(rows.inputs).sentences]:
            warnings.warn(" ".join(sentences), stacklevel=3)
        return rows.inputs, index
