"""Changing a choice of data without losing the corrections that still apply."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from neuro.data.choice import DataChoice
from neuro.data.names import matching_name
from neuro.data.reader import split_gap_entry
from neuro.data.reading.columns.questions import Question
from neuro.data.reading.options import ReadOptions
from neuro.data.table import Table, kind_of
from neuro.errors import UserError


def uncorrected(data: DataChoice) -> DataChoice:
    """Return a file as it is read without any correction."""
    return DataChoice(data.source, upload=data.upload)


def is_usable(data: DataChoice) -> bool:
    """Return whether a file has a target and an input, or waits only for the answer to a question."""
    try:
        roles = data.roles(data.table())
    except UserError as error:
        return isinstance(error, Question)
    return bool(roles.targets and roles.inputs)


def picked_targets(data: DataChoice, table: Table, names: Sequence[str]) -> Sequence[str]:
    """Return the targets that a user means by `names`. A new one joins the others only if all are chosen numbers."""
    old = data.roles(table).targets
    added = [name for name in names if name not in old]
    can_join = data.targets and all(kind_of(table.frame[name]) == "number" for name in names)
    return added if added and not can_join else names


def with_targets(data: DataChoice, targets: Sequence[str]) -> DataChoice:
    """Return the choice with these targets, which then have no other role."""
    return replace(
        data,
        targets=tuple(targets),
        task=None,
        inputs=tuple(name for name in data.inputs if name not in targets),
        ignored=tuple(name for name in data.ignored if name not in targets),
        group=None if data.group in targets else data.group,
    )


def keeping_targets(data: DataChoice, targets: tuple[str, ...], seed: int) -> DataChoice:
    """Return the choice, with its targets named if others would now be guessed."""
    if data.roles(data.table(seed)).targets == targets:
        return data
    return replace(data, targets=targets)


def with_columns_of(data: DataChoice, earlier: DataChoice) -> DataChoice:
    """Return a file's choice with those of `earlier`'s corrections to columns that fit the columns it has."""
    data = replace(data, targets=(), task=None, inputs=(), ignored=(), group=None)
    data = replace(data, read_options=_without_columns(data.read_options))
    with suppress(UserError):
        fitted = _fit_columns(data, earlier, data.read_file().names)
        if fitted.roles(fitted.read_file()).targets == earlier.roles(earlier.read_file()).targets:
            fitted = replace(fitted, task=earlier.task)
        if is_usable(fitted):
            return fitted
    return data


def with_lines_of(data: DataChoice, earlier: DataChoice) -> DataChoice:
    """Return a file's choice with those lines that `earlier` skips or keeps in which the same row still stands."""
    chosen = earlier.read_options
    lines = (*chosen.skip_rows, *chosen.keep_rows)
    same = {line for line, _ in _rows_in(earlier, lines) & _rows_in(data, lines)}
    read_options = replace(
        data.read_options,
        skip_rows=tuple(line for line in chosen.skip_rows if line in same),
        keep_rows=tuple(line for line in chosen.keep_rows if line in same),
    )
    return replace(data, read_options=read_options)


def carried_over(earlier: DataChoice, mended: DataChoice) -> DataChoice:
    """Return another version of a file, with those corrections of the earlier one that still apply."""
    options = _without_columns(earlier.read_options)
    without_layout = replace(options, sheet=None, separator=None, header=None, encoding=None)
    for read_options in (options, without_layout):
        data = replace(earlier, source=mended.source, upload=mended.upload, read_options=read_options)
        data = with_lines_of(data, earlier)
        with suppress(UserError):
            names = set(earlier.read_file().names)
            if len(names.intersection(data.read_file().names)) > len(names) / 2:
                return with_columns_of(data, earlier)
    return mended


def _without_columns(read_options: ReadOptions) -> ReadOptions:
    return replace(read_options, kinds=(), missing=tuple(code for code in read_options.missing if "=" not in code))


def _fit_columns(data: DataChoice, earlier: DataChoice, names: list[str]) -> DataChoice:
    def present(wanted: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in wanted if matching_name(name, names))

    options = earlier.read_options
    kinds = tuple((name, kind) for name, kind in options.kinds if matching_name(name, names))
    codes = [entry for entry in options.missing if matching_name(split_gap_entry(entry, names)[0], names)]
    return replace(
        data,
        read_options=replace(data.read_options, kinds=kinds, missing=(*data.read_options.missing, *codes)),
        targets=present(earlier.targets),
        inputs=present(earlier.inputs),
        ignored=present(earlier.ignored),
        group=matching_name(earlier.group, names) if earlier.group else None,
    )


def _rows_in(data: DataChoice, lines: tuple[int, ...]) -> set[tuple[int, tuple[str, ...]]]:
    """Return the number and the cells of each of these lines. The reader lists them for rows that it sets aside."""
    if lines:
        with suppress(UserError):
            read_options = replace(_without_columns(data.read_options), skip_rows=lines, keep_rows=())
            return {(row.line, row.cells) for row in replace(data, read_options=read_options).read_file().set_aside}
    return set()
