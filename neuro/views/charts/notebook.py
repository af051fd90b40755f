"""The app's charts as Plotly figure objects, which a notebook shows."""

from collections.abc import Callable, Sequence

import plotly.graph_objects as go

from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.history import Champion
from neuro.runs.model import Model
from neuro.runs.snapshot import Snapshot
from neuro.views.charts import influence
from neuro.views.charts.figures import Figure
from neuro.views.charts.front import front_chart
from neuro.views.charts.live import Charts
from neuro.views.charts.slide import titled_figure
from neuro.views.palette import LIGHT
from neuro.views.pictures.scene import Scene

_MOST_RESPONSES = 8


def run_chart(name: str, checkpoint: Checkpoint, front: Callable[[], Sequence[Champion]]) -> go.Figure:
    """Return one of a run's charts."""
    charts, champion = Charts(Snapshot.of_checkpoint(checkpoint), LIGHT), checkpoint.champion
    makers = {
        "score": lambda: charts.score(None),
        "size": charts.size,
        "front": lambda: front_chart(front(), None, champion, checkpoint.metric, LIGHT),
        "activations": lambda: charts.histogram(champion.network),
    }
    stats = checkpoint.population_stats.items[-1].stats
    if stats.species_sizes or stats.gauges:
        makers["search"] = charts.search
    return _made(name, makers)


def model_chart(name: str, model: Model, problem: Problem, column: str | None) -> go.Figure:
    """Return one of a network's charts. The column is the input of a response, or the target of residuals."""

    def response() -> Figure:
        chosen = _chosen(column, [column.name for column in model.encoder.inputs])
        outputs = list(range(min(model.network.n_outputs, _MOST_RESPONSES)))
        chart = influence.response_chart(model, influence.response(model, problem, chosen), chosen, outputs, LIGHT)
        chart["layout"]["showlegend"] = len(outputs) > 1
        return chart

    def residuals() -> Figure:
        if problem.classifies:
            raise UserError("Classes have no residuals. scores() has their confusion matrix.")
        targets = model.encoder.target_names
        return influence.residual_chart(model.network, Scene(problem), targets.index(_chosen(column, targets)), LIGHT)

    def importance() -> Figure:
        return influence.importance_chart(influence.importances(model, problem), problem.classifies, LIGHT)

    return _made(name, {"importance": importance, "response": response, "residuals": residuals})


def _chosen(column: str | None, names: list[str]) -> str:
    if column is not None and column not in names:
        raise UserError(f"The column must be one of {', '.join(map(repr, names))}, not {column!r}.")
    return column or names[0]


def _made(name: str, makers: dict[str, Callable[[], Figure]]) -> go.Figure:
    if name not in makers:
        raise UserError(f"There is no chart {name!r}. The charts are: {', '.join(makers)}.")
    # A notebook may be dark, and these charts have dark text.
    return go.Figure(titled_figure(makers[name]())).update_layout(template="none", height=340, paper_bgcolor="white")
