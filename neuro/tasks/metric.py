"""What a task's score is called, which way is better, how it is written, and when it counts as solved."""

from dataclasses import dataclass
from typing import Literal

from neuro.words import number_text

Scale = Literal["share", "ratio", "plain"]
"""A share lies between 0 and 1. A ratio is positive, and what counts is how many times smaller it gets."""

WORST_LOSS = 1e30


@dataclass(frozen=True)
class Metric:
    """The description of a task's score."""

    name: Literal["error", "score"]
    """The word for it in sentences, and in keys such as `train_error`."""
    title: str
    higher_is_better: bool
    scale: Scale = "plain"
    goal: float | None = None
    """The score at which the task counts as solved."""

    @property
    def train_key(self) -> str:
        """The name of the training score in JSON and in tables."""
        return f"train_{self.name}"

    @property
    def test_key(self) -> str:
        """The name of the test score in JSON and in tables."""
        return f"test_{self.name}"

    def loss(self, score: float) -> float:
        """Return a score as a number for which lower is better."""
        return -score if self.higher_is_better else score

    def text(self, score: float) -> str:
        """Return a score as it is written for people."""
        if self.scale == "share":
            return f"{score:.1%}"
        return f"{score:.3g}" if self.scale == "ratio" else number_text(score, digits=4)


WRONG_LABELS = Metric("error", "Wrong labels", higher_is_better=False, scale="share")
SQUARED_ERROR = Metric("error", "Scaled squared error", higher_is_better=False, scale="ratio")


def table_metric(*, classifies: bool) -> Metric:
    """Return the papers' error for a table of classes, or for one of numbers."""
    return WRONG_LABELS if classifies else SQUARED_ERROR
