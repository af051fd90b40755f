"""One moment of a replay as SVG, and a world's thumbnail."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from neuro.tasks.worlds.replay import Replay
from neuro.tasks.worlds.task import WorldTask, world_task
from neuro.tasks.worlds.world import Starts, World
from neuro.views import svg
from neuro.views.arena.drawing import (
    OWN,
    Bounds,
    Channel,
    Drawing,
    Look,
    Part,
    Shape,
    box,
    drawing_module,
    opacity_of,
    polyline,
)
from neuro.views.palette import CHAMPION

_WIDTH, _THUMBNAIL_SIDE = 640, 44


def still(drawing: Drawing, looks: Sequence[Look], lengths: np.ndarray, moment: int, label: str) -> str:
    """Return a moment of a replay, with the trails that led to it. `lengths` has the steps that each agent took."""
    return _document(drawing, drawing.bounds, _WIDTH, _moving_parts(drawing, looks, lengths, moment), label)


@cache
def world_thumbnail(name: str) -> str:
    """Return a small picture of one agent at a start. It needs no compiled code."""
    world = world_task(name).world
    bounds, pose, body_size = drawing_module(world).THUMBNAIL
    drawing = _at_first_start(world, world.starts(np.random.default_rng(4), 1), pose)
    parts = [
        part._replace(size=body_size) if part.kind == "body" else part
        for part in drawing.parts
        if part.kind != "sensor"
    ]
    moving = _moving_parts(drawing._replace(parts=parts), [Look(CHAMPION)], np.ones(1, int), 0)
    return _document(drawing, bounds, _THUMBNAIL_SIDE, moving, world.title)


@lru_cache(maxsize=8)
def floor_picture(task: WorldTask) -> str:
    """Return the scenery of the first training start, on which behaviours are measured."""
    drawing = _at_first_start(task.world, task.training_starts, {})
    return _document(drawing, drawing.bounds, _WIDTH, "", task.world.title)


def _at_first_start(world: World, starts: Starts, pose: Mapping[str, float]) -> Drawing:
    state = starts.state_type(*(np.ravel(values)[:1, None] for values in starts.state._replace(**pose)))
    nothing, lengths = np.zeros((0, 1, 1)), np.ones(1, int)
    scenery = starts.scenery[0] if starts.scenery else None
    drawing: Drawing = drawing_module(world).draw(
        Replay(state, nothing, nothing, nothing, lengths, nothing, nothing, scenery)
    )
    return drawing


def _document(drawing: Drawing, bounds: Bounds, width: float, moving: str, label: str) -> str:
    scale = width / bounds.width
    height = round(scale * bounds.height)
    backdrop = Shape(box(*bounds), drawing.backdrop)
    transform = f"scale({scale:g} {-scale:g}) translate({-bounds.left:g} {-bounds.bottom - bounds.height:g})"
    world = svg.element("g", *map(_shape, (backdrop, *drawing.scenery)), moving, transform=transform)
    frame = svg.element("clipPath", svg.element("rect", width=width, height=height, rx=6), id="frame")
    return svg.document(width, height, frame, svg.element("g", world, clip_path="url(#frame)"), label=label)


def _moving_parts(drawing: Drawing, looks: Sequence[Look], lengths: np.ndarray, moment: int) -> str:
    drawn = [_part(part, moment, 0, "", 1) for part in drawing.parts if part.kind == "prop"]
    body = next(part for part in drawing.parts if part.kind == "body")
    for agent, look in sorted(enumerate(looks), key=lambda pair: not pair[1].is_ghost):
        own_moment = min(moment, lengths[agent])
        opacities = opacity_of(look, has_ended=moment >= lengths[agent])
        if drawing.trail_width and own_moment:
            points = np.column_stack([np.asarray(axis)[: own_moment + 1, agent] for axis in (body.x, body.y)])
            trail = Shape(polyline(points), None, look.colour, drawing.trail_width)
            drawn.append(svg.element("g", _shape(trail), opacity=opacities["body"]))
        for part in drawing.parts:
            if opacity := opacities.get(part.kind):
                drawn.append(_part(part, own_moment, agent, look.colour, opacity))
    scroll = 0 if drawing.scroll is None else _value(drawing.scroll, moment, 0)
    return svg.element("g", *drawn, transform=f"translate({-scroll:g} 0)")


def _part(part: Part, moment: int, agent: int, colour: str, opacity: float) -> str:
    x, y, angle, size = (_value(channel, moment, agent) for channel in (part.x, part.y, part.angle, part.size))
    if size <= 0:
        return ""
    shapes = (_shape(shape._replace(width=shape.width / size), colour) for shape in part.shapes)
    transform = f"translate({x:g} {y:g}) rotate({math.degrees(angle):.1f}) scale({size:g})"
    return svg.element("g", *shapes, transform=transform, opacity=opacity)


def _value(channel: Channel, moment: int, agent: int) -> float:
    values = np.asarray(channel)
    return float(values[(moment, agent)[: values.ndim]])


def _shape(shape: Shape, own_colour: str = "") -> str:
    attributes: dict[str, str | float] = {"fill": "none"}
    for name, given in (("fill", shape.fill), ("stroke", shape.stroke)):
        if colour := own_colour if given == OWN else given:
            # Slide programs do not read the opacity in a colour's last two digits.
            attributes |= {name: colour[:7], f"{name}_opacity": int(colour[7:] or "FF", 16) / 255}
    if shape.stroke:
        attributes |= {"stroke_width": f"{shape.width:.3g}", "stroke_linejoin": "round", "stroke_linecap": "round"}
    if shape.dashes:
        attributes |= {"stroke_dasharray": " ".join(map(str, shape.dashes)), "stroke_linecap": "butt"}
    return svg.element("path", d=shape.path, **attributes)
