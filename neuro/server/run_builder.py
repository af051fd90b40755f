"""The ways in which a visitor gets a run: new, from a file, or copied. Each is checked against their limits first."""

from dataclasses import replace

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.limits import check_checkpoint, check_networks, check_recipe, check_table
from neuro.server.live import LiveRun
from neuro.server.offered_task import OfferedTask
from neuro.server.user_store import UserStore
from neuro.server.world_compiler import WorldCompiler
from neuro.storage.run_file import RunFile
from neuro.tasks.task import Task


class RunBuilder:
    """The maker of one visitor's runs."""

    def __init__(
        self, user_store: UserStore, offered: OfferedTask | None, world_compiler: WorldCompiler, *, is_public: bool
    ) -> None:
        self._user_store = user_store
        self._offered = offered
        self._world_compiler = world_compiler
        self._is_public = is_public

    def new(self, recipe: Recipe, task: Task) -> Run:
        """Return a new run."""
        self._check_recipe(recipe, task)
        self._world_compiler.load(recipe)
        return Run(recipe, task)

    def resume(self, file: RunFile, *, trusts_task: bool = False) -> Run:
        """Return a file's run. With `trusts_task`, the server's task may have another label than the file's."""
        self.check_file(file)
        label = file.checkpoint.recipe.data.label
        if file.stored_rows or file.has_data:
            run = file.run()
        elif self._offered and (trusts_task or self._offered.task.label == label):
            run = file.run_with(self._offered.task)
        else:
            raise UserError(
                f"This run evolved on {label}, and a run file holds no code. Inspect shows it as it is. "
                "To go on with it, start the server with that task: neuro app --task TASK."
            )
        self.check_resumed(run)
        return run

    def copy(self, live: LiveRun) -> Run:
        """Return a copy of someone's run. It has the table as it was read, and no way to the file that it came from."""
        task = live.run.task
        if not live.run.is_scored:
            return self.new(live.snapshot.recipe, task)
        self._check_recipe(live.snapshot.recipe, task)
        checkpoint = live.checkpoint()
        self.check_checkpoint(checkpoint)
        data = checkpoint.recipe.data
        if isinstance(data, DataChoice) and not data.built_in:
            data = replace(data, upload=None, stored=live.run.problem.table)
        return Run(replace(checkpoint.recipe, data=data), task, checkpoint)

    def check_file(self, file: RunFile) -> None:
        """Refuse a run file whose run or edited networks are too large for this visitor, and load its world."""
        self.check_checkpoint(file.checkpoint)
        if self._has_limits:
            for edited in file.edited:
                check_networks([edited.base, *(edit.network for edit in edited.edits)], file.checkpoint.recipe)
        self._world_compiler.load(file.checkpoint.recipe)

    def check_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Refuse a saved run that is too large for this visitor."""
        if self._has_limits:
            check_checkpoint(checkpoint)

    def check_resumed(self, run: Run) -> None:
        """Refuse a file's run whose table or state is too large. They are known only once they are unpacked."""
        self._check_recipe(run.recipe, run.task)
        if self._has_limits:
            check_networks([run.algorithm.champion()], run.recipe)

    @property
    def _has_limits(self) -> bool:
        return not self._user_store.visitor.sees_all

    def _check_recipe(self, recipe: Recipe, task: Task) -> None:
        if self._has_limits:
            check_recipe(recipe, task.encoder)
            if self._is_public and task.problem:
                check_table(task.problem)
