"""A run's replay as one HTML file, which carries the live view's own scripts and styles and asks for nothing else."""

import json
import re
import tomllib
from html import escape
from string import Template

from neuro.data.encoder import Encoder
from neuro.export.replay_frames import ReplayFrames
from neuro.paths import ASSETS, WEB
from neuro.runs.snapshot import Snapshot
from neuro.tasks.task import Task
from neuro.views.svg import FONT_FAMILY
from neuro.views.text.file_names import figure_name, run_name
from neuro.views.text.summary import run_label
from neuro.words import printable, shortened

MOST_BYTES = 2_900_000
_STYLES = ("page.css", "live/view.css", "live/arena.css", "live/standalone.css")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


def replay_page(snapshot: Snapshot, encoder: Encoder, task: Task | None, *, with_rows: bool = False) -> bytes:
    """Return the replay of a run that has been scored. It shows rows of a user's table only `with_rows`."""
    frames = ReplayFrames(snapshot, encoder, task, with_rows)
    hides_rows = frames.scene and frames.scene.hides_rows
    fields = {
        "title": escape(printable(shortened(run_label(snapshot), 300))),
        "name": escape(figure_name(run_name(snapshot.recipe), "")),
        "note": "The table's rows are not in this file." if hides_rows else "",
        "generation": frames.moments[0].generation,
        "styles": _theme() + "".join(map(_asset, _STYLES)),
        "script": _bundle("standalone.js"),
    }
    page = Template(_asset("live/standalone.html"))
    room = MOST_BYTES - len(page.substitute(fields, frames="").encode())
    return page.substitute(fields, frames=json.dumps(frames.packed(room))).encode()


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _theme() -> str:
    """The app's colours, under the names that Streamlit gives them."""
    themes = tomllib.loads((WEB / ".streamlit" / "config.toml").read_text(encoding="utf-8"))["theme"]

    def variables(theme: str) -> str:
        colours = {name: value for name, value in themes[theme].items() if name.endswith("Color")}
        return "".join(f"--st-{re.sub('(?=[A-Z])', '-', name).lower()}: {value}; " for name, value in colours.items())

    return (
        f":root {{ font-family: {FONT_FAMILY}; {variables('light')}}}\n"
        f"@media (prefers-color-scheme: dark) {{ :root {{ {variables('dark')}}} }}\n"
    )


def _bundle(entry: str) -> str:
    """A module and all that it imports as one script. Each keeps a scope of its own, and hands on its exports."""
    blocks: dict[str, str] = {}

    def add(name: str) -> None:
        source = _asset(f"live/{name}")
        for _, imported in _IMPORT.findall(source):
            if imported not in blocks:
                add(imported)
        exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = modules["\2"];', source))
        blocks[name] = f'{{\n{body}modules["{name}"] = {{ {exports} }};\n}}\n'

    add(entry)
    return "const modules = {};\n" + "".join(blocks.values())
