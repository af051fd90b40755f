"""Telling the user where their own code failed."""

import site
import sysconfig
import traceback
from pathlib import Path

from neuro.errors import UserError
from neuro.tasks.task import TaskError

_MOST_CHARACTERS = 1000


def task_error(error: BaseException) -> TaskError:
    """Return an error that names this exception and the line of the user's file. Its note is the whole traceback."""
    what = type(error).__name__
    if isinstance(error, UserError):
        what = str(error)
    elif isinstance(error, SystemExit):
        what = f"sys.exit({error.code!r}) was called."
    elif str(error):
        what += f": {error}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users_file(frame.filename)]
    where = ""
    if frames:
        where = f" in {Path(frames[-1].filename).name}, line {frames[-1].lineno}"
    failure = TaskError(f"The task failed{where}: {what[:_MOST_CHARACTERS]}")
    failure.add_note("".join(traceback.format_exception(error)).rstrip())
    return failure


def _is_users_file(name: str) -> bool:
    libraries = [str(Path(__file__).parents[1]), sysconfig.get_path("stdlib"), site.getusersitepackages()]
    libraries += site.getsitepackages()
    is_source = name.endswith(".py") or name.startswith("<")  # A compiled extension's frames name .pyx files.
    return is_source and not name.startswith("<frozen") and not any(map(Path(name).is_relative_to, libraries))
