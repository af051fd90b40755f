"""Where the files that are not modules live."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# The wheel carries app.py and its folders inside the package; a checkout has them beside it.
WEB = PACKAGE / "web" if (PACKAGE / "web").is_dir() else PACKAGE.parent
ASSETS = WEB / "assets"

DATA_DIR_VARIABLE = "NEURO_DATA_DIR"
"""The environment variable that names a folder of tables for the picker."""
