"""Child processes that do not outlive their parent."""

import os
import threading
import time
from contextlib import suppress

import psutil

_LOOK_EVERY_SECONDS = 0.2


def exit_with_parent(parent_id: int) -> None:
    """End this process as soon as its parent has ended, however that happens and whatever this one is doing."""
    threading.Thread(target=_watch, args=(parent_id,), name="neuro-parent-watch", daemon=True).start()


def _watch(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_LOOK_EVERY_SECONDS)
    os._exit(1)
