"""One browser's experiments: the contestants that it has lined up, and the experiment that it is looking at."""

from contextlib import suppress

from neuro.data.choice import Upload
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Contestant, Key, Plan
from neuro.experiments.store import ExperimentListing
from neuro.server.experiment_runner import ExperimentRunner
from neuro.server.limits import check_recipe, check_table
from neuro.server.user_store import UserStore
from neuro.storage.tables import pack_frame, unpack_frame


class ExperimentSession:
    def __init__(self, runner: ExperimentRunner, user_store: UserStore, *, is_public: bool) -> None:
        self.runner, self.user_store, self.is_public = runner, user_store, is_public
        self.contestants = [Contestant.of("ha-neat"), Contestant.of("neat"), Contestant.of("memetic")]
        self.shown: Experiment | None = None
        with suppress(UserError):
            if own := [listing for listing in self.listings() if listing.owner == user_store.visitor.id]:
                self.show(own[0].id)

    def listings(self) -> list[ExperimentListing]:
        return self.runner.store.listings(self.user_store.visitor)

    def add(self, contestant: Contestant) -> None:
        self.contestants = [*(own for own in self.contestants if own != contestant), contestant]

    def keep_only(self, labels: list[str]) -> None:
        self.contestants = [own for own in self.contestants if own.label in labels]

    def start(self, plan: Plan, table: Table) -> None:
        """Start an experiment, and show it."""
        self._check_limits(plan, table)
        experiment = Experiment(plan, Upload.of(pack_frame(table)))
        self.runner.start(self.user_store.visitor.id, experiment)
        self.shown = experiment

    def show(self, experiment_id: str) -> None:
        stored = self.runner.store.open(self.user_store.visitor, experiment_id)
        self.shown = self.runner.running(experiment_id) or stored

    def resume(self, experiment: Experiment) -> None:
        """Run the replicates that an experiment still lacks."""
        self._check_limits(experiment.plan, experiment.plan.with_metadata(unpack_frame(experiment.table.read())))
        self.runner.start(self.user_store.visitor.id, experiment)

    def delete(self, experiment: Experiment) -> None:
        self.runner.stop(experiment.id)
        self.user_store.store.delete(self.user_store.visitor, [experiment.id])
        self.shown = None

    def _check_limits(self, plan: Plan, table: Table) -> None:
        if self.user_store.visitor.sees_all:
            return
        # Of ordered folds, the last trains on the most rows, and so has the most categories.
        problem = plan.problem(table, plan.folds - 1)
        for place, contestant in enumerate(plan.contestants):
            if not contestant.is_baseline:
                check_recipe(plan.recipe(Key(place, 0)), problem.encoder)
        if self.is_public:
            check_table(problem)
