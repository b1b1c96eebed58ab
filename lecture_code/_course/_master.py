"""Read a problem set's master into its parts, and fill in one class's numbers."""

import ast
import copy
import io
import itertools
import re
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from nbformat import NotebookNode

SEED = re.compile(r"^SEED = (\d+)", re.MULTILINE)
_HEADING = re.compile(r"### (\d+[a-z])\. .*\(.*?(\d+) marks?\)$", re.MULTILINE)
_BLANK = re.compile(r"<<(.+?)>>")
_QUESTION = re.compile(r"^\d+\. ", re.MULTILINE)
LARGEST_MB = 50
_VERSION = 2


@dataclass(frozen=True)
class Part:
    """What earns one mark in the table: a heading's cell, and those to the next."""

    name: str
    marks: int
    cells: list[NotebookNode]

    @property
    def title(self) -> str:
        return first_line(self.cells[0]).removeprefix("### ")

    @property
    def written(self) -> bool:
        return not tagged(self.cells, "hidden")

    @property
    def function(self) -> str:
        """The name of the function that a coding part asks for."""
        return ast.unparse(_expected(tagged(self.cells, "hidden")[0].source)[-1])

    @property
    def minutes(self) -> int:
        """A guess: 25 for a function, and 10 for a question, or 15 if it needs code."""
        if not self.written:
            return 25
        questions = len(_QUESTION.findall(self.cells[0].source)) or 1
        return questions * (15 if tagged(self.cells, "answer") else 10)


def hours(parts: list[Part]) -> float:
    return round(sum(part.minutes for part in parts) / 30) / 2


def read(path: Path) -> NotebookNode:
    """The notebook in a file of any name. A ValueError says why there is none."""
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise ValueError(f"{path.name} is larger than {LARGEST_MB} MB.")
    if not (content := path.read_bytes()).strip():
        raise ValueError(f"{path.name} is empty.")
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        for cell in notebook.cells:
            # A cell that cannot be read is to fail here, and not in the marking.
            first_line(cell), tags(cell), cell.cell_type
    except Exception as error:  # nbformat raises many kinds on JSON of another shape.
        raise ValueError(f"{path.name} is not a Jupyter notebook.") from error
    return notebook


def first_line(cell: NotebookNode) -> str:
    return cell.source.strip().partition("\n")[0].strip()


def tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))


def tagged(cells: list[NotebookNode], *wanted: str) -> list[NotebookNode]:
    return [cell for cell in cells if set(wanted) & set(tags(cell))]


def sections(notebook: NotebookNode) -> list[Part | list[NotebookNode]]:
    """The cells, divided at each that begins with a heading."""
    cells = notebook.cells
    starts = [
        index
        for index, cell in enumerate(cells)
        if not index or (cell.cell_type == "markdown" and cell.source.startswith("#"))
    ]
    return [_section(cells[a:b]) for a, b in itertools.pairwise([*starts, len(cells)])]


def parts(notebook: NotebookNode) -> list[Part]:
    """Those that the class was set."""
    found = [part for part in sections(notebook) if isinstance(part, Part)]
    if not found or len({part.name for part in found}) < len(found):
        raise ValueError(
            "a problem set needs parts with different numbers, each headed like "
            '"### 1a. A title (chapter 1, 5 marks)".'
        )
    if notebook.metadata.get("lecture_code", {}).get("short"):
        found = [part for part in found if "short" in tags(part.cells[0])]
        if not found:
            raise ValueError("no part's heading is tagged `short`.")
    return found


def forbids_changes_in_words(marker: NotebookNode, part: Part) -> bool:
    """A marker's notebook of version 1 has no `unchanged=`, so its text decides."""
    text = marker.cells[0].source + part.cells[0].source
    version = marker.metadata.get("lecture_code", {}).get("version", 1)
    return version == 1 and bool(re.search("Do not change the (arrays|network)", text))


def _section(cells: list[NotebookNode]) -> Part | list[NotebookNode]:
    heading = _HEADING.match(cells[0].source)
    if not heading:
        # Outside a part, these would be left in the student's notebook.
        if tagged(cells, "answer", "scheme", "hidden"):
            raise ValueError(
                f'"{first_line(cells[0])}" has an answer, a scheme or a test, so it '
                'must be headed like "### 1a. A title (chapter 1, 5 marks)".'
            )
        return cells
    part = Part(heading[1], int(heading[2]), cells)
    marking = tagged(cells, "scheme", "hidden")
    if len(marking) != 1:
        raise ValueError(
            f"part {part.name} needs one cell tagged `scheme` or `hidden`, and has "
            f"{len(marking)}. Is this a student's notebook?"
        )
    if not part.written and not _expected(marking[0].source):
        raise ValueError(f"the hidden cell of part {part.name} has no `expected=`.")
    for cell in cells:
        if ("answer" in tags(cell)) != ("# BEGIN SOLUTION" in cell.source):
            raise ValueError(
                f"in part {part.name}, the tag `answer` and the line "
                "`# BEGIN SOLUTION` must go together."
            )
    return part


def fill(master: NotebookNode, seed: int, *, short: bool = False) -> NotebookNode:
    """Run a master with this seed, and write the results into its text and checks."""
    notebook = copy.deepcopy(master)
    settings = {"seed": seed, "short": short, "version": _VERSION}
    notebook.metadata["lecture_code"] = settings
    asked = parts(notebook)
    names: dict[str, Any] = {
        "__name__": "__main__",
        "HOURS": hours(asked),
        "MARKS": sum(part.marks for part in asked),
        "NUMPY": np.__version__,
    }
    if not any(SEED.search(cell.source) for cell in tagged(notebook.cells, "setup")):
        raise ValueError("no cell tagged `setup` has the line `SEED = 0`.")
    for number, cell in enumerate(notebook.cells, start=1):
        try:
            with redirect_stdout(io.StringIO()):
                _fill_cell(cell, seed, names)
        except Exception as error:
            raise ValueError(
                f"cell {number} fails with the seed {seed}: {error!r}. "
                "If the master runs as it stands, choose another seed."
            ) from error
    return notebook


def _fill_cell(cell: NotebookNode, seed: int, names: dict[str, Any]) -> None:
    if cell.cell_type == "markdown":
        cell.source = _BLANK.sub(
            lambda m: eval(f"f'''{{{m[1]}}}'''", names), cell.source
        )
    elif cell.cell_type == "code":
        cell.source = SEED.sub(f"SEED = {seed}", cell.source)
        cell.outputs, cell.execution_count = [], None
        exec(cell.source, names)
    if "check" in tags(cell):
        for node in _expected(source := cell.source):
            value = _literal(eval(ast.unparse(node), names))
            call = ast.get_source_segment(source, node)
            cell.source = cell.source.replace(f"expected={call}", f"expected={value}")


def _expected(source: str) -> list[ast.expr]:
    return [
        node.value
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.keyword) and node.arg == "expected"
    ]


def _literal(value: object) -> str:
    """Code for a number, an array or a tuple of those, to six significant figures."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))})"
    rounded = np.vectorize(lambda number: float(f"{number:.6g}"))(value)
    return repr(rounded.tolist())
