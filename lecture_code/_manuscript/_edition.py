"""A page as it is handed out: without solutions or what was cut, or for elsewhere."""

import copy
import posixpath
import re
from collections.abc import Collection
from urllib.parse import unquote, urljoin

import nbformat
from nbformat import NotebookNode

from lecture_code._manuscript._jupyter import HEADER, anchor_of, plain
from lecture_code._manuscript._page import Page
from lecture_code._manuscript._parts import MARKDOWN

_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()\s#]+)\.(?:ipynb|md)(?:#[^()\s]*)?\)")
_ADDRESS = re.compile(r"\]\((?:([^()\s#:]+)\.(?:ipynb|md)|(?=#))(?:#([^()\s]*))?\)")
_SOLUTION = re.compile(
    r"\s*(?:\{solution(-start|-end)?\}|\{admonition\}.*\n:class: solution\b)"
)


def without_solutions(page: Page) -> Page:
    """The checks stay. Claims below the first exercise go: some state the answers."""
    first = min((part.cell for part in page.of("exercise")), default=len(page.cells))
    answers = {i for i in page.tagged("claims", "exercise-solution") if i > first}
    cells, within = copy.deepcopy(page.cells), False
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            cell.source, within = _unsolved(cell.source, within)
        elif within or index in answers:
            cell.source = ""
    return _with_cells(page, cells)


def _unsolved(source: str, within: bool) -> tuple[str, bool]:
    """The text outside solutions, and whether a `solution-start` is still open."""
    lines, kept, done = source.splitlines(keepends=True), [], 0
    for token in MARKDOWN.parse(source):
        if token.map and (fence := _SOLUTION.match(f"{token.info}\n{token.content}")):
            kept += [] if within else lines[done : token.map[0]]
            done, within = token.map[1], fence[1] == "-start"
    return "".join(kept + ([] if within else lines[done:])), within


def without_links(page: Page, name: str, cut: Collection[str]) -> Page:
    """Links to the cut pages become plain text, and a table loses their rows.

    A cell that is tagged `promise` goes whole, if it has such a link.
    """

    def is_cut(link: re.Match[str] | None) -> bool:
        folder = posixpath.dirname(name)
        return link is not None and posixpath.normpath(f"./{folder}/{link[2]}") in cut

    cells = copy.deepcopy(page.cells)
    for index in page.tagged("promise"):
        if any(map(is_cut, _LINK.finditer(cells[index].source))):
            cells[index].source = ""
    for cell in cells:
        if cell.cell_type == "markdown":
            lines = cell.source.splitlines(keepends=True)
            rows = {n for n, text in enumerate(lines) if is_cut(_LINK.match(text, 2))}
            gone = _lines_of_rows(cell.source, rows)
            cell.source = "".join(text for n, text in enumerate(lines) if n not in gone)
        cell.source = _LINK.sub(lambda m: m[1] if is_cut(m) else m[0], cell.source)
    return _with_cells(page, cells)


def _lines_of_rows(source: str, rows: set[int]) -> set[int]:
    """Those in tables. An emptied table goes whole, with the paragraph above it."""
    blocks = [t for t in MARKDOWN.parse(source) if t.map and t.level == 0]
    gone: set[int] = set()
    for above, block in zip([None, *blocks], blocks, strict=False):
        if block.type == "table_open" and block.map:
            start, end = block.map
            body = {*range(start + 2, end)}
            gone |= body & rows
            if body and body <= rows:
                if above and above.map and above.type == "paragraph_open":
                    start = above.map[0]
                gone |= {*range(start, end)}
    return gone


def without_jupyter(page: Page) -> Page:
    """For the site, which numbers nothing twice and makes its own links to numbers."""
    cells = copy.deepcopy(page.cells)
    for cell in cells:
        cell.source = plain(cell.source)
    return _with_cells(page, cells)


def links_from(text: str, address: str) -> str:
    """Markdown whose links lead where they would from the site's page at `address`."""

    def absolute(link: re.Match[str]) -> str:
        file = f"{link[1]}.html" if link[1] else ""
        fragment = f"#{anchor_of(unquote(link[2]))}" if link[2] else ""
        return f"]({urljoin(address, file + fragment)})"

    return _ADDRESS.sub(absolute, text)


def with_links_to(page: Page, address: str) -> Page:
    """For a notebook that stands alone: its links lead to its page at this address."""
    cells = copy.deepcopy(page.cells)
    for cell in cells:
        cell.source = links_from(cell.source.removeprefix(HEADER), address)
    return _with_cells(page, cells)


def _with_cells(page: Page, cells: list[NotebookNode]) -> Page:
    if cells == page.cells:
        return page
    if page.path.suffix == ".md":
        return Page(page.path, cells[0].source, guest=page.guest)
    notebook = copy.copy(page.notebook)
    notebook.cells = [cell for cell in cells if cell.source.strip()]
    return Page(page.path, nbformat.writes(notebook) + "\n", guest=page.guest)
