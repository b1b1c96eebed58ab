"""Repairs to JupyterLab's MyST, which each live figure carries with it."""

# It would number every equation twice, and draw a box for `solution-end`. The cell
# under an exercise is its folded check, which holds the answer: a click should select
# it, and only the bar at its left open it.
STYLE = """<style>
.myst div:has(> a[title="Link to this Equation"]),
.myst aside.myst-exercise:has(.myst-exercise-body:empty) { display: none; }
.jp-Cell:has(aside.myst-exercise:last-child a[title="Link to this Exercise"]) + .jp-Cell
.jp-InputPlaceholder { pointer-events: none; }
</style>"""
