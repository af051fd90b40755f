"""The formula, as a LaTeX document."""

from neuro.runs.model import Model
from neuro.views.text.formula import formula_pages


def write(model: Model) -> str:
    """Return the source of a document that shows the model's formula."""
    pages = formula_pages(model, digits=6, width=70, height=32)
    body = "\\newpage\n".join(f"\\begin{{align*}}\n{page}\n\\end{{align*}}\n" for page in pages)
    return (
        "% Compile with LuaLaTeX or XeLaTeX if a name has letters beyond Latin.\n"
        "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{amsmath}\n"
        f"\\begin{{document}}\n{body}\\end{{document}}\n"
    )
