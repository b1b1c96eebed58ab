"""Divide a problem set into the student's notebook and the marker's."""

import copy
import os
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lecture_code._course import _master
from lecture_code._course._master import Part, tagged, tags

PROMPT = "_Type your answer here, replacing this text._"
_SOLUTION = re.compile(r"(?m)^([ \t]*).*# BEGIN SOLUTION(?s:.*?)(# END SOLUTION.*|\Z)")


def write_handouts(masters: Path, out: Path, seed: int, *, short: bool) -> None:
    paths = sorted(masters.glob("*.ipynb")) if masters.is_dir() else [masters]
    if not paths or not masters.exists():
        raise ValueError(
            f"there is no master at {masters}. The masters are in book/problem_sets, "
            "in a clone of the book's repository."
        )
    targets = [out / who / path.name for path in paths for who in ("student", "marker")]
    for target in targets:
        if target.exists():
            raise ValueError(
                f"{target} exists, so nothing was written. Use a new folder."
            )
    os.environ["MPLBACKEND"] = "agg"
    notebooks = []
    for path in paths:
        master = _master.read(path)
        try:
            marker = _master.fill(master, seed, short=short)
        except ValueError as error:
            raise ValueError(f"in {path.name}, {error}") from error
        marker.metadata["lecture_code"]["set"] = path.stem
        notebooks += [handout(marker), marker]
    for target, notebook in zip(targets, notebooks, strict=True):
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8") as file:
            nbformat.write(notebook, file)
        print(f"Wrote {target}")
    print(f"Hand out {out / 'student'}. Keep {out / 'marker'}, which has the answers.")


def handout(marker: NotebookNode) -> NotebookNode:
    """The student's notebook, without any problem of which no part was set."""
    notebook = copy.deepcopy(marker)
    asked = {part.name for part in _master.parts(notebook)}
    cells: list[NotebookNode] = []
    # Read backwards, so that it is known whether a problem's opening is needed.
    parts_below: list[str] = []
    for section in reversed(_master.sections(notebook)):
        if isinstance(section, Part):
            parts_below.append(section.name)
            own, wanted = section.cells, section.name in asked
        else:
            own, wanted = section, not parts_below or bool(asked & set(parts_below))
            parts_below = []
        cells[:0] = own if wanted or own[0] is notebook.cells[0] else []
    notebook.cells = [cell for cell in cells if not tagged([cell], "hidden", "marker")]
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if "scheme" in tags(cell):
            cell.source, cell.metadata = PROMPT, NotebookNode()
        elif "answer" in tags(cell):
            cell.source = _SOLUTION.sub(_stub, cell.source)
        elif cell.cell_type == "markdown" or "check" in tags(cell):
            cell.metadata.update(deletable=False, editable=False)
    return notebook


def _stub(solution: re.Match[str]) -> str:
    indent = solution[1]
    return f"{indent}raise NotImplementedError" if indent else "# Your code goes here."
