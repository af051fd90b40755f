"""Which task a run has: a table's, a world, or one that was given as code."""

from dataclasses import dataclass, field

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.tasks.table.task import TableTask
from neuro.tasks.task import Task


@dataclass(frozen=True)
class TaskChoice:
    """A task without rows. Unless it is built in, a run file keeps only its label."""

    label: str
    task: Task | None = field(default=None, repr=False)
    built_in = None

    @classmethod
    def of(cls, task: Task) -> "TaskChoice":
        """Return the choice of this task."""
        return cls(task.label, task)

    @property
    def built_in_name(self) -> str | None:
        """The name from which the task can be made again, if it is part of Neuro."""
        return self.task.built_in_name if self.task else None


def make_task(choice: DataChoice | TaskChoice, seed: int) -> Task:
    """Return the task of a run with this seed."""
    if isinstance(choice, DataChoice):
        return TableTask(choice.problem(seed), choice.label)
    if choice.task is None:
        raise UserError(f"A run file holds no code, so {choice.label} has to be given again.")
    return choice.task


def is_picked_by_hand(choice: DataChoice | TaskChoice) -> bool:
    """Return whether a person selects the networks of this task."""
    return isinstance(choice, TaskChoice) and choice.task is not None and choice.task.is_picked_by_hand
