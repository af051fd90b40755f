"""From the arguments of a Python call to a choice of table or of task."""

import os
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Annotated, Any

import pandas as pd
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from neuro.data.cells.format import DateOrder, Decimal, Kind
from neuro.data.choice import DataChoice
from neuro.data.frames import read_frame
from neuro.data.names import distinct_names, matching_name
from neuro.data.reading.columns.relevance import reason_to_leave_out
from neuro.data.reading.limits import check_shape
from neuro.data.reading.options import ReadOptions, Separator
from neuro.data.roles import TaskKind
from neuro.data.split import SplitOrder
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.tasks.choice import TaskChoice
from neuro.tasks.loading import check_spelling, is_task_name, load_task
from neuro.tasks.task import Task

FRAME_LABEL = "a DataFrame"


def _one_or_many(given: Any) -> tuple[Any, ...]:
    return tuple(given) if pd.api.types.is_list_like(given) else (given,)


_Name = Annotated[str, BeforeValidator(str)]
_Names = Annotated[tuple[_Name, ...], BeforeValidator(_one_or_many)]
_Lines = Annotated[tuple[int, ...], BeforeValidator(_one_or_many)]


class _FileOptions(BaseModel):
    """The keywords that correct how a file is read."""

    model_config = ConfigDict(extra="forbid")

    sheet: str | None = None
    separator: Separator | None = None
    header: int | None = None
    decimal: Decimal | None = None
    dates: DateOrder | None = None
    kinds: dict[_Name, Kind] = {}
    missing: _Names = ()
    encoding: str | None = None
    skip_rows: _Lines = ()
    keep_rows: _Lines = ()

    def read_options(self) -> ReadOptions:
        values = {name: getattr(self, name) for name in _FileOptions.model_fields}
        values["kinds"] = tuple(self.kinds.items())
        return ReadOptions(**values)


class _TableOptions(_FileOptions):
    """The keywords that also say what to learn from a table, and how to test it."""

    target: _Names = ()
    task: TaskKind | None = None
    inputs: _Names = ()
    ignore: _Names = ()
    split: SplitOrder = "shuffled"
    test_share: float | None = None
    group: _Name | None = None
    as_is: bool = False
    size: int | None = None
    noise: float | None = None

    def choice(self, source: str) -> DataChoice:
        return DataChoice(
            source,
            targets=self.target,
            task=self.task,
            size=self.size,
            noise=self.noise,
            inputs=self.inputs,
            ignored=self.ignore,
            split=self.split,
            test_share=self.test_share,
            read_options=self.read_options(),
            group=self.group,
            as_is=self.as_is,
        )


def _parsed(model: type[_FileOptions], options: dict[str, Any]) -> Any:
    """A keyword that is None counts as not given."""
    try:
        return model.model_validate({name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        mistake = error.errors()[0]
        name = mistake["loc"][0]
        if name not in model.model_fields:
            raise UserError(f"There is no option {name!r}. A table takes: {', '.join(model.model_fields)}.") from None
        raise UserError(f"{name} cannot be {mistake['input']!r}. {mistake['msg']}.") from None


def check_whole(name: str, value: Any) -> int:
    """Return a whole number of any numeric type as an int, and refuse anything else."""
    if not isinstance(value, Integral) and not (isinstance(value, float) and value.is_integer()):
        raise UserError(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def check_settings(settings: Any) -> Mapping[str, Any]:
    """Return settings that were given as a mapping or not at all, and refuse anything else."""
    if not isinstance(settings, Mapping | None):
        raise UserError(f'settings must be a dict, such as {{"population": 50}}, not {settings!r:.60}.')
    return settings or {}


def read_options_from(options: dict[str, Any]) -> ReadOptions:
    """Return the corrections to reading that these keywords give."""
    return _parsed(_FileOptions, options).read_options()


def choice_from(data: Any, options: dict[str, Any]) -> DataChoice | TaskChoice:
    """Return what a DataFrame, a path, a name or a task stands for, with the keywords that go with a table."""
    if isinstance(data, os.PathLike):
        data = os.fspath(data)
    if not isinstance(data, str | pd.DataFrame | DataChoice | Task):
        raise UserError(
            f"Neuro evolves on a DataFrame, a file, a built-in data set or a task, not on a {type(data).__name__}. "
            "A function goes into neuro.FitnessTask, and arrays into a DataFrame."
        )
    if isinstance(data, DataChoice):
        return data
    table_options = _parsed(_TableOptions, options)
    if isinstance(data, pd.DataFrame):
        choice = table_options.choice(FRAME_LABEL)
        if choice.read_options != ReadOptions() or (choice.size, choice.noise) != (None, None):
            raise UserError("A DataFrame is already read, so options for files and generated sets do not apply to it.")
        return replace(choice, stored=frame_table(data, choice.ignored))
    if isinstance(data, str) and not is_task_name(data):
        check_spelling(data)
        return table_options.choice(data)
    if given := sorted(table_options.model_fields_set):
        raise UserError(f"{given[0]} applies to a table, and this is a task.")
    return TaskChoice.of(task_from(data))


def task_from(task: Any) -> Task:
    """Return a task that is given as itself, as a world's name, as `gym:ID` or as a `.py` file."""
    if isinstance(task, Task):
        return task
    if isinstance(task, str | os.PathLike) and is_task_name(os.fspath(task)):
        return load_task(os.fspath(task))
    raise UserError(
        f"A task is a neuro.FitnessTask, a world, gym:ID or a .py file that defines `task`, not {task!r:.60}."
    )


def frame_table(frame: pd.DataFrame, ignored: tuple[str, ...] = ()) -> Table:
    """Return a copy of a DataFrame as a table. As in a file, ids, constants and free text are left out by default."""
    if frame.empty:
        raise UserError("The DataFrame has no rows of data.")
    check_shape(*frame.shape)
    names = distinct_names(map(str, frame.columns))
    frame = frame.set_axis(names, axis=1).reset_index(drop=True).copy()
    for name in filter(None, (matching_name(name, names) for name in ignored)):
        frame[name] = frame[name].astype("str").astype("category")  # Labels can always be read.
    table = read_frame(frame)
    reasons = {
        name: reason_to_leave_out(table.frame[name], name, is_first=name == names[0], has_header=True) for name in names
    }
    return replace(table, left_out={name: reason for name, reason in reasons.items() if reason})
