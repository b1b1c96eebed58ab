"""Settings for Jupyter, and repairs to its MyST that each figure carries with it."""

import uuid

from IPython.core.getipython import get_ipython

# A cell's own plots should be as sharp as the book's figures.
if shell := get_ipython():
    shell.config.InlineBackend.setdefault("figure_formats", ["retina"])

# It would number every equation twice, and draw a box for `solution-end`. The cell
# under an exercise is its folded check, which holds the answer: a click should select
# it, and only the bar at its left open it.
STYLE = """<style>
.myst div:has(> a[title="Link to this Equation"]),
.myst aside.myst-exercise:has(.myst-exercise-body:empty) { display: none; }
.jp-Cell:has(aside.myst-exercise:last-child a[title="Link to this Exercise"]) + .jp-Cell
.jp-InputPlaceholder { pointer-events: none; }
</style>"""


def stand_in(picture: str) -> tuple[str, str]:
    """HTML for a reopened notebook, and HTML that hides it while its widget lives.

    A widget dies with its kernel, and JupyterLab then says only "model not found".
    """
    name = f"lc-{uuid.uuid4().hex}"
    dead = f".jp-OutputArea-child:has(#{name}) + * .jupyter-widgets:not(:has(*))"
    saved = (
        f'<div id="{name}"><style>{dead} {{ display: none; }}</style>'
        "<p><b>This is a saved picture.</b> To bring back its sliders, choose "
        f"Run ▸ Run All Cells.</p>{picture}</div>"
    )
    return saved, f"<style>#{name} {{ display: none; }}</style>"
