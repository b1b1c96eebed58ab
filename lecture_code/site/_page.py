"""The changes that are simpler to make in a page's HTML than in its tree."""

from typing import Any

from bs4 import BeautifulSoup, Comment
from sphinx.application import Sphinx

from lecture_code._manuscript import Page
from lecture_code.site import (
    _cells,
    _downloads,
    _folds,
    _path,
    _progress,
    _questions,
    _search,
    _slides,
)
from lecture_code.site._html import render, soup
from lecture_code.site._mathematics import typeset
from lecture_code.site._source import manuscript

_PROGRESS = "book/appendix/progress"


def finish(
    app: Sphinx, docname: str, _template: str, context: dict[str, Any], _tree: object
) -> None:
    if (page := manuscript(app).pages.get(docname)) is None:
        return
    body, contents = soup(context["body"]), soup(context.get("toc", ""))
    for comment in body.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    _cells.make_live(app, page, body)
    _slides.write_deck(app, docname, page, body)
    _questions.mark_choices(page, body)
    _cells.make_runnable(app, docname, page, body)
    _progress.mark(page, body)
    _progress.fill_list(app, docname, body)
    _add_tools(app, docname, page, body)
    _folds.fold_boxes(body)
    context["lecture_code_backstage"] = _folds.hide_code(body)
    _search.collect(app, docname, page, soup(str(body)))
    _path.lead_on(app, docname, body)
    _path.open_book(app, docname, body)
    _mend_markup(page, body)
    for html in (body, contents):
        typeset(app, html, docname)
    context.update(body=str(body), toc=str(contents))


def _mend_markup(page: Page, body: BeautifulSoup) -> None:
    for table in body.select("table.docutils"):
        table.wrap(body.new_tag("div", attrs={"class": "lc-wide"}))
    # This role is obsolete, and leaves the list of works with no items.
    for entry in body.select("[role=doc-biblioentry]"):
        entry["role"] = "listitem"
    # A heading's link to itself would be read out as a part of the heading.
    for link in body.select(".headerlink"):
        link.attrs.update({"aria-hidden": "true", "tabindex": "-1"})
    if page.chapter and body.h1:
        body.h1["class"] = "lc-chapter"


def _add_tools(app: Sphinx, docname: str, page: Page, body: BeautifulSoup) -> None:
    """Links to what the build makes beside the pages."""
    root, pages = "../" * docname.count("/"), manuscript(app).pages
    for place in body.find_all(id="lc-wheel"):
        place.append(soup(render("wheel.html", root=root, wheel=_downloads.WHEEL)))
    links = {}
    if deck := _slides.address(page):
        links["Slides"] = root + deck
    elif docname == app.config.root_doc and any(map(_slides.address, pages.values())):
        links["Slides"] = f"{root}slides/index.html"
    if page.code and docname != app.config.root_doc:
        links["Notebook"] = f"{root}_sources/{docname}{page.path.suffix}"
    if page.chapter and (colab := _downloads.colab_address(app, page)):
        links["Open in Colab"] = colab
    if links and _PROGRESS in pages:
        links["Your progress"] = app.builder.get_relative_uri(docname, _PROGRESS)
    if links and body.h1:
        body.h1.insert_after(soup(render("tools.html", links=links)))
