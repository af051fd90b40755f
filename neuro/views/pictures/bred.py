"""A bred picture at any size, and the pictures of its neurons."""

import base64
import io
import threading

import numpy as np
from PIL import Image

from neuro.network.graph import Network
from neuro.tasks.pictures import PICTURES, colours, square_rows, strip_rows
from neuro.views import svg
from neuro.views.diagram.drawing import diagram
from neuro.views.diagram.marks import Marks
from neuro.views.pictures.plot import DIVERGING_PALETTE, Axis, Plot, diverging_pixels
from neuro.views.text.naming import node_names

GRID_SIDE = 256
DOWNLOAD_SIDE = 2048
_NEURON_SIDE = 64
_STRIP_PIXELS = 2**16
_drawing_download = threading.Lock()


def picture(network: Network, side: int) -> Image.Image:
    """Return the picture that a network draws. A large one is evaluated in strips, which bounds the memory."""
    image = Image.new("RGB", (side, side))
    height = _STRIP_PIXELS // side
    for top in range(0, side, height):
        rows = square_rows(side) if height >= side else strip_rows(side, top, height)
        image.paste(Image.fromarray(colours(network, rows).reshape(-1, side, 3)), (0, top))
    return image


def picture_address(network: Network, side: int = GRID_SIDE) -> str:
    """Return a picture as a `data:` address. It is a JPEG, which is written several times faster than a PNG."""
    buffer = io.BytesIO()
    picture(network, side).save(buffer, "JPEG", quality=92, subsampling=0)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def picture_download(network: Network) -> bytes:
    """Return a large picture as a PNG file. Only one is drawn at a time, however many visitors ask."""
    buffer = io.BytesIO()
    with _drawing_download:
        picture(network, DOWNLOAD_SIDE).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def neuron_picture(network: Network, node: int, label: str) -> str:
    """Return an SVG of the output of the node with this id."""
    values = network.node_outputs(square_rows(GRID_SIDE))[:, network.node_ids.tolist().index(node)]
    return svg.document(2, 2, svg.element("g", _image(values, GRID_SIDE), transform="translate(1 1)"), label=label)


def network_with_pictures(network: Network, picked: int | None, size: tuple[int, int]) -> str:
    """Return a network's diagram, in which each node shows its own output."""
    outputs = network.node_outputs(square_rows(_NEURON_SIDE)).T
    images = {
        node: _image(values, _NEURON_SIDE) for node, values in zip(network.node_ids.tolist(), outputs, strict=True)
    }
    return diagram(
        network, PICTURES.encoder, size, marks=Marks(names=node_names(network), picked=str(picked), pictures=images)
    )


def _image(values: np.ndarray, side: int) -> str:
    """In the square from -1 to 1."""
    levels = values / (np.quantile(abs(values), 0.99) or 1)
    plot = Plot(-1, -1, 2, 2, Axis("", 0, 1), Axis("", 0, 1))
    return plot.image(diverging_pixels(levels.reshape(side, side)), DIVERGING_PALETTE * (1, 1, 1, 1.7))
