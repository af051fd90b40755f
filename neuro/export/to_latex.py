"""The formula, as a LaTeX document."""

from neuro.runs.model import Model
from neuro.views.text.formula import formula_lines


def write(model: Model) -> str:
    """Return the source of a document that shows the model's formula."""
    body = " \\\\\n".join(formula_lines(model, digits=6, width=70))
    return (
        "% Compile with LuaLaTeX or XeLaTeX if a name has letters beyond Latin.\n"
        "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{amsmath}\n\\allowdisplaybreaks\n"
        f"\\begin{{document}}\n\\begin{{align*}}\n{body}\n\\end{{align*}}\n\\end{{document}}\n"
    )
