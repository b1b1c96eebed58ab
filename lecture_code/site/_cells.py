"""Hand the page what it needs to run its cells, live figures and exercises."""

import ast
import hashlib
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx

from lecture_code._manuscript import Page, definitions, names
from lecture_code.site._html import CELL, cells, data, render, soup
from lecture_code.site._runtime import runtime
from lecture_code.site._source import manuscript

_MANUAL = "book/appendix/running_the_book"


def mark_cells(_app: Sphinx, doctree: nodes.document) -> None:
    """Let each code cell be found in the HTML by its number in the notebook."""
    for node in doctree.findall(nodes.container):
        if node.get("nb_element") == "cell_code":
            node["classes"].append(f"{CELL}{node['cell_index']}")


def _scratch(page: Page) -> dict[int, dict[str, Any]]:
    """An edit is kept under its key, for as long as the book's cell stays the same."""
    return {
        index: {
            "key": f"cell/{page.path.stem}/{version}",
            "name": f"cell {place} from scratch",
            "source": page.code[index],
        }
        for place, index in enumerate(page.tagged("scratch"), start=1)
        for version in [hashlib.sha256(page.code[index].encode()).hexdigest()[:8]]
    }


def make_live(app: Sphinx, page: Page, body: BeautifulSoup) -> None:
    """Give each live cell to the figure above it, with links to the code it calls."""
    scratch, shown = _scratch(page), cells(body)
    for index in page.tagged("live") if runtime(app) else ():
        source = page.code[index]
        figure = [part for part in page.of("figure") if part.cell < index][-1]
        kind = [n for n in ast.parse(source).body if isinstance(n, ast.ClassDef)][-1]
        wanted = names(source).borrowed
        called = [
            i
            for i in scratch
            if wanted & (n := names(page.code[i])).bound - {*n.imported}
        ]
        for cell in called:
            shown[cell]["id"] = f"code-{cell}"
            shown[cell].insert_after(soup(render("drives.html", figure=figure)))
        setup = [
            {"name": "the imports", "source": page.code[i]}
            for i in page.tagged("setup")
        ]
        job = {
            "name": f"the live Figure {figure.number}",
            "source": source,
            "class": kind.name,
            "invitation": (ast.get_docstring(kind) or "").partition(". ")[0].rstrip(".")
            + ".",
            "address": f"#code-{called[0]}" if called else "",
            "before": [*setup, *scratch.values()],
        }
        for stage in body.select(f"#{figure.anchor} .lc-stage"):
            stage.append(script := soup(data(job)).select("script")[0])
            script["class"] = "lc-hands-job"


def make_runnable(app: Sphinx, docname: str, page: Page, body: BeautifulSoup) -> None:
    code, scratch = page.code, page.tagged("scratch")
    jobs: dict[int, dict[str, object]] = {**_scratch(page)}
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
