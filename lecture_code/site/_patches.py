"""Every repair to Sphinx, MyST-NB and sphinx-exercise, with its reason.

They reach into those libraries, which is why pyproject.toml bounds their versions.
"""

import gc
import os
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from jupyter_cache.executors.utils import single_nb_execution
from myst_nb.core import render
from myst_nb.core.execute import cache, direct
from nbformat import NotebookNode
from sphinx import builders
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util.parallel import make_chunks
from sphinx_exercise.directive import ExerciseDirective
from traitlets.config import Config

from lecture_code._manuscript import title_of


def apply(app: Sphinx) -> None:
    # Pages are large trees that last, and Python would search them for garbage often.
    gc.set_threshold(20_000)
    app.connect("config-inited", _build_in_parallel)
    app.connect("env-before-read-docs", _read_one_by_one)
    app.connect("env-updated", _write_on_every_core)
    app.connect("autodoc-process-docstring", _escape_bars)
    app.add_transform(_KeepSolutionText)
    app.connect("doctree-read", _unwrap_solutions)
    app.connect("doctree-read", _leave_mathematics_whole)
    render.coalesce_streams = _join_streams  # type: ignore[attr-defined]
    cache.single_nb_execution = _execute  # type: ignore[attr-defined]
    direct.single_nb_execution = _execute  # type: ignore[attr-defined]
    # JupyterLab shows this option as the number; sphinx-exercise would refuse it.
    ExerciseDirective.option_spec["enumerator"] = directives.unchanged_required


def _build_in_parallel(app: Sphinx, _config: object) -> None:
    """Jupyter Book has no option for it. Sphinx forks, which is safe on Linux only."""
    if sys.platform == "linux":
        app.parallel = min(os.cpu_count() or 1, 8)
    # This keeps no state while pages are read, but does not say so.
    if numbering := app.extensions.get("sphinx_multitoc_numbering"):
        numbering.parallel_read_safe = True


def _read_one_by_one(app: Sphinx, _env: object, docnames: list[str]) -> None:
    """Sphinx gives a worker a dozen pages at once, which leaves the others idle."""
    docnames.sort(key=lambda name: -Path(app.env.doc2path(name)).stat().st_size)
    builders.make_chunks = lambda names, _: [[name] for name in names]  # type: ignore[attr-defined, assignment, misc]


def _write_on_every_core(app: Sphinx, _env: object) -> None:
    """Sphinx keeps a core back for itself. Pages are quick to write, and go in runs."""
    builders.make_chunks = make_chunks  # type: ignore[attr-defined]
    app.parallel += app.parallel > 1


def _execute(notebook: NotebookNode, **options: Any) -> Any:  # noqa: ANN401
    """MyST-NB starts kernels unencrypted, and a parallel build holds back its log."""
    settings = Config({"KernelManager": {"transport_encryption": "auto"}})
    result = single_nb_execution(notebook, config=settings, **options)
    outcome = "Failed" if result.err else "Ran"
    title = title_of(notebook) or Path(options["cwd"]).name
    print(f"{outcome} in {result.time:3.0f} s: {title}", flush=True)
    return result


def _unwrap_solutions(_app: Sphinx, doctree: nodes.document) -> None:
    """sphinx-exercise wraps every body in a section with the same id; unwrap it."""
    for section in list(doctree.findall(nodes.section)):
        if section["ids"] in (["solution-content"], ["exercise-content"]):
            section.parent.replace(section, section.children)


class _KeepSolutionText(SphinxTransform):
    """Unwrap early too: sphinx-exercise drops a wrapped body of `solution-start`."""

    default_priority = 9

    def apply(self, **_: object) -> None:
        _unwrap_solutions(self.app, self.document)


def _leave_mathematics_whole(_app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx would put a display of several lines in `split`, which forbids a tag."""
    for block in doctree.findall(nodes.math_block):
        if not block.get("nowrap") and not block.get("label"):
            block["nowrap"] = True
            block[:] = [nodes.Text(rf"\[{block.astext()}\]")]


def _join_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Merge printed text. MyST-NB's own merge breaks lines where the kernel paused."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and "name" in output and output["name"] == joined[-1].get("name"):
            joined[-1]["text"] += output["text"]
        else:
            joined.append(output)
    return joined


def _escape_bars(*arguments: Any) -> None:  # noqa: ANN401
    """Docstrings write |w| for a size, which autodoc would read as a substitution."""
    lines = arguments[-1]
    lines[:] = [line.replace("|", r"\|") for line in lines]
