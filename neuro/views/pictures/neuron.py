"""One neuron up close: its function over what it really receives, and a small picture of its output."""

import numpy as np

from neuro.network.activations import ACTIVATIONS, LIMIT
from neuro.network.graph import Network
from neuro.network.rows import Rows, untile
from neuro.views import svg
from neuro.views.palette import GREY
from neuro.views.pictures.plot import DIVERGING_PALETTE, Axis, Plot, diverging_pixels, padded_axis
from neuro.views.pictures.scene import GRID_SIDE, Scene

_BINS = 40


def slot_values(network: Network, rows: Rows) -> np.ndarray:
    """Return the values of the bias, the inputs and the nodes, with a row for each row."""
    return np.hstack([untile(rows.inputs, rows.n_rows), network.node_outputs(rows)])


def received_sums(network: Network, index: int, rows: Rows) -> np.ndarray:
    """Return the weighted sum that the node at this index receives on each row."""
    links = slice(*network.first_link[index : index + 2])
    return (slot_values(network, rows)[:, network.sources[links]] @ network.weights[links]).clip(-LIMIT, LIMIT)


def function_picture(network: Network, index: int, rows: Rows, size: tuple[float, float]) -> str:
    """Return an SVG of a node's function. The curve is bold where sums arrive, above bars that show how many."""
    activation = ACTIVATIONS[network.functions[index]]
    sums = received_sums(network, index, rows).astype(np.float64)
    low, high = np.quantile(sums, [0.005, 0.995]).tolist()
    margin = max(0.15 * (high - low), 0.25 * activation.reach)
    x = np.linspace(low - margin, high + margin, 240)
    y = activation.formula(np, x)
    shown_quantiles = [0.04, 0.96] if activation.family == "poles" else [0, 1]
    y_axis = padded_axis("output", *np.quantile(y, shown_quantiles).tolist())
    plot = Plot(52, 8, size[0] - 64, size[1] - 44, Axis("the sum that it receives", x[0], x[-1]), y_axis)
    reached = np.linspace(low, high, 200)
    return svg.document(
        *size,
        _histogram(plot, sums),
        plot.frame(),
        plot.line(x, y, activation.colour, 1.2, stroke_dasharray="3 3"),
        plot.line(reached, activation.formula(np, reached), activation.colour, 3.5),
        label=f"{activation.label} over the sums that it receives, from {low:.3g} to {high:.3g}",
    )


def _histogram(plot: Plot, sums: np.ndarray) -> str:
    counts, edges = np.histogram(sums, _BINS, (plot.x.low, plot.x.high))
    lefts, _ = plot.place(edges[:-1], edges[:-1])
    heights = 0.45 * plot.height * counts / max(counts.max(), 1)
    bars = "".join(
        f"M{left + plot.width / _BINS / 2:.1f} {plot.top + plot.height:.1f}v{-height:.1f}"
        for left, height in zip(lefts, heights, strict=True)
    )
    return svg.element("path", d=bars, stroke=GREY, stroke_width=0.85 * plot.width / _BINS, stroke_opacity=0.4)


def small_pictures(network: Network, scene: Scene) -> dict[int, str]:
    """Return, by id, each node's output over the one or two inputs, drawn in the square from -1 to 1."""
    pictures = {}
    plot = Plot(-1, -1, 2, 2, Axis("", 0, 1), Axis("", 0, 1))
    for node, values in zip(network.node_ids.tolist(), network.node_outputs(scene.grid).T, strict=True):
        low, high = np.quantile(values[::5], [0.01, 0.99])
        if len(scene.axes) == 2:
            levels = values / (max(-low, high) or 1)
            pixels = diverging_pixels(levels.reshape(GRID_SIDE, GRID_SIDE)[1::3, 1::3])
            pictures[node] = plot.image(pixels, DIVERGING_PALETTE * (1, 1, 1, 1.5))
        else:
            levels = (2 * (values - (low + high) / 2) / (high - low or 1)).clip(-1, 1)
            path = svg.line_path(np.linspace(-85, 85, len(levels[::4])), -70 * levels[::4])
            pictures[node] = svg.stroke(path, "currentColor", 9, transform="scale(0.01)", stroke_linejoin="round")
    return pictures
