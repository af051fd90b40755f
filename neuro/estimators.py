"""scikit-learn estimators for every algorithm."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from neuro.algorithms.catalogue import ALGORITHMS, DEFAULT_ALGORITHM
from neuro.api import Evolution
from neuro.data.choice import DataChoice
from neuro.data.frames import read_frame, read_new_frame
from neuro.data.problem import make_problem
from neuro.data.reading.limits import check_shape
from neuro.data.roles import MAX_CLASSES, Roles, TaskKind
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.export import export
from neuro.runs.driver import Interruption
from neuro.runs.model import Model
from neuro.runs.recipe import SEED_RANGE, Recipe
from neuro.runs.run import Run
from neuro.tasks.arguments import FRAME_LABEL
from neuro.tasks.table.task import TableTask

_SETTING = "settings__"


class _NeuroEstimator(BaseEstimator):
    def __init__(
        self,
        algorithm: str = DEFAULT_ALGORITHM,
        *,
        generations: int | None = None,
        max_seconds: float | None = None,
        settings: Mapping[str, Any] | None = None,
        random_state: Any = None,
    ) -> None:
        self.algorithm = algorithm
        self.generations = generations
        self.max_seconds = max_seconds
        self.settings = settings
        self.random_state = random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters. With `deep`, each setting that was given is also there as `settings__NAME`."""
        params = super().get_params(deep)
        if deep and isinstance(self.settings, Mapping):
            params |= {f"{_SETTING}{name}": value for name, value in self.settings.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters. `settings__NAME` sets one setting, in a copy of `settings`."""
        single = {name.removeprefix(_SETTING): params.pop(name) for name in list(params) if name.startswith(_SETTING)}
        super().set_params(**params)
        settings = dict(self.settings) if isinstance(self.settings, Mapping) else {}
        if any(name not in settings or settings[name] is not value for name, value in single.items()):
            self.settings = settings | single
        return self

    def to_svg(self) -> str:
        """Return the fitted network's diagram."""
        check_is_fitted(self)
        return export(Model(self.network_, self.encoder_), "svg").decode()

    def __getstate__(self) -> dict[str, Any]:
        """A pickled estimator is often passed on, so it leaves the training rows behind."""
        state = dict(super().__getstate__())
        if "run_" in state:
            state["run_"] = self.run_.without_data()
        return state

    def _repr_html_inner(self) -> str:
        """scikit-learn's box of parameters, under the network once there is one."""
        drawing = self.to_svg() if hasattr(self, "network_") else ""
        return f'<div style="max-width: 760px">{drawing}</div>{super()._repr_html_inner()}'

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        bundle = {"text/plain": repr(self), "text/html": self._repr_html_inner()}
        if hasattr(self, "network_"):
            bundle["image/svg+xml"] = self.to_svg()
        return bundle

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.non_deterministic = self.max_seconds is not None
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def _inputs(self, X: Any, y: Any = "no_validation", *, reset: bool) -> pd.DataFrame:
        if issparse(X):
            if X.ndim == 2:
                check_shape(*X.shape)
            X = X.toarray()
        if not isinstance(X, pd.DataFrame) or X.empty:
            # A list that mixes text and numbers would otherwise become all text.
            array = check_array(
                X, dtype=object if isinstance(X, list) else None, ensure_all_finite=False, estimator=self
            )
            X = X if hasattr(X, "columns") else array
        validate_data(self, X, y, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(self.n_features_in_)])
        return (X if isinstance(X, pd.DataFrame) else pd.DataFrame(array)).set_axis(names, axis=1)

    def _evolve(self, inputs: pd.DataFrame, targets: Sequence[tuple[str, Any]], *, classify: bool) -> None:
        if len(inputs) < 2:
            raise UserError("Evolving needs at least 2 rows, but X has 1 sample.")
        seed = self.random_state if isinstance(self.random_state, Integral) else self._draw_seed()
        task: TaskKind = "classification" if classify else "regression"
        table, roles = _table_of(inputs, targets)
        data = DataChoice(FRAME_LABEL, roles.targets, task, inputs=roles.inputs, test_share=0, stored=table)
        recipe = Recipe.create(data, self.algorithm, self.settings, int(seed))
        # Unlike `neuro.start`, an estimator takes a target that has only one value.
        problem = make_problem(table, roles, seed=recipe.seed, task=task, test_share=0)
        run = Evolution(Run(recipe, TableTask(problem, data.label)))
        run.plan(self.generations, self.max_seconds)
        interruption = Interruption()
        with interruption.listening():
            run.drive(interruption, self.max_seconds, progress=False)
        self.run_ = run
        self.encoder_ = problem.encoder
        self.network_ = run.model().network
        self.front_ = run.core.algorithm.front()
        self.generations_ = run.generation
        self.evolve_seconds_ = run.core.evolve_seconds
        if run.interrupted:
            raise KeyboardInterrupt  # A search that called `fit` has to stop too.

    def _draw_seed(self) -> int:
        return check_random_state(self.random_state).randint(SEED_RANGE[1], dtype=np.int64)

    def _predict(self, X: Any, *, probabilities: bool = False) -> np.ndarray:
        check_is_fitted(self)
        model = Model(self.network_, self.encoder_)
        formats = {column.name: model.formats[column.name] for column, _ in model.used_inputs}
        frame = read_new_frame(self._inputs(X, reset=False), formats)
        # Gaps are an everyday part of an estimator's input.
        if sentences := model.unfamiliar(frame)._replace(gaps={}).sentences:
            warnings.warn(" ".join(sentences), stacklevel=3)
        return model.scaled_predictions(frame, probabilities=probabilities)


