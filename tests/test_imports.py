"""Importing the package does nothing."""

import json
import subprocess
import sys

from neuro.paths import PACKAGE

IMPORT_EVERYTHING = """
import importlib, json, os, pkgutil, sys, threading

ours = tuple(sys.argv[1:])
opened = []

def note(event, arguments):
    if event in ("open", "sqlite3.connect") and not isinstance(arguments[0], int):
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if path.startswith(ours) and not path.endswith(".py") and ".pyc" not in path:
            opened.append(path)

sys.addaudithook(note)
import neuro

names = [module.name for module in pkgutil.walk_packages(neuro.__path__, "neuro.")]
for name in names:
    importlib.import_module(name)
threads = [thread.name for thread in threading.enumerate()]
print(json.dumps({"modules": len(names), "threads": threads, "opened": opened}))
"""


def test_importing_every_module_starts_no_thread_and_opens_no_file(home):
    ours = [PACKAGE, *(PACKAGE.parent / folder for folder in ("assets", "pages")), home]
    command = [sys.executable, "-c", IMPORT_EVERYTHING, *map(str, ours)]
    found = json.loads(subprocess.run(command, cwd=PACKAGE.parent, stdout=subprocess.PIPE, check=True).stdout)
    assert found.pop("modules") > 200
    assert found == {"threads": ["MainThread"], "opened": []}
    assert not home.exists()
