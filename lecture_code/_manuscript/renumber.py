"""Number equations, figures and exercises in order, and rewrite every mention.

A number serves as a name until this runs, so move things about freely, and give each
new one any number that is not in use. It also divides the cells and links the mentions,
for JupyterLab. Run it as `make renumber`.
"""

import argparse
import posixpath
import re
from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TypeAlias

import nbformat

from lecture_code._manuscript import Book, Mention, Page, _jupyter, mentions

Numbering: TypeAlias = Mapping[tuple[str, str], str]
# From a kind and a new number, to the name of its page and the id of its cell.
Cells: TypeAlias = Mapping[tuple[str, str], tuple[str, str]]

# Only the models cite the book. Elsewhere in the package, a number is just a number.
_MODELS = [
    f"lecture_code/{folder}*.py"
    for folder in ("", "regression/", "networks/", "boltzmann/")
]
# As in a mean with its error: 71% (2.3).
_AFTER_A_NUMBER = re.compile(r"\b\d[\d.]*%? \(\Z")


def numbering(book: Book) -> Numbering:
    """From each kind and number as written, to the number that its place gives it."""
    new: dict[tuple[str, str], str] = {}
    for page in book.chapters.values():
        seen: Counter[str] = Counter()
        for part in page.numbered:
            if (part.kind, part.number) in new:
                raise ValueError(
                    f"{page.path.name} has a second {part.kind} {part.number}, so a "
                    "mention could mean either; give the new one an unused number."
                )
            seen[part.kind] += 1
            new[part.kind, part.number] = f"{page.chapter}.{seen[part.kind]}"
    return new


def renumbered(source: str, new: Numbering, where: Path, *, python: bool) -> str:
    for mention in reversed(mentions(source, python=python)):
        if (mention.kind, mention.number) not in new:
            raise ValueError(
                f"{where.name} mentions {mention.kind} {mention.number}, and there is "
                "none; correct it, or write a quantity as mathematics or code."
            )
        start, end = mention.span
        if doubt := _AFTER_A_NUMBER.search(source, max(start - 20, 0), start):
            raise ValueError(
                f'{where.name} has "{doubt[0]}{mention.number})", which may be a '
                "quantity; write it as mathematics or code, or put a word before it."
            )
        source = source[:start] + new[mention.kind, mention.number] + source[end:]
    return source


def _arranged(page: Page) -> Page:
    if page.path.suffix == ".md":
        return Page(page.path, _jupyter.plain(page.source))
    notebook = page.notebook | {"cells": _jupyter.arranged(page.cells)}
    return Page(page.path, nbformat.writes(nbformat.from_dict(notebook)))


def _address(cells: Cells, origin: str, mention: Mention) -> str:
    name, cell = cells[mention.kind, mention.number]
    file = posixpath.relpath(f"{name}.ipynb", posixpath.dirname(origin))
    return f"{'' if name == origin else file}#{_jupyter.TO_CELL}{cell}"


def changes(root: Path) -> dict[Path, str]:
    """The new text of each file that would change: pages, README and docstrings."""
    book = Book(root)
    before = {name: page for name, page in book.pages.items() if not page.guest}
    book.pages = {name: _arranged(page) for name, page in before.items()}
    new, texts = numbering(book), {}
    cells = {
        (kind, new[kind, old]): (name, book.pages[name].cells[part.cell].id)
        for (kind, old), (name, part) in book.numbers.items()
    }
    for name, page in book.pages.items():
        header = _jupyter.HEADER if page.of("equation") else ""
        for cell in page.cells:
            python = cell.cell_type == "code"
            cell.source = renumbered(cell.source, new, page.path, python=python)
            cell.source = _jupyter.linked(cell, partial(_address, cells, name))
        page.cells[0].source = header + page.cells[0].source
        if page.path.suffix == ".md":
            if page.cells[0].source != before[name].source:
                texts[page.path] = page.cells[0].source
        elif page.cells != before[name].cells:
            texts[page.path] = nbformat.writes(page.notebook) + "\n"
    plain = [*root.glob("README.md")]
    plain += [path for pattern in _MODELS for path in root.glob(pattern)]
    for path in plain:
        old = path.read_text("utf-8")
        text = renumbered(old, new, path, python=path.suffix == ".py")
        texts |= {path: text} if text != old else {}
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(prog="make renumber", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    try:
        texts = changes(parser.parse_args().folder)
    except ValueError as error:
        parser.exit(1, f"{error} Nothing was changed.\n")
    for path, text in texts.items():
        path.write_text(text, "utf-8", newline="\n")
    print(f"Renumbered {len(texts)} file(s).", *texts, sep="\n  ")


if __name__ == "__main__":
    main()
