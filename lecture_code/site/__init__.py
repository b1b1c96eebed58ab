"""The Sphinx extension that turns the notebooks into a static site."""

import os
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from lecture_code._build import BUILD_VARIABLE
from lecture_code._manuscript import without_jupyter
from lecture_code.site import (
    _cells,
    _downloads,
    _figures,
    _freshness,
    _licences,
    _links,
    _numbers,
    _page,
    _patches,
    _path,
    _search,
    _slides,
    _theme,
)
from lecture_code.site._runtime import runtime
from lecture_code.site._source import PACKAGE, manuscript

__all__ = ["setup"]

_SHEETS = (
    "frame",
    "book",
    "code",
    "figures",
    "mathematics",
    "lesson",
    "path",
    "cells",
    "live",
)
_SCRIPTS = (
    "sliders",
    "enlarge",
    "opening",
    "mathematics",
    "access",
    "place",
    "welcome",
    "answers",
    "keeping",
    "python",
    "cells",
    "hands",
    "progress",
)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx calls this when `_config.yml` lists `lecture_code.site`."""
    app.add_config_value("lecture_code_state", "", "env")
    app.add_config_value("lecture_code_path", [], "html")
    app.connect("config-inited", _prepare)
    app.connect("config-inited", _path.read)
    app.connect("config-inited", _freshness.choose_cache)
    app.connect("env-get-outdated", _freshness.pages_without_frames)
    app.connect("env-purge-doc", _figures.forget_frames)
    app.connect("source-read", _read_edition)
    app.connect("doctree-read", _numbers.name_equations, priority=400)
    app.connect("doctree-read", _links.accept_fragments)
    app.connect("doctree-read", _links.name_terms, priority=400)
    app.connect("doctree-read", _links.link_functions)
    app.connect("doctree-read", _cells.mark_cells)
    # After Sphinx has numbered the exercises, which it does at priority 500.
    app.connect("env-get-updated", _numbers.number_exercises, priority=900)
    app.connect("doctree-resolved", _numbers.link_numbers, priority=900)
    app.connect("html-page-context", _page.finish)
    app.connect("html-page-context", _licences.link)
    app.connect("build-finished", _finish_site)
    _patches.apply(app)
    _theme.apply(app)
    for sheet in _SHEETS:
        app.add_css_file(f"{sheet}.css", priority=900)
    # Not deferred, so that a page is never drawn in the wrong theme.
    app.add_js_file("settings.js")
    for script in _SCRIPTS:
        app.add_js_file(f"{script}.js", loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _prepare(app: Sphinx, config: Config) -> None:
    static = Path(__file__).with_name("static")
    config.html_static_path.append(str(static))
    # JupyterLab's live figures use these too.
    config.html_static_path += map(str, (PACKAGE / "notebook").glob("live.*"))
    if fetched := runtime(app):
        config.html_static_path.append(str(fetched))
        app.add_css_file("font.css")
    config.html_context["lecture_code_runtime"] = bool(fetched)
    config.html_favicon = config.html_favicon or str(static / "favicon.svg")
    # Kernels inherit the environment. Notebooks run side by side, on a thread each.
    os.environ[BUILD_VARIABLE] = "1"
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Left to a kernel, building the font cache would print a notice into a page.
    import matplotlib.font_manager  # noqa: F401

    if page := os.environ.get("LECTURE_CODE_PAGE"):
        notebooks = list(Path(app.srcdir, "book").rglob("*.ipynb"))
        others = [path.name for path in notebooks if page not in path.name]
        if len(others) == len(notebooks):
            raise ValueError(f"No notebook has {page!r} in its name.")
        config.nb_execution_excludepatterns = others


def _read_edition(app: Sphinx, docname: str, source: list[str]) -> None:
    """A page as readers of the site get it."""
    if page := manuscript(app).pages.get(docname):
        source[0] = (page if page.guest else without_jupyter(page)).source


def _finish_site(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        _freshness.remove_cut_pages(app)
        _downloads.write(app)
        _licences.write(app)
        _slides.write_index(app)
        _search.write(app)
