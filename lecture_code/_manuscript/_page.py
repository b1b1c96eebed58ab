"""One notebook or Markdown page, read into its parts."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from types import ModuleType

import nbformat
from nbformat import NotebookNode

from lecture_code._manuscript._jupyter import plain
from lecture_code._manuscript._parts import (
    NUMBERED,
    Part,
    definitions,
    in_code,
    in_markdown,
    syntax,
)

DEEPER = "Going deeper"


@dataclass(frozen=True)
class Task:
    """A coding exercise: the numbers of its three cells, and the names in them."""

    exercise: Part
    check: int
    stub: int
    solution: int | None
    checker: str
    function: str


def title_of(notebook: NotebookNode) -> str:
    """Its first heading."""
    texts = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    parts = (part for text in texts for part in in_markdown(text, 0))
    return next((part.title for part in parts if part.kind == "section"), "")


def _in_prose(source: str, cell: int) -> Iterator[Part]:
    """Slides and quizzes take the words without the links that JupyterLab needs."""
    return in_markdown(plain(source), cell)


class Page:
    """A Markdown file is read as a notebook with one cell.

    A guest is a lecturer's own page, whose numbers have nothing to do with the book's.
    """

    def __init__(
        self, path: Path, source: str | None = None, *, guest: bool = False
    ) -> None:
        self.path, self.guest = path, guest
        self.source = source = path.read_text("utf-8-sig") if source is None else source
        self.notebook: NotebookNode = (
            nbformat.reads(source, as_version=4)
            if path.suffix == ".ipynb"
            else nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(source)])
        )
        self.cells: list[NotebookNode] = self.notebook.cells
        digits = re.match(r"\d+", path.name)
        self.chapter = int(digits[0]) if digits and not guest else None

    def scratch(self) -> ModuleType:
        """Its imports and from-scratch functions, for a script or an answer to call."""
        made = ModuleType(self.path.stem)
        for index in self.tagged("setup", "scratch"):
            exec(definitions(self.code[index]), vars(made))
        return made

    @cached_property
    def parts(self) -> list[Part]:
        """Everything on the page in order, each box followed by what it holds."""
        readers = {"markdown": _in_prose, "code": in_code}
        return [
            part
            for index, cell in enumerate(self.cells)
            if cell.cell_type in readers
            for outer in readers[cell.cell_type](cell.source, index)
            for part in outer.walk()
        ]

    def of(self, *kinds: str) -> list[Part]:
        return [part for part in self.parts if part.kind in kinds]

    @property
    def title(self) -> str:
        return title_of(self.notebook)

    @property
    def numbered(self) -> list[Part]:
        return [part for part in self.of(*NUMBERED) if part.number and self.chapter]

    @property
    def core(self) -> list[Part]:
        """The parts above "Going deeper"."""
        return list(
            takewhile(lambda p: (p.kind, p.title) != ("section", DEEPER), self.parts)
        )

    def under(self, title: str) -> list[Part]:
        """The parts between this heading and the next."""
        rest = dropwhile(lambda p: (p.kind, p.title) != ("section", title), self.parts)
        return list(takewhile(lambda p: p.kind != "section", islice(rest, 1, None)))

    def tags(self, cell: int) -> list[str]:
        return list(self.cells[cell].metadata.get("tags", []))

    def tagged(self, *tags: str) -> list[int]:
        """The numbers of the cells that have any of these tags."""
        return [i for i in range(len(self.cells)) if {*tags} & {*self.tags(i)}]

    @property
    def code(self) -> dict[int, str]:
        return {part.cell: part.text for part in self.of("code")}

    @property
    def tasks(self) -> list[Task]:
        """Each stub, which ends with `checker.check(function)`, and its neighbours."""
        tasks = []
        for stub in self.tagged("exercise-stub"):
            match syntax(self.cells[stub].source).body[-1]:
                case ast.Expr(
                    ast.Call(ast.Attribute(ast.Name(checker)), [ast.Name(function)])
                ):
                    exercise = [e for e in self.of("exercise") if e.cell < stub][-1]
                    check = max(i for i in self.tagged("exercise-check") if i < stub)
                    later = self.tagged("exercise-solution")
                    solved = next((i for i in later if i > stub), None)
                    tasks.append(Task(exercise, check, stub, solved, checker, function))
        return tasks
