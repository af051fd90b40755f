"""Where the files that are not modules live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
# The wheel carries app.py and its folders inside the package; a checkout has them beside it.
WEB = PACKAGE / "web" if (PACKAGE / "web").is_dir() else PACKAGE.parent
ASSETS = WEB / "assets"

DATA_DIR_VARIABLE = "NEURO_DATA_DIR"
"""The environment variable that names a folder of tables for the picker."""
OPEN_RUN_VARIABLE = "NEURO_OPEN_RUN"
"""How `neuro app` tells the server of a run file to open."""
TASK_VARIABLE = "NEURO_TASK"
"""How `neuro app` tells the server of a task to offer: `gym:ID` or the path of a Python file."""


def home() -> Path:
    """Return the folder for stored runs."""
    return Path(os.environ.get("NEURO_HOME") or platformdirs.user_data_path("neuro", appauthor=False)).expanduser()
