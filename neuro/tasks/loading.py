"""Tasks by name: a world, `gym:ID`, or a Python file that defines `task`.

The last two run code, so they must come from the command line or Python, and never from an upload, link or run file.
"""

import difflib
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neuro.data.builtin import BUILT_INS
from neuro.errors import UserError
from neuro.tasks.gym import GYM_PREFIX
from neuro.tasks.worlds import WORLDS, is_world_name

if TYPE_CHECKING:
    from neuro.tasks.task import Task

_EXAMPLE = "task = neuro.FitnessTask(fitness, inputs=2, outputs=1)"


def is_task_name(name: str | Path) -> bool:
    """Return whether a name stands for a task rather than for a table."""
    return is_world_name(str(name)) or str(name).startswith(GYM_PREFIX) or str(name).lower().endswith(".py")


def check_spelling(name: str) -> None:
    """Refuse a name that stands for no table or task, if it is close to a world's."""
    if is_task_name(name) or name in BUILT_INS or Path(name).name != name or "." in name or os.path.lexists(name):
        return
    closest = difflib.get_close_matches(name.lower()[:40], [*WORLDS, *BUILT_INS], n=1)
    if closest and closest[0] in WORLDS:
        raise UserError(
            f"There is no file or world {name!r}. Did you mean {closest[0]}? The worlds are: {', '.join(WORLDS)}."
        )


def load_task(name: str | Path) -> "Task":
    """Return the task with this name."""
    if not is_task_name(name):
        check_spelling(str(name))
        raise UserError(f"{name} is not a task. Give a world, gym:ID, or a .py file that defines `task`.")
    if is_world_name(str(name)):
        from neuro.tasks.worlds.task import world_task

        return world_task(str(name))
    if str(name).startswith(GYM_PREFIX):
        from neuro.tasks.gym.task import GymTask

        return GymTask(str(name).removeprefix(GYM_PREFIX))
    return _load_file(Path(name).expanduser())


def allow_imports_beside(file: Path) -> None:
    """Let `import` find the modules in a file's folder, as it does for a script."""
    if str(file.parent) not in sys.path:
        sys.path.insert(0, str(file.parent))


def _load_file(path: Path) -> "Task":
    from neuro.tasks.task import Task

    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    path = path.resolve()
    names = _run_file(path)
    if "task" not in names:
        raise UserError(f"{path.name} does not define `task`. Add a line such as this, not indented: {_EXAMPLE}")
    task = names["task"]
    if not isinstance(task, Task):
        raise UserError(f"`task` in {path.name} is of type {type(task).__name__}. It must be a task: {_EXAMPLE}")
    task.label = path.name
    task.source_file = path
    task.runs_users_code = True
    return task


def _run_file(path: Path) -> dict[str, Any]:
    """Return the names that a file defines. It is not kept as a module, so its functions go to workers whole."""
    from neuro.tasks.failures import task_error
    from neuro.tasks.task import TaskError

    allow_imports_beside(path)
    try:
        with redirect_stdout(sys.stderr):
            return runpy.run_path(str(path), run_name="neuro_task_file")
    except SyntaxError as error:
        where = Path(error.filename or path).name
        if error.lineno:
            where += f", line {error.lineno}"
        raise TaskError(f"There is a syntax error in {where}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        raise task_error(error) from None
