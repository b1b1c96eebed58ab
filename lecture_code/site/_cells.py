"""Hand the page what it needs to run its from-scratch cells and check its exercises."""

import hashlib

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx

from lecture_code._manuscript import Page, definitions
from lecture_code.site._html import CELL, cells, data, render, soup
from lecture_code.site._runtime import runtime
from lecture_code.site._source import manuscript

_MANUAL = "book/appendix/running_the_book"


def mark_cells(_app: Sphinx, doctree: nodes.document) -> None:
    """Let each code cell be found in the HTML by its number in the notebook."""
    for node in doctree.findall(nodes.container):
        if node.get("nb_element") == "cell_code":
            node["classes"].append(f"{CELL}{node['cell_index']}")


def make_runnable(app: Sphinx, docname: str, page: Page, body: BeautifulSoup) -> None:
    code, scratch = page.code, page.tagged("scratch")
    jobs: dict[int, dict[str, object]] = {}
    for place, index in enumerate(scratch, start=1):
        # An edit is kept for as long as the book's own cell stays the same.
        version = hashlib.sha256(code[index].encode()).hexdigest()[:8]
        key = f"cell/{page.path.stem}/{version}"
        jobs[index] = {"key": key, "name": f"cell {place} from scratch"}
    # As in the notebook, an answer may call the functions written from scratch.
    shared = [code[index] for index in page.tagged("setup")]
    shared += [definitions(code[index]) for index in scratch]
    before = [{"name": "the book's code", "source": "\n\n".join(shared)}]
    for task in page.tasks:
        jobs[task.stub] = {
            "key": f"exercise/{task.exercise.name}",
            "name": f"Exercise {task.exercise.number}",
            "before": before,
            "check": code[task.check],
            "checker": task.checker,
            "function": task.function,
        }
    manual = _MANUAL in manuscript(app).pages and app.builder.get_relative_uri(
        docname, _MANUAL
    )
    for index, cell in cells(body).items():
        if job := jobs.get(index):
            if "checker" in job:
                for verdict in cell.select(".cell_output"):
                    verdict.decompose()
                cell.append(soup(render("no_runtime.html", manual=manual)))
            if runtime(app):
                cell["class"] = [*cell.get_attribute_list("class"), "lc-runnable"]  # type: ignore[assignment]
                cell.append(soup(data({**job, "source": code[index]})))
