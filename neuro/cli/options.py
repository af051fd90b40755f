"""Options that several commands share. Each group is a function from its options to one value."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer
from typer import Option

from neuro.data.cells.format import DateOrder, Decimal, Kind
from neuro.data.reading.options import ReadOptions, Separator
from neuro.errors import UserError

if TYPE_CHECKING:
    from neuro.data.choice import DataChoice

DataArgument = Annotated[
    str, typer.Argument(metavar="DATA", help="A file, or a built-in data set such as xor or cancer.")
]
RunPath = Annotated[Path, typer.Argument(metavar="RUN", help="A run file.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Seed = Annotated[int, Option(help="Decides the split and the evolution.")]
Generations = Annotated[int | None, Option(help="Stop at this generation.")]
Seconds = Annotated[float | None, Option(help="Stop after this time. Alone, it is the only budget.")]
Jobs = Annotated[int | None, Option(min=1, max=256, help="Local workers. By default, one for each core.")]
SchedulerAddress = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")]
CsvPath = Annotated[Path | None, Option(metavar="FILE", help="Also write every replicate's figures here.")]
Assignments = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="A setting.")]

_SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "\\t": "tab", "|": "bar", " ": "spaces"}


def taking(**groups: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Replace each named parameter with the options of its group, which typer cannot do by itself."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        options = {name: inspect.signature(group).parameters for name, group in groups.items()}

        @wraps(command)
        def with_groups(**given: Any) -> Any:
            made = {}
            for name, group in groups.items():
                made[name] = group(**{option: given.pop(option) for option in options[name]})
            return command(**given, **made)

        parameters = []
        for name, declared in inspect.signature(command).parameters.items():
            members = options[name].values() if name in groups else [declared]
            parameters += [member.replace(kind=member.KEYWORD_ONLY) for member in members]
        with_groups.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_groups.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_groups

    return decorate


def read_options_of(
    sheet: Annotated[str | None, Option(help="A workbook's sheet.")] = None,
    separator: Annotated[str | None, Option(help=f"{', '.join(get_args(Separator))}, or the character.")] = None,
    header: Annotated[int | None, Option(min=0, help="The line with the column names, or 0 for none.")] = None,
    decimal: Annotated[Decimal | None, Option(help="The decimal mark.")] = None,
    dates: Annotated[DateOrder | None, Option(help="How to read 01/02/2024.")] = None,
    kind: Annotated[list[str] | None, Option(metavar="COL=KIND", help="number, category or date.")] = None,
    missing: Annotated[list[str] | None, Option(metavar="[COL=]CODE", help="A code that means a gap.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="A text file's encoding, such as cp1251.")] = None,
    skip_row: Annotated[list[int] | None, Option(min=1, metavar="N", help="Set this line aside.")] = None,
    keep_row: Annotated[list[int] | None, Option(min=1, metavar="N", help="Read this line as data.")] = None,
) -> ReadOptions:
    """Return the corrections to reading that these options give."""
    name: Any = _SEPARATOR_NAMES.get(separator or "", separator)
    if name not in (None, *get_args(Separator)):
        raise UserError(f"--separator must be one of {', '.join(get_args(Separator))}, not {separator!r}.")
    return ReadOptions(
        sheet=sheet,
        separator=name,
        header=header,
        decimal=decimal,
        dates=dates,
        kinds=tuple(map(_column_and_kind, kind or ())),
        missing=tuple(missing or ()),
        encoding=encoding,
        skip_rows=tuple(skip_row or ()),
        keep_rows=tuple(keep_row or ()),
    )


def _column_and_kind(assignment: str) -> tuple[str, Any]:
    column, _, kind = assignment.rpartition("=")
    kind = kind.strip().lower()
    if not column or kind not in get_args(Kind):
        raise UserError(f"--kind takes COL=KIND, where KIND is one of {', '.join(get_args(Kind))}.")
    return column, kind


@taking(read_options=read_options_of)
def data_options(
    data: DataArgument,
    target: Annotated[
        list[str] | None, Option(metavar="COL", help="A column to predict. By default, the last.")
    ] = None,
    task: Annotated[
        Literal["regression", "classification"] | None, Option(help="By default, what the target suggests.")
    ] = None,
    inputs: Annotated[list[str] | None, Option("--input", metavar="COL", help="Use only these as inputs.")] = None,
    ignore: Annotated[list[str] | None, Option(metavar="COL", help="A column to leave out.")] = None,
    split: Annotated[Literal["shuffled", "ordered"], Option(help="With ordered, the last rows test.")] = "shuffled",
    test_share: Annotated[float | None, Option(help="The share of test rows. By default, 0.2.")] = None,
    group: Annotated[str | None, Option(metavar="COL", help="Keep each of its groups on one side of a split.")] = None,
    as_is: Annotated[bool, Option("--as-is", help="Count every copy of a row, and scale by the full range.")] = False,
    size: Annotated[int | None, Option(help="The rows of a generated data set.")] = None,
    noise: Annotated[float | None, Option(help="The noise of a generated data set.")] = None,
    *,
    read_options: ReadOptions,
) -> "DataChoice":
    """Return the choice of data that these options give."""
    from neuro.data.choice import DataChoice

    return DataChoice(
        data,
        targets=tuple(target or ()),
        task=task,
        size=size,
        noise=noise,
        inputs=tuple(inputs or ()),
        ignored=tuple(ignore or ()),
        split=split,
        test_share=test_share,
        read_options=read_options,
        group=group,
        as_is=as_is,
    )


def table_or_task(data: "DataChoice") -> "DataChoice | str":
    """Return the choice of data, or the name of the task that DATA stands for. A task takes no table's options."""
    from neuro.runs.options import data_options as given_options
    from neuro.tasks.loading import check_spelling, is_task_name

    if not is_task_name(data.source):
        check_spelling(data.source)
        return data
    if given := next(given_options(data), None):
        raise UserError(f"--{given[0]} applies to a table, and {data.source} is a task.")
    return data.source


def files_of(data: "DataChoice") -> list[Path]:
    """Return the files that a command reads for this choice, and so must not write."""
    return [Path(data.source)] if data.is_file else []


def dated_values(changes: list[str] | None) -> dict[int, dict[str, str]]:
    """Return the settings of the `--change` options, by generation."""
    from neuro.algorithms.settings import named_values

    by_generation: dict[int, dict[str, str]] = {}
    for change in changes or ():
        generation, _, assignment = change.partition(":")
        if not generation.isdecimal() or len(generation) > 12:
            raise UserError("--change takes N:NAME=VALUE, where N is a generation.")
        by_generation.setdefault(int(generation), {}).update(named_values([assignment], "--change"))
    return by_generation
