"""The front at full size: a picture of score against connections, and a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.views import svg
from neuro.views.palette import BLUE, GREY
from neuro.views.pictures.arrangement import Size, legend
from neuro.views.population.axes import Axes
from neuro.views.population.dots import ring, star
from neuro.views.text.scores import headline, headlines_text, parts
from neuro.views.text.summary import size_text


def front_picture(run: Run, front: Sequence[Champion], recommended: Champion, shown: Champion, size: Size) -> str:
    """Return the front, with a star on the recommended network and a ring around the shown one."""
    metric = run.task.metric
    networks = [*front, recommended, shown]
    connections = np.array([kept.network.n_connections for kept in networks])
    training = np.array([kept.train_score for kept in networks])
    judged = np.array([kept.judged_score for kept in networks])
    axes = Axes.around(connections, np.append(training, judged), metric)
    plot = axes.plot(size, metric.title.lower())
    x, y = plot.place(connections, axes.heights(training))
    on_front = slice(len(front))
    marks = [svg.stroke(svg.line_path(x[on_front], y[on_front]) if front else "", GREY, 1.5)]
    key = [("training", GREY)]
    if run.task.has_test:
        key.append(("test", BLUE))
        marks.append(plot.dots(connections[on_front], axes.heights(judged)[on_front], BLUE, 5, is_test=False))
    marks.append(svg.stroke(svg.dots_path(x[on_front], y[on_front]), GREY, 7))
    # A point is picked anywhere in its column, because neighbours can be only a few pixels apart.
    borders = np.concatenate([[plot.left], (x[on_front][1:] + x[on_front][:-1]) / 2, [plot.left + plot.width]])
    columns = [
        svg.element(
            "rect",
            x=left,
            y=plot.top,
            width=max(right - left, 0),
            height=plot.height,
            fill=GREY,
            opacity=0,
            data_choice=_choice(kept, recommended),
            data_tip=f"{size_text(kept.network)}\n{headlines_text(run, kept)}",
        )
        for kept, left, right in zip(front, borders, borders[1:], strict=False)
    ]
    star_key = star(size[0] - 104, 11, 0.75) + svg.text("recommended", size[0] - 94, 11, "start", font_size=11.5)
    groups = [plot.frame(), legend(key, size), star_key, "".join(marks), star(x[-2], y[-2]), ring(x[-1], y[-1])]
    label = f"{metric.title} against connections, for the best network of each size"
    return svg.document(*size, *(svg.element("g", part) for part in (*groups, "".join(columns))), label=label)


def front_table(run: Run, front: Sequence[Champion], recommended: Champion, shown: Champion) -> dict[str, Any]:
    """Return the front's `heads` and `rows`, with scores in the user's units."""
    heads = ["connections", "hidden nodes", *(headline(run, recommended, part).name for part in parts(run))]
    rows = [
        {
            "cells": [
                f"{'★ ' if kept.network is recommended.network else ''}{kept.network.n_connections:,}",
                f"{kept.network.n_hidden:,}",
                *(headline(run, kept, part).text for part in parts(run)),
            ],
            "choice": _choice(kept, recommended),
            "is_shown": kept.network is shown.network,
        }
        for kept in front
    ]
    return {"heads": heads, "rows": rows}


def _choice(kept: Champion, recommended: Champion) -> str:
    return "recommended" if kept.network is recommended.network else str(len(kept.network.weights))
