"""The form that takes a reader's own table, and the blank cell beside it."""

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from lecture_code._manuscript import Page, names
from lecture_code.site._html import data, render, soup
from lecture_code.site._runtime import runtime


def add_form(app: Sphinx, page: Page, body: BeautifulSoup) -> None:
    """It fills in the cell that binds `target`, and the next cell reads the table."""
    for place in body.find_all(id="lc-own") if runtime(app) else ():
        bound = [names(page.code[index]).bound for index in page.tagged("scratch")]
        settings = next(k for k, found in enumerate(bound) if "target" in found)
        blank = {
            "key": f"cell/{page.path.stem}/own",
            "name": "your own cell",
            "source": "# Your own code.\n",
            "follows": settings + 2,
            "before": [{"name": "plt", "source": "import matplotlib.pyplot as plt"}],
        }
        place.append(soup(render("own.html", settings=settings, blank=data(blank))))
        app.add_js_file("own.js", loading_method="defer", priority=900)
        app.add_css_file("own.css", priority=900)
