"""The task of predicting a table's targets."""

from functools import cached_property

from neuro.data.problem import Examples, Problem
from neuro.network.evaluator import slot_values
from neuro.network.graph import Network, rule_for
from neuro.network.rows import Rows, tile_rows
from neuro.tasks.metric import table_metric
from neuro.tasks.table.baselines import linear_baseline
from neuro.tasks.table.scoring import error_and_loss
from neuro.tasks.task import Baseline, Evaluation, Objective, Task


class TableTask(Task):
    """A problem's rows, laid out for the evaluator. The score is the papers' error."""

    problem: Problem
    default_algorithm = "memetic"

    def __init__(self, problem: Problem, label: str = "the table") -> None:
        self.label = label
        self.problem = problem
        self.encoder = problem.encoder
        self.metric = table_metric(classifies=problem.classifies)
        self.training_rows = self._tiled(problem.training)
        self.test_rows = self._tiled(problem.test) if problem.test else None

    @property
    def objective(self) -> Objective:
        """The training rows and their shape."""
        rows = self.training_rows
        return Objective(rows.n_inputs, rows.n_outputs, rule_for(rows), rows)

    @property
    def has_test(self) -> bool:
        """Whether some rows were set aside for testing."""
        return self.test_rows is not None

    @property
    def goal(self) -> float | None:
        """No wrong label, if every row trains. Test rows ask about unseen rows, which no training error can settle."""
        return 0.0 if self.problem.classifies and not self.has_test else None

    def evaluate(self, network: Network) -> Evaluation:
        """Return a network's error on the training rows."""
        rows = self.training_rows
        # Compiled code does not check bounds.
        if (network.n_inputs, network.n_outputs) != (rows.n_inputs, rows.n_outputs):
            raise ValueError("These rows were encoded for another network.")
        return Evaluation(*error_and_loss(network.wiring, rows, slot_values(network.wiring)))

    def test(self, network: Network) -> float | None:
        """Return a network's error on the test rows."""
        return network.error(self.test_rows) if self.test_rows else None

    def baseline(self) -> Baseline:
        """Return the linear model's errors."""
        return self._linear_baseline

    @cached_property
    def _linear_baseline(self) -> Baseline:
        return linear_baseline(self.problem)

    def _tiled(self, examples: Examples) -> Rows:
        return tile_rows(examples.inputs, examples.targets, are_classes=self.problem.classifies)
