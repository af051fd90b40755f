"""Joining the source of several modules into one file."""

import ast
import inspect
from collections.abc import Iterable
from types import ModuleType


def joined_source(modules: Iterable[ModuleType]) -> tuple[str, str]:
    """Return the modules' imports from outside Neuro, and their definitions, as ASCII."""
    imports: set[str] = set()
    bodies = []
    for module in modules:
        source = inspect.getsource(module)
        statements = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
        imports.update(text for text in map(ast.unparse, statements) if not text.startswith("from neuro"))
        body = "\n".join(source.splitlines()[statements[-1].end_lineno :]).strip()
        bodies.append(f"# {module.__doc__ and module.__doc__.partition('.')[0]}.\n\n{body}")
    # Other characters occur only in strings and patterns, where an escape means the same.
    definitions = "\n\n\n".join(bodies).encode("ascii", "backslashreplace").decode()
    return "\n".join(sorted(imports, key=lambda text: (text.startswith("from"), text))), definitions
