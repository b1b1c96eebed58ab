"""Typeset formulas while the site is built, so that reading them needs no script.

Each is set twice. KaTeX's plain HTML is for the eye, because the browsers disagree on
how to draw MathML. MathML is for screen readers, and for a site with no runtime.
"""

import json
import re
import subprocess
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.util import logging

from lecture_code._manuscript import without_tag
from lecture_code.site._html import soup
from lecture_code.site._runtime import runtime

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_ROLES = {"th": "Column ", "summary": "Choice "}
_BEFORE, _AFTER = re.compile(r"[(“‘]+\Z"), re.compile(r"[.,;:?)”’]+")
# KaTeX cuts a formula into pieces after its operators. A line may break only there.
_PIECE, _BREAK = '<span class="katex-base">', '<span class="lc-break"> </span>'
_KATEX = """;console.log(JSON.stringify(%s.map(([latex, displayMode]) => {
  try {
    const options = { displayMode, output: "html", strict: false };
    return [katex.renderToString(latex, options)];
  } catch (error) {
    return ["", error.message];
  }
})));"""


@dataclass(frozen=True)
class Formula:
    holder: Tag
    latex: str
    tag: str

    @property
    def display(self) -> bool:
        return self.holder.name == "div"


def take_formulas(body: BeautifulSoup) -> list[Formula]:
    """Take the LaTeX out of each `.math`, where Sphinx leaves it between brackets."""
    formulas = []
    for holder in body.find_all(class_="math"):
        written = holder.find_all(string=True, recursive=False)
        latex = "".join(text.extract() for text in written).strip()
        latex, tag = without_tag(latex[2:-2] if latex[:2] in (r"\(", r"\[") else latex)
        formulas.append(Formula(holder, latex.strip(), tag))
    return formulas


def symbols(latex: str) -> str:
    """The letters and words in a formula, as a reader would type them."""
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=False)
    except LatexError:
        return ""  # `typeset` reports it.
    return unicodedata.normalize("NFKC", soup(mathml).get_text(" "))


def typeset(app: Sphinx, body: BeautifulSoup, docname: str) -> None:
    formulas = take_formulas(body)
    _name_in_words(body)
    for formula, (drawn, *errors) in zip(formulas, _draw(app, formulas), strict=True):
        try:
            spoken = _CONVERTER.convert_with_local_state(
                formula.latex, displaystyle=formula.display
            )
        except LatexError as error:
            spoken, errors = escape(formula.latex), [str(error)]
        for reason in errors:
            message = f"Cannot typeset {formula.latex!r}: {reason}"
            logging.getLogger(__name__).warning(message, location=docname)
        if not formula.display:
            drawn = drawn.replace(f"</span>{_PIECE}", f"</span>{_BREAK}{_PIECE}")
        html = f'<span class="lc-unseen">{spoken}</span>{drawn}' if drawn else spoken
        # Left unparsed, since it is most of the page and nothing looks inside it.
        html = f'<span class="lc-formula">{html}</span>'
        formula.holder.append(PreformattedString(html))
        if formula.tag:
            number = body.new_tag("span", attrs={"class": "lc-tag"})
            number.string = f"({formula.tag})"
            formula.holder.append(number)
        if not formula.display:
            _take_in_punctuation(formula.holder)


def _draw(app: Sphinx, formulas: Sequence[Formula]) -> list[list[str]]:
    """KaTeX's HTML for each formula, followed by its complaint if it has one."""
    if not (formulas and (folder := runtime(app))):
        return [[""] for _ in formulas]
    library = (folder / "runtime/katex.js").read_text("utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "deno", "run", "--no-config", "--ext=js", "-"],
        input=library + _KATEX % json.dumps([[f.latex, f.display] for f in formulas]),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return json.loads(done.stdout)


def _take_in_punctuation(holder: Tag) -> None:
    """A line may break on either side of a formula, but not within its holder."""
    before, after = holder.previous_sibling, holder.next_sibling
    if isinstance(before, NavigableString) and (marks := _BEFORE.search(before)):
        holder.insert(0, marks[0])
        before.replace_with(before[: marks.start()])
    if isinstance(after, NavigableString) and (marks := _AFTER.match(after)):
        holder.append(marks[0])
        after.replace_with(after[marks.end() :])


def _name_in_words(body: BeautifulSoup) -> None:
    """Not every screen reader finds a name in a heading or choice that is a formula."""
    for element in body.find_all(list(_ROLES)):
        if re.search(r"\w", element.get_text()):
            continue
        if element.find(class_="math"):
            word = body.new_tag("span", attrs={"class": "lc-unseen"})
            word.string = _ROLES[element.name]
            element.insert(0, word)
        elif element.name == "th" and not element.get_text().strip():
            element.name = "td"
