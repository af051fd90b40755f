"""The score to beat without any input: always answering the class that is commonest in the training rows."""

from typing import NamedTuple

import numpy as np

from neuro.data.encoder import ClassTarget, class_indices
from neuro.data.problem import Problem


class CommonestClass(NamedTuple):
    """That class, and its share of wrong labels on the test rows, or on the training rows where there are none."""

    label: str
    error: float


def commonest_class(problem: Problem) -> CommonestClass:
    """Return the commonest class of a problem that classifies."""
    target = problem.encoder.targets
    assert isinstance(target, ClassTarget)
    commonest = np.bincount(class_indices(problem.training.targets)).argmax()
    true = class_indices((problem.test or problem.training).targets)
    return CommonestClass(target.classes[commonest], float(np.mean(true != commonest)))
