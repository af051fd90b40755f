"""A stretch of a replay as plain data for the browser's player, which needs nothing else to draw it."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Network
from neuro.tasks.worlds.replay import Replay
from neuro.tasks.worlds.world import World
from neuro.views.arena.drawing import Channel, Look, Part, drawing_module, opacity_of
from neuro.views.palette import BLUE, ORANGE

_LEVELS = 2**16 - 1
_FULL_LIGHT = (0.15, 1)
"""A node is fully lit at its own largest value, within this range. The numbers of a balanced pole are small."""


def clip(world: World, replay: Replay, looks: Sequence[Look], network: Network, first: int = 0) -> dict[str, Any]:
    """Return a replay from the moment `first` on. `network` is its first agent's, whose nodes light up.

    Numbers that change are sent as channels, which parts name by their index.
    """
    drawing = drawing_module(world).draw(replay)
    last = int(replay.lengths.max())
    first = min(first, last)
    has_ended = replay.is_over | (replay.lengths == world.max_steps)
    channels = _Channels(first, replay.lengths)
    sensed_lengths = np.where([look.has_sensors for look in looks], replay.lengths, 0)
    # Sensors come last, because they share some channels with bodies, which need them whole.
    parts = {
        index: _part(part, channels, sensed_lengths if part.kind == "sensor" else None)
        for index, part in sorted(enumerate(drawing.parts), key=lambda pair: pair[1].kind == "sensor")
    }
    agents = [
        {
            **look._asdict(),
            "length": int(replay.lengths[agent]),
            "has_ended": bool(has_ended[agent]),
            "opacities": [opacity_of(look, has_ended=False), opacity_of(look, has_ended=True)],
            "returns": channels.add(replay.returns[:, agent]) if look.name else None,
        }
        for agent, look in enumerate(looks)
    ]
    return {
        "first": first,
        "last": last,
        "is_final": bool(has_ended.all()),
        "steps_per_second": world.steps_per_second * drawing.speed,
        "manual_speed": drawing.manual_speed / drawing.speed,
        "bounds": drawing.bounds,
        "backdrop": drawing.backdrop,
        "scenery": [shape._asdict() for shape in drawing.scenery],
        "parts": [parts[index] for index in sorted(parts)],
        "scroll": None if drawing.scroll is None else channels.add(drawing.scroll),
        "trail_width": drawing.trail_width,
        "agents": agents,
        "lights": _lights(replay, network, channels),
        "light_colours": (ORANGE, BLUE),
        "channels": channels.packed,
        "label": f"{world.title}. {world.sentence}",
        "keys": list(world.keys),
        "keys_hint": world.keys_hint,
        "touch_hint": world.touch_hint,
    }


class _Channels:
    """The arrays of a clip, in 16 bits a number. Each is sent once, and an agent's numbers end where it does."""

    def __init__(self, first: int, lengths: np.ndarray) -> None:
        self.packed: list[dict[str, Any]] = []
        self._first = first
        self._lengths = lengths
        self._added: list[np.ndarray] = []

    def add(self, channel: Channel, lengths: np.ndarray | None = None) -> float | dict[str, int]:
        """Return a fixed number as it is, and for an array its index. `lengths` ends agents' numbers sooner."""
        if not isinstance(channel, np.ndarray):
            return channel
        for index, known in enumerate(self._added):
            if known is channel:
                return {"channel": index}
        self._added.append(channel)
        self.packed.append(self._pack(channel, self._lengths if lengths is None else lengths))
        return {"channel": len(self.packed) - 1}

    def _pack(self, channel: np.ndarray, lengths: np.ndarray) -> dict[str, Any]:
        columns = channel.reshape(len(channel), -1).T
        lasts = lengths.tolist() if channel.ndim > 1 else [len(channel) - 1]
        stretches = [column[min(self._first, last) : last + 1] for column, last in zip(columns, lasts, strict=True)]
        values = np.nan_to_num(np.concatenate(stretches)).astype(float)
        low, unit = values.min(), np.ptp(values) / _LEVELS or 1.0
        levels = np.rint((values - low) / unit).astype("<u2")
        return {
            "low": float(low),
            "unit": float(unit),
            "counts": list(map(len, stretches)),
            "levels": base64.b64encode(levels.tobytes()).decode(),
        }


def _part(part: Part, channels: _Channels, lengths: np.ndarray | None) -> dict[str, Any]:
    place = [channels.add(channel, lengths) for channel in (part.x, part.y, part.angle, part.size)]
    return {"kind": part.kind, "shapes": [shape._asdict() for shape in part.shapes], "place": place}


def _lights(replay: Replay, network: Network, channels: _Channels) -> dict[str, Any]:
    """Return the level from -1 to 1 of each input and node that can affect an output, by its id.

    Of outputs that choose an action, the chosen one is 1 and the others are 0.
    """
    largest = abs(replay.slot_values).max(axis=0).clip(*_FULL_LIGHT)
    values = (replay.slot_values / largest).clip(-1, 1)
    outputs = replay.slot_values[:, -network.n_outputs :]
    if network.rule != "value":
        chosen = outputs > THRESHOLD if network.n_outputs == 1 else np.eye(network.n_outputs)[outputs.argmax(axis=1)]
        values[:, -network.n_outputs :] = chosen
    ids = network.slot_ids.tolist()
    return {str(ids[slot]): channels.add(values[:, slot]) for slot in range(1, len(ids)) if network.live_slots[slot]}
