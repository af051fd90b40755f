"""A rectangle with two scales, for the pictures that are redrawn too often for Plotly."""

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from neuro.views import svg
from neuro.views.palette import BLUE, ORANGE, channels
from neuro.words import shortened


class Axis(NamedTuple):
    """A plot's scale in one direction."""

    title: str
    low: float
    high: float
    names: tuple[str, ...] = ()
    """Names for the whole numbers from 0, in place of a scale."""
    is_date: bool = False
    is_log: bool = False
    marks: tuple[tuple[float, str], ...] = ()
    """Ticks with their labels, in place of round values."""

    def share(self, values: np.ndarray | float) -> np.ndarray:
        """Return how far along the axis each value lies: 0 at its low end, and 1 at its high end."""
        if self.is_log:
            return np.log(np.maximum(values, self.low) / self.low) / math.log(self.high / self.low)
        return (np.asarray(values, np.float64) - self.low) / (self.high - self.low)

    def ticks(self, most: float) -> Sequence[tuple[float, str]]:
        """Return up to about `most` round values, each with its label."""
        if self.marks:
            return self.marks
        if self.names:
            stride = math.ceil(len(self.names) / max(most, 1))
            return [(index, shortened(name, 11)) for index, name in enumerate(self.names)][::stride]
        if self.is_date:
            return _date_ticks(self.low, self.high, most / 1.4)
        values = (_round_log_values if self.is_log else _round_values)(self.low, self.high, most)
        return [(value, f"{value:.7g}") for value in values]


def _round_step(low: float, high: float, most: float) -> float:
    rough = (high - low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)


def _round_values(low: float, high: float, most: float) -> list[float]:
    step = _round_step(low, high, most)
    # An end that is round may have been moved by scaling.
    return [multiple * step for multiple in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _round_log_values(low: float, high: float, most: float) -> list[float]:
    """Powers of ten, and on a short axis also their doubles and halves."""
    factors = (1, 2, 5) if high / low < 30 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = [factor * 10.0**power for power in powers for factor in factors if low <= factor * 10.0**power <= high]
    return values[:: math.ceil(len(values) / (most + 1)) or 1]


def rounded_outward(low: float, high: float) -> tuple[float, float]:
    """Return round numbers a little below and a little above a range."""
    step = _round_step(low, high, 15)
    return step * math.floor(low / step - 0.25), step * math.ceil(high / step + 0.25)


def _date_ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """In the largest unit of which the axis spans a few. `low` and `high` are seconds since 1970."""
    ends = np.array([low, max(high, low + 1)]).astype("datetime64[s]")
    for unit in ("Y", "M", "D", "m", "s"):
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        if last - first > 2:
            break
    dates = np.arange(first + 1, last + 1, math.ceil((last - first) / max(most, 2))).astype(f"datetime64[{unit}]")
    seconds = dates.astype("datetime64[s]").astype(np.int64).tolist()
    return [(second, str(date).rpartition("T")[2]) for second, date in zip(seconds, dates, strict=True)]


def padded_axis(title: str, low: float, high: float) -> Axis:
    """Return an axis that reaches a little beyond these values, even if they are equal."""
    padding = max(0.08 * (high - low), 1e-6 * abs(high)) if high > low else max(abs(high), 1) / 2
    return Axis(title, low - padding, high + padding)


@dataclass(frozen=True)
class Plot:
    """A rectangle of pixels with two axes. Its methods return SVG."""

    left: float
    top: float
    width: float
    height: float
    x: Axis
    y: Axis

    def place(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the pixels of these points. What lies outside stays at the edge."""
        across = self.x.share(x).clip(0, 1)
        up = self.y.share(y).clip(0, 1)
        return self.left + self.width * across, self.top + self.height * (1 - up)

    def line(self, x: np.ndarray, y: np.ndarray, colour: str, width: float = 2.6, **attributes: object) -> str:
        """Return a line through these points."""
        return svg.stroke(svg.line_path(*self.place(x, y)), colour, width, stroke_linejoin="round", **attributes)

    def dots(self, x: np.ndarray, y: np.ndarray, colour: str, size: float, *, is_test: bool, opacity: float = 1) -> str:
        """Return a dot at each point. Test rows have a ring in the text's colour."""
        path = svg.dots_path(*self.place(x, y))
        ring = svg.stroke(path, "currentColor" if is_test else svg.PAPER, size + 2, stroke_opacity=0.85 * opacity)
        return ring + svg.stroke(path, colour, size, stroke_opacity=1 if is_test else opacity)

    def image(self, pixels: np.ndarray, palette: np.ndarray) -> str:
        """Return an image that fills the plot. `pixels` are indices into `palette`, whose rows are RGBA."""
        image = Image.fromarray(pixels.astype(np.uint8))
        image.putpalette(palette.astype(np.uint8).tobytes(), "RGBA")
        buffer = io.BytesIO()
        image.save(buffer, "PNG", compress_level=1)
        address = "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()
        return svg.element("image", href=address, preserveAspectRatio="none", **self._box())

    def frame(self, *, with_x: bool = True, with_y: bool = True) -> str:
        """Return the plot's outline, with the ticks and titles of its axes."""
        parts = [svg.element("rect", fill="none", stroke="currentColor", stroke_opacity=0.25, **self._box())]
        if with_x:
            parts += self._x_labels()
        if with_y:
            parts += self._y_labels()
        return svg.element("g", *parts, font_size=11, opacity=0.8)

    def _x_labels(self) -> list[str]:
        bottom = self.top + self.height
        ticks = [
            svg.text(label, self.left + self.width * float(self.x.share(value)), bottom + 10)
            for value, label in self.x.ticks(self.width / 55)
        ]
        return [*ticks, svg.text(shortened(self.x.title, 50), self.left + self.width / 2, bottom + 25, font_size=12)]

    def _y_labels(self) -> list[str]:
        bottom = self.top + self.height
        ticks = [
            svg.text(label, self.left - 5, bottom - self.height * float(self.y.share(value)), "end")
            for value, label in self.y.ticks(self.height / 42)
        ]
        turned = f"translate({self.left - 42:.1f} {self.top + self.height / 2:.1f}) rotate(-90)"
        return [*ticks, svg.text(shortened(self.y.title, 40), 0, 0, transform=turned, font_size=12)]

    def _box(self) -> dict[str, float]:
        return {"x": self.left, "y": self.top, "width": self.width, "height": self.height}


def _diverging_palette() -> np.ndarray:
    levels = np.linspace(-1, 1, 256)[:, None]
    return np.hstack([np.where(levels > 0, channels(BLUE), channels(ORANGE)), 150 * abs(levels) ** 0.8])


DIVERGING_PALETTE = _diverging_palette()
"""From orange through clear to blue, so that it suits a light or a dark page."""


def diverging_pixels(levels: np.ndarray) -> np.ndarray:
    """Return levels from -1 to 1 as indices into `DIVERGING_PALETTE`."""
    return np.rint((levels.clip(-1, 1) + 1) * 127.5)
