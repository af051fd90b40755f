"""The Population tab: every member as a dot, beside the best of each species or the member that is pointed at."""

from typing import Any

from neuro.network.graph import Network
from neuro.runs.visits import Visits
from neuro.server.generations import Generation
from neuro.server.viewing import Frame
from neuro.views import svg
from neuro.views.diagram.drawing import diagram
from neuro.views.population.breeding import breeding
from neuro.views.population.dots import DotPlot, dots, ring
from neuro.views.population.gallery import MOST_TILES, Tile, best_of_species, gallery, pictured
from neuro.views.text.summary import size_text

PANELS = {"population": 1.45, "members": 1.0}


def offer(frame: Frame) -> None:
    """Offer the dots, the last step's animation, and the gallery or one network."""
    view = frame.view
    generations = frame.cache.generations(frame.live)
    held, rank = generations.find(view.choice) or (generations.latest(frame.live), None)
    if not held:
        _offer_nothing_yet(frame)
        return
    population = held.population
    has_species = frame.snapshot.recipe.algorithm_info.has_species
    dot_plot = DotPlot(frame.live.run.task, held.axes, view.panel_size(0), has_species, _visits(frame, held))
    subject = (population.generation, dot_plot.size, view.by_place, view.at, frame.viewed.is_watched)
    frame.offer("population", (*subject, rank), lambda: _dots(frame, held, dot_plot, rank))
    is_playing = frame.snapshot.status == "playing"
    if (parents := population.previous) and not is_playing and view.at is None:
        frame.offer("breeding", subject, lambda: breeding(dot_plot, parents, population)._asdict())
    size = view.panel_size(1)
    if rank is not None:
        depends_on = (view.choice, size)
        frame.offer("members", depends_on, lambda: _network(frame, "This network", *held.pick(rank)))
    elif _is_past(frame, held):
        title = f"The champion of generation {frame.generation:,}"
        frame.offer("members", (frame.shown, size), lambda: _network(frame, title, frame.network, ""))
    else:
        shown = generations.for_gallery(held, is_playing=is_playing)
        frame.offer("members", (shown.population.generation, size), lambda: _gallery(frame, shown))


def _is_past(frame: Frame, held: Generation) -> bool:
    return frame.view.at is not None and frame.generation < held.population.generation


def _visits(frame: Frame, held: Generation) -> Visits | None:
    if not (frame.view.by_place and frame.live.run.task.behaviour_axes):
        return None
    visits = held.snapshot.visits
    if not _is_past(frame, held):
        return visits
    so_far = visits.generations <= frame.generation
    return Visits(visits.places[so_far], visits.generations[so_far])


def _offer_nothing_yet(frame: Frame) -> None:
    words = "Press Play to see the population."
    for index, name in enumerate(PANELS):
        width, height = frame.view.panel_size(index)
        note = svg.element("g", svg.text(words, width / 2, height / 2, opacity=0.7), data_key="note")
        part = {"title": name, "picture": svg.document(width, height, note, label=words), "caption": ""}
        frame.offer(name, (width, height), part.copy)


def _dots(frame: Frame, held: Generation, dot_plot: DotPlot, rank: int | None) -> dict[str, Any]:
    population = held.population
    x, y = places = dot_plot.places(population)
    is_past = _is_past(frame, held)
    title = f"Population of generation {population.generation:,}"
    marks = [
        dots(population, places, opacity=0.25 if is_past else None),
        dot_plot.champion_mark(population, places, frame.champion if is_past else held.snapshot.champions[-1]),
        "" if rank is None else ring(x[held.order[rank]], y[held.order[rank]]),
    ]
    inspect = "" if frame.viewed.is_watched else " Click or press Enter to inspect it."
    if is_past:
        caption = f"The population of generation {frame.generation:,} was not kept. The pale dots are the latest one."
    elif rank is None:
        caption = "Point at a dot, or use the arrow keys, to see its network. Equal dots are spread around their place."
    else:
        caption = f"The dots stay at this generation while one is picked.{inspect}"
    return {
        "title": title,
        "picture": dot_plot.document(*marks, label=f"{title}: {len(x):,} networks"),
        "caption": caption,
        "generation": population.generation,
        "has_places": bool(dot_plot.task.behaviour_axes),
        "x": x[held.order].round(1).tolist(),
        "y": y[held.order].round(1).tolist(),
    }


def _network(frame: Frame, title: str, network: Network, label: str) -> dict[str, Any]:
    rows = frame.scene.drawn[0].rows if frame.scene else None
    picture = diagram(network, frame.live.run.task.encoder, frame.view.panel_size(1), rows)
    return {
        "title": f"{title}: {size_text(network)}" if label else title,
        "picture": picture,
        "caption": label or size_text(network),
    }


def _gallery(frame: Frame, held: Generation) -> dict[str, Any]:
    population, task = held.population, frame.live.run.task
    if frame.snapshot.recipe.algorithm_info.has_species:
        members = best_of_species(population, task.metric)
        labels = [f"species {population.species[member]}" for member in members]
        n_species = len(set(population.species.tolist()))
        title = "Best of each species" if n_species == len(members) else f"Best {len(members)} of {n_species} species"
    else:
        members = held.order[:MOST_TILES].tolist()
        labels = [f"number {rank + 1}" for rank in range(len(members))]
        title = "The best networks"
    shown = f"{pictured(task, frame.scene)}, and its training {task.metric.name}"
    tiles = [Tile(member, label, held.choice(member)) for member, label in zip(members, labels, strict=True)]
    return {
        "title": title,
        "picture": gallery(population, tiles, task, frame.scene, frame.view.panel_size(1)),
        "caption": f"Generation {population.generation:,}: {shown}.",
        "choices": [tile.choice for tile in tiles],
    }
