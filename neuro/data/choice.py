"""Which data a run uses, as plain values."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from neuro.data.builtin import BUILT_INS, NOISE_RANGE, SIZE_RANGE, BuiltIn
from neuro.data.names import matching_name
from neuro.data.problem import TEST_SHARE, TEST_SHARE_RANGE, Problem, make_problem
from neuro.data.reader import read_table
from neuro.data.reading.columns.questions import Question
from neuro.data.reading.formats.files import SUFFIXES, Outline, read_outline
from neuro.data.reading.options import ReadOptions
from neuro.data.roles import Roles, TaskKind, assign_roles, check_targets_vary
from neuro.data.split import Fold, SplitOrder
from neuro.data.table import Table
from neuro.errors import UserError, check_range
from neuro.paths import DATA_DIR_VARIABLE


@dataclass(frozen=True)
class Upload:
    """A file that came without a path of its own. Equal digests mean equal content."""

    digest: str
    content: bytes | Path = field(compare=False, repr=False)

    @classmethod
    def of(cls, content: bytes) -> "Upload":
        """Return the upload that has these bytes."""
        return cls(hashlib.sha256(content).hexdigest(), content)

    def read(self) -> bytes:
        """Return the file's bytes."""
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


@dataclass(frozen=True)
class DataChoice:
    """A table, with what to learn from it and how to test that."""

    source: str
    """The name of a built-in set, the path of a file, or the name of the upload."""
    targets: tuple[str, ...] = ()
    task: TaskKind | None = None
    size: int | None = None
    noise: float | None = None
    inputs: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    split: SplitOrder = "shuffled"
    test_share: float | None = None
    read_options: ReadOptions = field(default_factory=ReadOptions)
    group: str | None = None
    """A column whose rows with the same value stay on one side of every split."""
    as_is: bool = False
    """The papers' protocol: copies of a row all count, and far values set the scale."""
    upload: Upload | None = None
    stored: Table | None = field(default=None, repr=False)
    """The table as a run kept it. It is already read, so `source` and `read_options` only say how."""

    @property
    def built_in(self) -> BuiltIn | None:
        """The built-in set that is chosen, if one is."""
        return None if self.upload or self.stored else BUILT_INS.get(self.source)

    @property
    def is_file(self) -> bool:
        """Whether corrections to reading apply."""
        return not (self.built_in or self.stored)

    @property
    def label(self) -> str:
        """The name to show for the table."""
        return self.built_in.label if self.built_in else Path(self.source).name

    def table(self, seed: int = 0) -> Table:
        """Return the table. The seed matters only to a generated one."""
        if self.stored:
            return self.stored
        built_in = self.built_in
        if (self.size, self.noise) != (None, None) and not (built_in and built_in.size):
            raise UserError(f"Size and noise apply to generated data sets, and {self.label} is not one.")
        if built_in and self.read_options != ReadOptions():
            raise UserError(f"Corrections to reading apply to files, and {self.label} is built in.")
        if built_in:
            size = check_range("size", self.size, SIZE_RANGE) or built_in.size or 0
            noise = check_range("noise", self.noise, NOISE_RANGE)
            return Table(built_in.make(size, built_in.noise if noise is None else noise, np.random.default_rng(seed)))
        table = self.read_file()
        self._ask_about(table)
        return table

    def read_file(self) -> Table:
        """Return a file's table, even if a question about it is still open."""
        return _read(self.upload or _version_of(self.source), self.label, self.read_options)

    def outline(self) -> Outline:
        """Return a file's format and sheets, which are known even if it holds no table."""
        return _outline(self.upload or _version_of(self.source))

    def _ask_about(self, table: Table) -> None:
        """Raise the first pressing question about a column that may be used."""
        ignored = {matching_name(name, table.names) for name in self.ignored}
        named = {matching_name(name, table.names) for name in (*self.targets, *self.inputs)}
        for name, question in table.questions.items():
            is_unused = name in ignored or (self.targets and self.inputs and name not in named)
            if question.is_pressing and not is_unused:
                raise Question(f"{self.label}: {question.cause}", question.advice, question.answers)

    def roles(self, table: Table) -> Roles:
        """Return what each of the table's columns is used for."""
        targets = self.targets or (self.built_in.targets if self.built_in else ())
        return assign_roles(table, targets, self.inputs, self.ignored, self.group)

    @property
    def is_truth_table(self) -> bool:
        """Whether it is a built-in set of which every row trains."""
        return bool(self.built_in and self.built_in.is_truth_table)

    @property
    def share_tested(self) -> float:
        """The share of the rows that are test rows."""
        share = check_range("test share", self.test_share, TEST_SHARE_RANGE)
        if share is not None:
            return share
        return 0 if self.is_truth_table else TEST_SHARE

    def problem(self, seed: int) -> Problem:
        """Return the problem of one run."""
        table = self.table(seed)
        return self.problem_of(table, self.roles(table), seed)

    def problem_of(self, table: Table, roles: Roles, seed: int, fold: Fold | None = None) -> Problem:
        """Return the problem on a table that is already read."""
        check_targets_vary(table, roles)
        return make_problem(
            table,
            roles,
            seed=seed,
            task=self.task,
            order=self.split,
            test_share=self.share_tested,
            scale_inputs=not self.is_truth_table,
            as_is=self.as_is,
            fold=fold,
        )


def folder_tables(folder: Path | None = None) -> list[DataChoice]:
    """Return the tables in a folder, or by default in the one that the environment names."""
    name = folder or os.environ.get(DATA_DIR_VARIABLE)
    paths = sorted(Path(name).glob("*")) if name else []
    return [DataChoice(str(path)) for path in paths if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~"]


def _version_of(source: str) -> Upload:
    """Return a file on disk, told from its other versions without reading it."""
    path = Path(source)
    try:
        status = path.stat()
    except (OSError, ValueError):
        raise UserError(f"{source!r} is neither a file nor a built-in data set ({', '.join(BUILT_INS)}).") from None
    return Upload(f"{path.resolve()} {status.st_mtime_ns} {status.st_size}", path)


@lru_cache(maxsize=3)
def _read(file: Upload, name: str, read_options: ReadOptions) -> Table:
    is_stored = isinstance(file.content, Path) and file.content.name == file.digest
    if is_stored and not _is_intact(file):
        raise UserError(f"{name} is damaged in the store. Upload it again.")
    return read_table(file.content, name, read_options)


@lru_cache(maxsize=1)
def _outline(file: Upload) -> Outline:
    return read_outline(file.content)


def _is_intact(file: Upload) -> bool:
    try:
        return Upload.of(file.read()).digest == file.digest
    except OSError:
        return False
