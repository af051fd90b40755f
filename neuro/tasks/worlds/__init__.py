"""Simulated worlds, by name. Reading this loads no compiled code."""

WORLDS = {
    "car": "car:Car",
    "bird": "bird:Bird",
    "maze": "maze:Maze",
    "cartpole": "cartpole:CartPole",
    "mountain-car": "mountain_car:MountainCar",
    "double-pole": "double_pole:DoublePole",
    "double-pole-blind": "double_pole:BlindDoublePole",
}
"""Each world's module and class."""


def is_world_name(name: str) -> bool:
    """Return whether a name stands for a world. After a colon it may hold a drawing, as in `car:10,10,90,10,50,50`."""
    return name.partition(":")[0].lower() in WORLDS
