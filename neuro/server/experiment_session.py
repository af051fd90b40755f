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
    """What one browser has open on the Compare page."""

    def __init__(self, runner: ExperimentRunner, user_store: UserStore, *, is_public: bool) -> None:
        self.runner = runner
        self.user_store = user_store
        self.is_public = is_public
        self.contestants = [Contestant.of("ha-neat"), Contestant.of("neat"), Contestant.of("memetic")]
        self.shown: Experiment | None = None
        with suppress(UserError):
            if mine := [listing for listing in self.listings() if listing.owner == user_store.visitor.id]:
                self.show(mine[0].id)

    def listings(self) -> list[ExperimentListing]:
        """Return the experiments that this visitor may see."""
        return self.runner.store.listings(self.user_store.visitor)

    def add(self, contestant: Contestant) -> None:
        """Put a contestant at the end of the line-up."""
        self.contestants = [*(other for other in self.contestants if other != contestant), contestant]

    def keep_only(self, labels: list[str]) -> None:
        """Drop the contestants that have none of these labels."""
        self.contestants = [contestant for contestant in self.contestants if contestant.label in labels]

    def start(self, plan: Plan, table: Table) -> None:
        """Start an experiment, and show it."""
        self._check_limits(plan, table)
        experiment = Experiment(plan, Upload.of(pack_frame(table)))
        self.runner.start(self.user_store.visitor.id, experiment)
        self.shown = experiment

    def show(self, experiment_id: str) -> None:
        """Show a stored or a running experiment."""
        stored = self.runner.store.open(self.user_store.visitor, experiment_id)
        self.shown = self.runner.running(experiment_id) or stored

    def resume(self, experiment: Experiment) -> None:
        """Run the replicates that an experiment still lacks."""
        self._check_limits(experiment.plan, experiment.plan.with_metadata(unpack_frame(experiment.table.read())))
        self.runner.start(self.user_store.visitor.id, experiment)

    def delete(self, experiment: Experiment) -> None:
        """Stop an experiment, and delete it."""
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
