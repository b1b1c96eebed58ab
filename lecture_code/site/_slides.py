"""A deck for each chapter, from the slides that it marks and the parts they show."""

import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx
from sphinx.util import logging

from lecture_code._manuscript import Page, Part, definitions, is_right, to_html
from lecture_code.site import _figures
from lecture_code.site._html import cells, render, soup
from lecture_code.site._mathematics import typeset
from lecture_code.site._runtime import runtime
from lecture_code.site._source import manuscript

_SHOW = re.compile(r"^show:(.*)$", re.M)
_OUTPUTS = ".stream pre, .lc-table, .cell_output > img"


@dataclass(frozen=True)
class _Slide:
    """Each of its three parts is HTML."""

    title: str
    body: str
    notes: str = ""
    kind: str = ""


def address(page: Page) -> str | None:
    """From the site's root."""
    return f"slides/{page.path.stem}.html" if page.of("slide") else None


def write_deck(app: Sphinx, docname: str, page: Page, body: BeautifulSoup) -> None:
    if not (name := address(page)):
        return
    try:
        slides = [*_opening(page), *_marked(page, body), *_closing(page)]
    except (LookupError, ValueError) as error:
        logging.getLogger(__name__).warning(str(error), location=docname)
        return
    chapter = f"../{app.builder.get_target_uri(docname)}"
    values = {"title": page.title, "chapter": chapter, "runtime": runtime(app)}
    deck = soup(render("deck.html", slides=slides, **values))
    for link in deck.select(".slides section:not(.lc-title) a"):
        link.unwrap()
    for plot in deck.select('img[src*="_images/"]'):
        plot.attrs = {
            "src": "../" + str(plot["src"]).lstrip("./"),
            "alt": plot["alt"],
            "class": "lc-drawn",
        }
    typeset(app, deck, docname)
    file = Path(app.outdir, name)
    file.parent.mkdir(exist_ok=True)
    file.write_text(str(deck), "utf-8")


def write_index(app: Sphinx) -> None:
    folder = Path(app.outdir, "slides")
    pages = [page for page in manuscript(app).pages.values() if address(page)]
    if not pages:
        return shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    for stale in {*folder.iterdir()} - {folder / f"{p.path.stem}.html" for p in pages}:
        stale.unlink()
    home = f"../{app.builder.get_target_uri(app.config.root_doc)}"
    index = render("decks.html", pages=pages, home=home, title=app.config.html_title)
    (folder / "index.html").write_text(index, "utf-8")


def _opening(page: Page) -> Iterator[_Slide]:
    question = to_html(page.of("paragraph")[0].text)
    aims = "".join(to_html(part.text) for part in page.of("aims"))
    yield _Slide(escape(page.title), question, aims, "lc-title")


def _closing(page: Page) -> Iterator[_Slide]:
    if summary := page.under("What to keep"):
        points = "\n".join(f"- {p.text}" for p in summary if p.kind == "paragraph")
        yield _Slide("What to keep", to_html(points))
    for number, question in enumerate(page.of("question")):
        choices = question.choices
        html = render(
            "choices.html", choices=choices, group=number, is_right=is_right, md=to_html
        )
        right = next((choice.title for choice in choices if is_right(choice)), "")
        notes = to_html(f"Take a vote, then click on. The answer: {right}")
        yield _Slide(to_html(question.title, inline=True), html, notes, "lc-question")


def _marked(page: Page, body: BeautifulSoup) -> Iterator[_Slide]:
    for place, slide in enumerate(page.parts):
        if slide.kind == "slide":
            # The pieces alternate: the slide's own words, then something to show.
            html = "".join(
                _shown(shlex.split(piece), page, place, body)
                if i % 2
                else to_html(piece)
                for i, piece in enumerate(_SHOW.split(slide.text))
            )
            title, notes = to_html(slide.title, inline=True), slide.options["notes"]
            yield _Slide(title, html, to_html(notes))


def _shown(words: list[str], page: Page, place: int, body: BeautifulSoup) -> str:
    """What `show:` names, or else the nearest thing of its kind above the slide."""

    def nearest(parts: list[Part]) -> Part:
        if not parts:
            raise LookupError(
                f"The slide {page.parts[place].title!r} shows {' '.join(words)!r}, "
                "and the chapter has no such thing."
            )
        return ([p for p in parts if p in page.parts[:place]] or parts[:1])[-1]

    hidden = page.tagged("hide-input", "remove-cell", "remove-input")
    visible = [part for part in page.of("code") if part.cell not in hidden]
    match words:
        case ["figure", name, *settings]:
            figure = nearest([p for p in page.of("figure") if p.name == name])
            found = body.find(id=figure.anchor)
            return _figures.for_slide(found, place, settings) if found else ""
        case ["equation", name]:
            equation = nearest([p for p in page.of("equation") if p.name == name])
            return to_html(f"$$\n{equation.text}\n$$")
        case ["table" | "algorithm" as kind]:
            text = nearest(page.of(kind)).text
            return f'<div class="lc-{kind}">{to_html(text)}</div>'
        case ["code", *names]:
            cell = nearest(
                [p for p in visible if definitions(p.text, *names) or not names]
            )
            source = definitions(cell.text, *names) if names else cell.text
            return highlight(
                source.replace("\n\n\n", "\n\n"), PythonLexer(), HtmlFormatter()
            )
        case ["output"]:
            outputs = {
                index: "".join(map(str, cell.select(_OUTPUTS)))
                for index, cell in cells(body).items()
            }
            printing = [p for p in page.of("code") if outputs.get(p.cell)]
            # A page that was not run has printed nothing.
            return outputs[nearest(printing).cell] if printing else ""
    return nearest([]).text
