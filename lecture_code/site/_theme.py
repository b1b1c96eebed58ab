"""The book's own theme: a bar, one column of text, and two lists of contents."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

_NAME = "lecture_code"
_OPTIONS = ("announcement", "extra_footer")
# Jupyter Book's extensions add these to every page. The build, or our own styles, do
# their work.
_UNUSED = (
    "thebe|mathjax|toggle(button|hint|open)|sphinx-book-theme|doctools|sphinx_highlight"
    r"|mystnb|exercise\.css|pygments"
)


def apply(app: Sphinx) -> None:
    app.add_html_theme(_NAME, str(Path(__file__).with_name("theme")))
    app.connect("config-inited", _choose)
    # After Sphinx has added MathJax, which it does at priority 500.
    app.connect("html-page-context", _drop_unused, priority=600)


def _choose(_app: Sphinx, config: Config) -> None:
    """Jupyter Book names its own theme, with options that Sphinx would refuse here."""
    given = config.html_theme_options
    config.html_theme = _NAME
    config.html_theme_options = {key: given[key] for key in _OPTIONS if key in given}


def _drop_unused(
    _app: Sphinx, _page: str, _template: str, context: dict[str, Any], _tree: object
) -> None:
    # Only a lecturer's page would have sphinx-design's tabs or cards.
    designed = 'class="sd-' in context.get("body", "")
    unused = re.compile(_UNUSED + ("" if designed else "|design"), re.IGNORECASE)
    for key in ("script_files", "css_files"):
        context[key] = [
            asset
            for asset in context[key]
            if not unused.search(f"{asset.filename}{asset.attributes}")
        ]
