"""Contestants' names in charts. They are wrapped and never cut, so that they always tell contestants apart."""

import re
from typing import NamedTuple

from neuro.experiments.statistics import Results
from neuro.views.charts.figures import plotly_text

_LINE_LENGTH = 28
_LINE_HEIGHT, _ROW_GAP, _MARGINS = 17, 4, 90


class ContestantNames(NamedTuple):
    """Each contestant's name as Plotly text, by its place."""

    names: list[str]
    shared: str
    """The words that all the networks' labels have, if the names leave them out."""

    @classmethod
    def of(cls, results: Results) -> "ContestantNames":
        """Name the contestants. Where a label is too long for a line, the words that all share are said only once."""
        labels = [standing.contestant.label for standing in results.standings]
        networks = [standing.contestant.label.split() for standing in results.networks]
        shared = [word for word in networks[0] if all(word in words for words in networks)]
        if max(map(len, labels)) <= _LINE_LENGTH or min(map(len, networks)) == len(shared):
            shared = []
        names = [" ".join(word for word in label.split() if word not in shared) for label in labels]
        return cls(list(map(wrapped, names)), wrapped(" ".join(shared)))

    @property
    def height(self) -> int:
        """How many pixels a chart needs for a row or a key's entry for each name."""
        n_lines = max(name.count("<br>") + 1 for name in self.names)
        return _MARGINS + len(self.names) * (n_lines * _LINE_HEIGHT + _ROW_GAP)


def wrapped(words: str) -> str:
    """Return words as Plotly text, in short lines that end at a space or a comma."""
    lines = [""]
    for part in re.split(r"(?<=[ ,])", words):
        if lines[-1] and len(lines[-1] + part.rstrip()) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += part
    return "<br>".join(plotly_text(line.rstrip(), len(line)) for line in lines)
