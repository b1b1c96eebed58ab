"""The book's pages, found from its files, so that a new chapter is tested unasked."""

import functools
import shutil
from pathlib import Path

import nbformat
import pypdfium2

from lecture_code._manuscript import Page, definitions

ROOT = Path(__file__).parents[1]
HTML = ROOT / "_build/html"
# The problem sets' masters are not pages. `tests/course` has their tests.
MASTERS = sorted((ROOT / "book/problem_sets").glob("*.ipynb"))
PAGES = sorted(
    (
        path
        for path in (ROOT / "book").rglob("*")
        if path.suffix in {".ipynb", ".md"}
        and not {".ipynb_checkpoints", "problem_sets"} & set(path.parts)
    ),
    key=lambda path: path.name,
)
NOTEBOOKS = [path for path in PAGES if path.suffix == ".ipynb"]
CHAPTERS = [path for path in NOTEBOOKS if path.name[0].isdigit()]

read = functools.cache(Page)


def name(path):
    return path.stem


def built(path, site=HTML):
    return site / path.relative_to(ROOT).with_suffix(".html")


def cells(path):
    return read(path).cells


def tagged(path, *tags):
    return [cells(path)[index] for index in read(path).tagged(*tags)]


def solution_name(task):
    return task.checker.replace("_exercise", "_solution")


def answer(page, task):
    """The book's solution to a coding exercise, under the name that the stub has."""
    source = definitions(page.code[task.solution])
    return source.replace(solution_name(task), task.function)


def lend_runtime(folder):
    """Spare a small book the download that the real one has already made."""
    shutil.copytree(ROOT / "_build/.runtime", folder / "_build/.runtime")


def printed_text(pdf):
    """Each page's. pypdf takes twenty times as long to read a book."""
    with pypdfium2.PdfDocument(pdf) as pages:
        return [p.get_textpage().get_text_range().replace("\r", "") for p in pages]


def write_notebook(path, *sources):
    notebook = nbformat.v4.new_notebook(
        cells=[
            nbformat.v4.new_markdown_cell("# A trial"),
            *map(nbformat.v4.new_code_cell, sources),
        ],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, path)
