"""Uploading a run file, or a zip of several, such as the Runs page downloads."""

import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from neuro.errors import UserError
from neuro.server.user_store import UserStore
from neuro.storage.archive import MANIFEST, ZIP_ERRORS, check_size, read_member
from neuro.storage.run_file import SUFFIX

MAX_ZIPPED_FILES = 5000
MAX_ZIPPED_BYTES = 100 * 2**20


@dataclass
class UploadReport:
    """How many runs an upload added, and a message for each file that was refused."""

    n_added: int = 0
    refusals: list[str] = field(default_factory=list)


def add_runs(user_store: UserStore, report: UploadReport, name: str, content: bytes) -> None:
    """Store the runs of one uploaded file, and add to the report. A refused run does not stop the others."""
    try:
        files = _files_in(content) or [(name, lambda: content)]
    except UserError as error:
        report.refusals.append(f"{name}: {error} Unpack it, and upload its files.")
        return
    # A zip lists its runs as the page does, newest first.
    for file_name, read in reversed(files):
        try:
            user_store.add_run_file(file_name, read())
            report.n_added += 1
        except UserError as error:
            prefix = f"{file_name}: "
            report.refusals.append(prefix + str(error).removeprefix(prefix))


def _files_in(content: bytes) -> list[tuple[str, Callable[[], bytes]]]:
    """Return the name of each file in a zip of runs, with a function that reads it. Anything else has none."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except ZIP_ERRORS:
        return []
    names = archive.namelist()
    if MANIFEST in names or not any(name.endswith(SUFFIX) for name in names):
        return []
    members = [member for member in archive.infolist() if not member.is_dir() and not _is_hidden(member)]
    if len(members) > MAX_ZIPPED_FILES:
        raise UserError(f"It holds {len(members):,} files, and the limit is {MAX_ZIPPED_FILES:,}.")
    check_size(sum(member.file_size for member in members), MAX_ZIPPED_BYTES)
    return [(PurePosixPath(member.filename).name, partial(_read, archive, member)) for member in members]


def _is_hidden(member: zipfile.ZipInfo) -> bool:
    """Return whether it is a file that the system adds to a zip, such as `.DS_Store`."""
    return PurePosixPath(member.filename).name.startswith(".")


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with suppress(*ZIP_ERRORS):
        return read_member(archive, member)
    raise UserError("It cannot be unpacked from the zip, which is damaged, encrypted or compressed in a rare way.")
