"""The summary and the mixed quiz, which gather the chapters' cards and questions."""

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from lecture_code._manuscript import Part, is_right, mentions, to_html
from lecture_code.site._html import render, soup
from lecture_code.site._progress import key
from lecture_code.site._source import manuscript

# Each has a template of its name, which fills the element "lc-" and its name.
_PAGES = {f"book/appendix/{name}": name for name in ("summary", "quiz")}
_PHRASES = {"equation": "({})", "figure": "Figure {}", "exercise": "Exercise {}"}


def follow_chapters(app: Sphinx, docname: str, _source: list[str]) -> None:
    """Have these pages written again whenever a chapter changes."""
    if docname in _PAGES:
        for page in manuscript(app).chapters.values():
            app.env.note_dependency(str(page.path))


def fill(app: Sphinx, docname: str, body: BeautifulSoup) -> None:
    if not (kind := _PAGES.get(docname)):
        return
    book, root = manuscript(app), "../" * docname.count("/")

    def quote(name: str, text: str, *, inline: bool = False) -> str:
        return to_html(book.quote(name, text, root), inline=inline)

    values = {"key": key, "is_right": is_right, "md": to_html, "cited": _cited}
    for place in body.find_all(id=f"lc-{kind}"):
        html = render(f"{kind}.html", book=book, root=root, quote=quote, **values)
        place.append(soup(html))


def _cited(question: Part) -> list[str]:
    """What its choices mention. A choice is pressed, and so cannot hold a link."""
    found = (m for choice in question.choices for m in mentions(choice.title))
    return sorted({_PHRASES[m.kind].format(m.number) for m in found})
