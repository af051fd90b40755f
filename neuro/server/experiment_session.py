"""One browser's experiments: the contestants that it has lined up, and the experiment that it is looking at."""

from contextlib import suppress

from neuro.data.choice import Upload
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Contestant, Key, Plan
from neuro.experiments.store import ExperimentListing
from neuro.server.experiment_runner import Laboratory
from neuro.server.limits import check_recipe, check_table
from neuro.server.user_store import Shelf
from neuro.storage.tables import pack_frame, unpack_frame


class Desk:
    def __init__(self, laboratory: Laboratory, shelf: Shelf, *, is_public: bool) -> None:
        self.laboratory, self.shelf, self.is_public = laboratory, shelf, is_public
        self.contestants = [Contestant.of("ha-neat"), Contestant.of("neat"), Contestant.of("memetic")]
        self.shown: Experiment | None = None
        with suppress(UserError):
            if own := [listing for listing in self.listings() if listing.owner == shelf.visitor.id]:
                self.show(own[0].id)

    def listings(self) -> list[ExperimentListing]:
        return self.laboratory.store.listings(self.shelf.visitor)

    def add(self, contestant: Contestant) -> None:
        self.contestants = [*(own for own in self.contestants if own != contestant), contestant]

    def keep_only(self, labels: list[str]) -> None:
        self.contestants = [own for own in self.contestants if own.label in labels]

    def start(self, plan: Plan, table: Table) -> None:
        """Start an experiment, and show it."""
        self._check_limits(plan, table)
        experiment = Experiment(plan, Upload.of(pack_frame(table)))
        self.laboratory.start(self.shelf.visitor.id, experiment)
        self.shown = experiment

    def show(self, experiment_id: str) -> None:
        stored = self.laboratory.store.open(self.shelf.visitor, experiment_id)
        self.shown = self.laboratory.running(experiment_id) or stored

    def resume(self, experiment: Experiment) -> None:
        """Run the replicates that an experiment still lacks."""
        self._check_limits(experiment.plan, experiment.plan.dressed(unpack_frame(experiment.table.read())))
        self.laboratory.start(self.shelf.visitor.id, experiment)

    def delete(self, experiment: Experiment) -> None:
        self.laboratory.stop(experiment.id)
        self.shelf.store.delete(self.shelf.visitor, [experiment.id])
        self.shown = None

    def _check_limits(self, plan: Plan, table: Table) -> None:
        if self.shelf.visitor.sees_all:
            return
        # Of ordered folds, the last trains on the most rows, and so has the most categories.
        problem = plan.problem(table, plan.folds - 1)
        for place, contestant in enumerate(plan.contestants):
            if not contestant.is_baseline:
                check_recipe(plan.recipe(Key(place, 0)), problem.encoder)
        if self.is_public:
            check_table(problem)
