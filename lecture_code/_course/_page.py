"""The marker's page: one answer, its scheme, and boxes for a mark and a comment."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

STORED = re.compile(r"[0-9a-f]{20}\.[a-z]+")
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
# The converter recurses, and deep enough brackets would take Python down with it.
_LONGEST_FORMULA = 2000


def render(**values: object) -> str:
    return _TEMPLATE.render(**values)


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    try:
        if len(latex) <= _LONGEST_FORMULA:
            display = options["display_mode"]
            return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except (LatexError, UnicodeError):
        pass
    return f"<code>{escape(latex)}</code>"


def _picture(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    if not STORED.fullmatch(name := str(tokens[index].attrGet("src"))):
        return "<em>(A picture that is not in the notebook.)</em>"
    image = f'<img src="files/{name}" alt="A picture. Open it." loading="lazy">'
    return f'<a href="files/{name}" target="_blank">{image}</a>'


# A student's HTML and links stay text.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "autolink", "reference"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    .use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
)
_MARKDOWN.add_render_rule("image", _picture)
_TEMPLATE = Environment(autoescape=True).from_string(
    Path(__file__).with_name("page.html").read_text("utf-8"),
    globals={"markdown": _MARKDOWN.render},
)
