"""The garbage collector's setting for commands and workers."""

import atexit
import gc

_YOUNG_OBJECTS = 100_000


def collect_seldom() -> None:
    """Make garbage collection rare. Most of a short process is imports, which make many objects and no garbage."""
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
