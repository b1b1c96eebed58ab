"""What a reader can finish, marked in each chapter and listed on the progress page."""

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from lecture_code._manuscript import Page, Part
from lecture_code.site._html import render, soup
from lecture_code.site._source import manuscript


def key(page: Page, part: Part) -> str:
    """Where the browser keeps it. Labels are unique in a book, and names in a page."""
    within = f"{page.path.stem}/" if part.kind == "question" else ""
    return f"{part.kind}/{within}{part.name}"


def mark(page: Page, body: BeautifulSoup) -> None:
    """Questions, and the exercises that have no check, are ticked off in the page."""
    checked = [task.exercise for task in page.tasks]
    boxes = {
        box.get("id"): box for box in body.find_all(class_=["question", "exercise"])
    }
    for part in page.of("question", "exercise"):
        if part not in checked and part.name in boxes:
            boxes[part.name]["data-key"] = key(page, part)
    if page.chapter and body.h1:
        body.h1["data-chapter"] = page.path.stem


def fill_list(app: Sphinx, docname: str, body: BeautifulSoup) -> None:
    for place in body.find_all(id="lc-progress"):
        chapters = [
            (app.builder.get_relative_uri(docname, name), page)
            for name, page in manuscript(app).chapters.items()
        ]
        place.append(soup(render("progress.html", chapters=chapters, key=key)))