class NeuroRegressor(RegressorMixin, _NeuroEstimator):
    """Evolves a small network that predicts one or many numbers.

    `X` may be an array, a sparse matrix or a DataFrame, with text columns and gaps. `algorithm` names the search, and
    `settings` are that algorithm's. `generations` is the budget; `max_seconds`, given alone, replaces it.

    After `fit`, `run_` is the run, `network_` its network, `encoder_` the scaling and categories, and `front_` the
    memetic algorithm's best network at each size.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Evolve a network on all of these rows."""
        inputs = self._inputs(X, y, reset=True)
        values = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y", estimator=self)
        self._has_one_dimension = values.ndim == 1
        columns = values.reshape(len(values), -1).T
        self._evolve(inputs, list(zip(_target_names(y, len(columns)), columns, strict=True)), classify=False)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the targets, in the shape and the units of `y`."""
        scaled = self._predict(X)
        predicted = self.encoder_.targets.decode(scaled)
        return predicted[:, 0] if self._has_one_dimension else predicted

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class NeuroClassifier(ClassifierMixin, _NeuroEstimator):
    """Evolves a small network that predicts a class. Parameters and attributes are those of `NeuroRegressor`.

    Only the memetic algorithm fits probabilities, so only it has `predict_proba`.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Evolve a network on all of these rows."""
        inputs = self._inputs(X, y, reset=True)
        labels = column_or_1d(y, warn=True)
        if pd.isna(labels).any():
            raise UserError("Input y contains NaN. Every row needs a class.")
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if not 2 <= len(self.classes_) <= MAX_CLASSES:
            found = "one class" if len(self.classes_) == 1 else f"{len(self.classes_):,} classes"
            raise UserError(f"Classification takes 2 to {MAX_CLASSES} classes, but y has {found}.")
        classes = pd.Categorical.from_codes(codes, [str(label) for label in self.classes_])
        self._evolve(inputs, [(_target_names(y, 1)[0], classes)], classify=True)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's class."""
        indices = self._predict(X)
        return self.classes_[indices]

    @available_if(lambda self: self.algorithm in ALGORITHMS and ALGORITHMS[self.algorithm].gives_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return a column of probabilities for each of `classes_`."""
        return self._predict(X, probabilities=True)


def _table_of(inputs: pd.DataFrame, targets: Sequence[tuple[str, Any]]) -> tuple[Table, Roles]:
    """Return X and y as one table, in which every column of X is an input."""
    read = read_frame(inputs)
    columns = dict(read.frame.items())
    for name, values in targets:
        check_consistent_length(inputs, values)
        while name in columns:
            name += "'"
        columns[name] = values
    roles = Roles(tuple(columns)[-len(targets) :], tuple(inputs.columns), {})
    return replace(read, frame=pd.DataFrame(columns)), roles


def _target_names(y: Any, count: int) -> list[str]:
    if isinstance(y, pd.DataFrame):
        return [str(name) for name in y.columns]
    return [str(getattr(y, "name", None) or "y")] if count == 1 else [f"y{index}" for index in range(count)]
