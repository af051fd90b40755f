"""One browser's tables, each with its latest corrections, and the one that is on its Data page."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from neuro.data.choice import DataChoice, Upload, folder_tables
from neuro.data.corrections import carried_over, is_usable, uncorrected, with_columns_of, with_lines_of, with_targets
from neuro.data.names import distinct_names
from neuro.server.recipes import FIRST_DATA
from neuro.server.user_store import UserStore

DRAWING = "Your drawing"

_carried_over = lru_cache(maxsize=2)(carried_over)


class OwnTables:
    """A browser's uploads and drawings, the data folder's tables, and the one that is on its Data page."""

    def __init__(self, user_store: UserStore) -> None:
        self.user_store = user_store
        self.draft = FIRST_DATA
        """The table on the Data page, with the corrections so far."""
        self.drawings: dict[str, list[tuple[float, float, int]]] = {}
        self._folder_choices: dict[str, DataChoice] = {}

    def by_label(self) -> dict[str, DataChoice]:
        """Return every table with its latest corrections, in the order of the labels."""
        found = [self._folder_choices.get(data.source, data) for data in folder_tables()] + self.user_store.uploads
        tables = {}
        for label, data in zip(distinct_names(data.label for data in found), found, strict=True):
            tables[label] = data if label == data.label else replace(data, source=label)
        return dict(sorted(tables.items(), key=lambda item: item[0].casefold()))

    def latest(self, data: DataChoice) -> DataChoice:
        """Return the same file with its latest corrections, or `data` itself if none are kept."""
        return next((other for other in self._kept if is_same_file(data, other)), data)

    def add_upload(self, name: str, upload: Upload) -> None:
        """Put an uploaded table on the Data page. One that was here before has its corrections."""
        self.prepare(self._uploaded(DataChoice(name, upload=upload)))

    def prepare(self, data: DataChoice) -> None:
        """Put a table on the Data page. A file and its corrections are kept only if it can be used with them."""
        if data.is_file and is_usable(data):
            if data.upload:
                data = self.user_store.keep_upload(data)
            else:
                self._folder_choices[data.source] = data
        self.draft = data

    def set_read_option(self, name: str, value: Any) -> None:
        """Correct how the draft is read. If that changes its columns, the corrections that still apply stay."""
        data = replace(self.draft, read_options=replace(self.draft.read_options, **{name: value}))
        kept = self.latest(self.draft)
        if name == "sheet":
            data = with_lines_of(data, kept)
        if name in ("sheet", "separator", "header", "encoding"):
            data = with_columns_of(data, kept)
        self.prepare(data)

    def show(self, data: DataChoice) -> None:
        """Put a run's table on the Data page, with any corrections that were made since."""
        self.draft = self.latest(data)

    def show_drawing(self, upload: Upload | None, target: str) -> None:
        """Put drawn points on the Data page, or take them off. They are stored once they are evolved on."""
        if upload:
            self.draft = self._uploaded(DataChoice(DRAWING, (target,), upload=upload))
        elif _file_name(self.draft) == DRAWING:
            self.draft = FIRST_DATA

    def predicting(self, data: DataChoice, targets: Sequence[str]) -> DataChoice:
        """Return a run's table with its latest corrections and other targets."""
        return with_targets(self.latest(data), targets)

    def corrected_since(self, data: DataChoice) -> DataChoice | None:
        """Return a run's table with its latest corrections, if the run has others."""
        latest = self.latest(data)
        if data.stored:
            # A stored run has its own copy of the table, and only the name tells which file that was.
            latest = next((other for other in self._kept if other.label == data.label), data)
        is_same = replace(latest, source=data.source, upload=data.upload, stored=data.stored) == data
        return None if is_same else latest

    def offered_corrections(self) -> DataChoice | None:
        """Return the draft with the corrections of an earlier upload of its name, while it has none of its own."""
        draft = self.draft
        if not draft.upload or draft != uncorrected(draft):
            return None
        for earlier in self.user_store.uploads:
            if _file_name(earlier) == _file_name(draft) and earlier != uncorrected(earlier):
                offered = _carried_over(earlier, draft)
                return None if offered == draft or earlier.upload == draft.upload else offered
        return None

    def delete_upload(self, data: DataChoice) -> None:
        """Delete an upload, and take it off the Data page."""
        self.user_store.delete_upload(data)
        if self.draft.upload == data.upload:
            self.draft = FIRST_DATA

    @property
    def _kept(self) -> list[DataChoice]:
        return [*self._folder_choices.values(), *self.user_store.uploads]

    def _uploaded(self, data: DataChoice) -> DataChoice:
        """Return an upload with the corrections that it already has, under a name that no other table has."""
        known = next((other for other in self.user_store.all_uploads if is_same_file(data, other)), None)
        if known and _file_name(known) == _file_name(data):
            return replace(known, upload=data.upload)
        label = distinct_names([*self.by_label(), data.label])[-1]
        return replace(known or data, source=label, upload=data.upload)


def is_same_file(data: DataChoice, other: DataChoice) -> bool:
    """Return whether two choices read the same upload, or the same file on disk."""
    if data.upload or other.upload:
        return data.upload == other.upload
    return data.is_file and other.is_file and data.source == other.source


def _file_name(data: DataChoice) -> str:
    """Return a table's label without the number that tells it from others of its name."""
    return re.sub(r" \(\d+\)$", "", data.label)
