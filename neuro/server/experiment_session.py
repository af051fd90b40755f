"""One browser's experiments, which its tabs share."""

from contextlib import suppress

from neuro.data.table import Table
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Key, Plan
from neuro.experiments.store import ExperimentListing
from neuro.server.compare_state import CompareState
from neuro.server.experiment_runner import ExperimentRunner
from neuro.server.limits import check_recipe, check_table
from neuro.server.user_store import UserStore

_MOST_IN_MEMORY = 4


class ExperimentSession:
    """The experiments that one browser can start, open and delete. Each tab has its own `CompareState`."""

    def __init__(self, runner: ExperimentRunner, user_store: UserStore, *, is_public: bool) -> None:
        self.runner = runner
        self.user_store = user_store
        self.is_public = is_public
        self.last_state = CompareState()
        """The state of the tab that was used last. A new or a reloaded tab starts from a copy."""
        self._in_memory: dict[str, Experiment] = {}
        with suppress(UserError):
            if mine := [listing for listing in self.listings() if listing.owner == user_store.visitor.id]:
                self.last_state.experiment_id = mine[0].id

    def listings(self) -> list[ExperimentListing]:
        """Return the experiments that this visitor may see."""
        return self.runner.store.listings(self.user_store.visitor)

    def start(self, plan: Plan, table: Table | None) -> str:
        """Start an experiment, and return its id."""
        self._check_limits(plan, table)
        experiment = Experiment.of(plan, table)
        self.runner.start(self.user_store.visitor.id, experiment)
        self._remember(experiment)
        return experiment.id

    def open(self, experiment_id: str) -> Experiment:
        """Return a stored or a running experiment. One that has been deleted is refused."""
        known = self._in_memory.get(experiment_id) or self.runner.store.open(self.user_store.visitor, experiment_id)
        experiment = self.runner.running(experiment_id) or known
        self._remember(experiment)
        return experiment

    def resume(self, experiment_id: str) -> None:
        """Run the replicates that an experiment still lacks."""
        experiment = self.open(experiment_id)
        self._check_limits(experiment.plan, experiment.unpacked_table())
        self.runner.start(self.user_store.visitor.id, experiment)

    def delete(self, experiment_id: str) -> None:
        """Stop an experiment, and delete it."""
        self.runner.stop(self.open(experiment_id).id)
        self.user_store.store.delete(self.user_store.visitor, [experiment_id])
        self._in_memory.pop(experiment_id, None)

    def _remember(self, experiment: Experiment) -> None:
        others = [other for other in list(self._in_memory.values()) if other.id != experiment.id]
        self._in_memory = {recent.id: recent for recent in [experiment, *others][:_MOST_IN_MEMORY]}

    def _check_limits(self, plan: Plan, table: Table | None) -> None:
        if self.user_store.visitor.sees_all:
            return
        # Of ordered folds, the last trains on the most rows, and so has the most categories.
        task = plan.task(table, plan.folds - 1)
        for place, contestant in enumerate(plan.contestants):
            if not contestant.is_baseline:
                check_recipe(plan.recipe(Key(place, 0)), task.encoder)
        if self.is_public and task.problem:
            check_table(task.problem)
