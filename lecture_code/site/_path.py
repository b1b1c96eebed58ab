"""The short path: the chapters that the welcome page lists under "Start here"."""

from pathlib import PurePosixPath

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.config import Config

from lecture_code._manuscript import to_html
from lecture_code.site._html import render, soup
from lecture_code.site._source import manuscript

WELCOME = "book/index"


def read(app: Sphinx, config: Config) -> None:
    """Keep it as a setting, so that every page is written again when it changes."""
    book = manuscript(app)
    parts = book.pages[WELCOME].under("Start here") if WELCOME in book.pages else []
    tables = soup("".join(to_html(part.text) for part in parts if part.kind == "table"))
    names = {page.path.name: name for name, page in book.chapters.items()}
    files = [PurePosixPath(str(a["href"])).name for a in tables.select("td a")]
    config.lecture_code_path = [names[file] for file in files if file in names]


def lead_on(app: Sphinx, docname: str, body: BeautifulSoup) -> None:
    """Say where a chapter's core ends, and where to go from there."""
    chapters, path = manuscript(app).chapters, app.config.lecture_code_path
    if docname not in chapters:
        return
    order = path if docname in path else list(chapters)
    steps = [
        (app.builder.get_relative_uri(docname, name), chapters[name]) for name in order
    ]
    values = {
        "steps": steps,
        "here": order.index(docname),
        "on_path": docname in path,
        "all": f"{app.builder.get_relative_uri(docname, WELCOME)}#all-the-chapters",
    }
    if deeper := body.find("section", id="going-deeper"):
        deeper.insert_before(soup(render("onward.html", core=True, **values)))
    if docname in path:
        body.append(soup(render("onward.html", core=False, **values)))


def open_book(app: Sphinx, docname: str, body: BeautifulSoup) -> None:
    """Set the welcome page's title, opening and a button beside its first figure."""
    chapters = manuscript(app).chapters
    if docname != WELCOME or not (chapters and body.h1):
        return
    first = [*app.config.lecture_code_path, *chapters][0]
    address = app.builder.get_relative_uri(docname, first)
    hero = soup(render("hero.html", address=address, page=chapters[first]))
    (words,), (picture,), (begin,) = map(
        hero.select, (".lc-hero-words", ".lc-hero-picture", ".lc-begin")
    )
    title = body.h1
    opening = title.find_next_siblings(["p", "div"])
    title.insert_before(hero)
    begin.insert_before(title)
    for element in opening:
        if "lc-tools" in element.get_attribute_list("class"):
            words.append(element)
        elif element.name == "p":
            begin.insert_before(element)
        elif figure := element.find("figure"):
            picture.append(figure)
