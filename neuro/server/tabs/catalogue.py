"""The table of the Evolve page's tabs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from neuro.algorithms.catalogue import AlgorithmInfo
from neuro.server.tabs import ancestry, champion, front, population, species
from neuro.server.viewing import Frame


class Tab(NamedTuple):
    """A view that can fill the large panels."""

    name: str
    """Its name in the address. With a capital, it is its label."""
    suits: Callable[[AlgorithmInfo], bool]
    """Whether an algorithm can fill it."""
    offer: Callable[[Frame], None]
    """Offers a part under each panel's name: a dict with a `title`, an SVG `picture` and a `caption`."""
    panels: dict[str, float]
    """Each panel's share of the width, by a name that no other panel or chart has."""
    script: str = "tab"
    """The module in assets/live that shows it: tab.js, or one that extends it."""
    texts: Callable[[Frame], dict[str, str]] = lambda frame: {}
    """Gives texts to add or replace, such as the `message`. Every frame calls it, so it must not wait or draw."""

    @property
    def announcement(self) -> dict[str, Any]:
        """What a browser needs in order to show it."""
        return {"name": self.name, "label": self.name.capitalize(), "panels": self.panels, "script": self.script}


CHAMPION_TAB = Tab("champion", lambda info: True, champion.offer, {}, script="", texts=champion.texts)
"""Its panels are part of view.html."""
TABS = [
    CHAMPION_TAB,
    Tab(
        "population",
        lambda info: info.has_population and not info.has_front,
        population.offer,
        population.PANELS,
        "population",
    ),
    Tab("population", lambda info: info.has_front, front.offer, front.PANELS, "front"),
    Tab("species", lambda info: info.has_species, species.offer, {"species": 1}),
    Tab("ancestry", lambda info: bool(info.ancestry), ancestry.offer, {"ancestry": 1}, script="ancestry"),
]


def tabs_of(info: AlgorithmInfo) -> dict[str, Tab]:
    """Return the tabs that an algorithm can fill, by name."""
    return {tab.name: tab for tab in TABS if tab.suits(info)}
