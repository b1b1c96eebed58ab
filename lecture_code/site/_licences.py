"""One file with the terms of all that the site serves, linked from each page."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from lecture_code.site._runtime import PINS, runtime

_FILE = "licences.txt"
# The book and its data, then each library whose scripts, styles or icons it holds.
_SERVED = (
    "lecture-code",
    "myst-nb",
    "sphinx",
    "sphinx-copybutton",
    "sphinx-design",
    "sphinx-exercise",
    "sphinx-thebe",
    "sphinx-togglebutton",
)


def link(
    _app: Sphinx, _page: str, _template: str, context: dict[str, Any], _tree: object
) -> None:
    footer = f'<p><a href="{context["pathto"](_FILE, True)}">Licences</a></p>'
    context["theme_extra_footer"] = (context.get("theme_extra_footer") or "") + footer


def write(app: Sphinx) -> None:
    texts = (f"== {name} ==\n\n{text.strip()}\n" for name, text in _notices(app))
    # With its byte-order mark, the file is read as UTF-8 whatever the server says.
    Path(app.outdir, _FILE).write_text("\n\n".join(texts), "utf-8-sig")


def _notices(app: Sphinx) -> Iterator[tuple[str, str]]:
    for name in _SERVED:
        for file in distribution(name).files or ():
            if "licenses" in file.parts or "LICENSE" in file.name:
                yield f"{name}: {file.name}", file.read_text("utf-8")
    if folder := runtime(app):
        yield "From npm", (folder / "runtime/LICENSES.txt").read_text("utf-8")
        # Pyodide and reveal.js have these built in, and come without their notices.
        for notice in sorted((PINS / "notices").glob("*.txt")):
            yield notice.stem.replace("-", " "), notice.read_text("utf-8")
