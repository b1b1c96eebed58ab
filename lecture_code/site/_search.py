"""The list that search looks through: sections, numbered things, terms and the notes.

It is a script, and not JSON, so that search works from a disk too. A formula is kept
as one word, its quoted LaTeX between two marks, for the search page to typeset.
"""

import json
import posixpath
import re
import string
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from lecture_code._manuscript import Page
from lecture_code.site._mathematics import symbols, take_formulas
from lecture_code.site._source import manuscript

_UNREAD = [
    "headerlink",
    "lc-backstage",
    "solution",
    "lc-stage",
    "lc-tools",
    "lc-elsewhere",
    "lc-choice",
]
_BLOCKS = ["p", "li", "td", "th", "dt", "dd", "div", "summary"]
_FORMULA = re.compile("⟦(.*?)⟧")
_UNQUOTED = string.punctuation.replace("%", "")
_MAP = "from_the_notes"


def collect(app: Sphinx, docname: str, page: Page, body: BeautifulSoup) -> None:
    """Take `body` apart. Pages are written side by side, so each leaves a file."""
    uri = app.builder.get_target_uri(docname)
    for element in [*body.find_all(class_=_UNREAD), *body.find_all("script")]:
        element.extract()
    for formula in take_formulas(body):
        formula.holder.append(f"⟦{quote(formula.latex, safe=_UNQUOTED)}⟧")
    for element in body.find_all(_BLOCKS):
        element.append(" ")
    entries = [
        {
            "url": _address(uri, link),
            "title": title,
            "text": text,
            "symbols": _symbols(title + text),
            "page": page.title,
        }
        for link, title, text in _entries(page, body)
    ]
    file = _file(app, docname)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(entries), "utf-8")


def write(app: Sphinx) -> None:
    files = [_file(app, name) for name in manuscript(app).pages]
    entries = [e for f in files if f.is_file() for e in json.loads(f.read_bytes())]
    script = f"globalThis.searchEntries = {json.dumps(entries, ensure_ascii=False)};"
    Path(app.outdir, "_static/search-entries.js").write_text(script, "utf-8")


def _file(app: Sphinx, docname: str) -> Path:
    return Path(app.doctreedir, "search", f"{docname}.json")


def _address(uri: str, link: str) -> str:
    if link.startswith("#"):
        return uri + link
    return posixpath.normpath(posixpath.join(posixpath.dirname(uri), link))


def _entries(page: Page, body: BeautifulSoup) -> Iterator[tuple[str, str, str]]:
    for part in page.numbered:
        if element := body.find(id=part.anchor):
            lead = element.find_previous("p") if part.kind == "equation" else None
            title = f"{part.kind.capitalize()} {part.number}"
            sentence = _text(lead).rpartition(". ")[2]
            yield f"#{part.anchor}", title, f"{sentence} {_text(element)}".strip()
    for term in body.find_all("dt", id=True):
        name = str(term["id"]).removeprefix("lecture_code.")
        title = name if "sig" in term.get_attribute_list("class") else _text(term)
        meaning = term.find_next_sibling("dd")
        yield f"#{term['id']}", title, _text(meaning)
    for row in body.select("tbody tr") if page.path.stem == _MAP else ():
        (first, second), lecture = row.select("td"), row.find_previous("h2")
        if link := second.select_one("a[href]"):
            title = f"{_text(lecture)}: {_text(first)}"
            yield str(link["href"]), title, _text(row.find_previous("h3"), second)
    for listed in body.find_all("dl", class_=["glossary", "py"]):
        listed.extract()
    # From the last to the first, so that a section does not hold its subsections.
    for section in body.find_all("section", id=True)[::-1]:
        heading = section.extract().select_one("h1, h2, h3, h4")
        yield f"#{section['id']}", _text(heading and heading.extract()), _text(section)


def _text(*elements: Tag | None) -> str:
    return " ".join(" ".join(e.get_text() for e in elements if e).split())


def _symbols(text: str) -> str:
    found = " ".join(symbols(unquote(latex)) for latex in _FORMULA.findall(text))
    return " ".join(sorted({*re.findall(r"[^\W\d]+", found)}))
