"""Fetch what the pages borrow: Python, an editor, charts, slides, search, fonts.

`runtime/` pins each by version and hash. A site built without them can still be read.
"""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from sphinx.application import Sphinx

from lecture_code.site._source import digest

PINS = Path(__file__).with_name("runtime")
_PINNED = (
    "package.json",
    "deno.lock",
    "editor.js",
    "charts.js",
    "numpy.txt",
    "tables.txt",
)
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_FONTS = (
    "katex/dist/fonts/*.woff2",
    "@fontsource-variable/*/files/*-latin-wght-*.woff2",
    "@fontsource-variable/*/files/*-greek-wght-normal.woff2",
)
_COPIED = {
    # Many servers, nginx among them, do not know that .mjs is JavaScript.
    **{
        f"pyodide/{name}": f"python/{name.replace('.mjs', '.js')}"
        for name in (*_PYODIDE, "pyodide-lock.json")
    },
    "reveal.js/dist/reveal.js": "reveal.js",
    "reveal.js/dist/reveal.css": "reveal.css",
    "reveal.js/plugin/notes/notes.js": "notes.js",
    "minisearch/dist/umd/index.js": "minisearch.js",
    "katex/dist/katex.min.js": "katex.js",
    "katex/dist/katex.min.css": "katex.css",
}
_BROWSER = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")


@cache
def runtime(app: Sphinx) -> Path | None:
    """A folder of static files that holds `runtime/`, or None if it cannot be had."""
    pins = digest([*(PINS / name for name in _PINNED), Path(__file__)])
    folder = Path(app.outdir).parent / ".runtime" / pins
    if not folder.is_dir():
        # Sphinx would leave the site's copy of an earlier runtime beside the new one.
        for stale in (folder.parent, Path(app.outdir, "_static/runtime")):
            shutil.rmtree(stale, ignore_errors=True)
        folder.parent.mkdir(parents=True)
        try:
            with tempfile.TemporaryDirectory(dir=folder.parent) as work:
                _fetch(Path(work), Path(work, "static/runtime"))
                Path(work, "static").rename(folder)
        except (OSError, subprocess.SubprocessError) as error:
            print(
                "The browser's runtime could not be fetched, so this site will not "
                "run code, and its slides will be plain pages. Build again when "
                "PyPI and npm can be reached.\n",
                getattr(error, "stderr", "") or error,
            )
            return None
    return folder


def _fetch(work: Path, target: Path) -> None:
    def module(*command: str | Path) -> None:
        subprocess.run(
            [sys.executable, "-m", *command],
            cwd=work,
            check=True,
            capture_output=True,
            text=True,
            timeout=600,
        )

    for name in _PINNED:
        shutil.copy(PINS / name, work)
    (target / "python").mkdir(parents=True)
    module("deno", "install", "--frozen")
    (target / "fonts").mkdir()
    for pattern in _FONTS:
        for font in work.glob(f"node_modules/{pattern}"):
            shutil.copy(font, target / "fonts")
    for name, form in [("editor.js", "iife"), ("charts.js", "esm")]:
        bundle = ("--platform=browser", f"--format={form}", "--minify")
        module("deno", "bundle", *bundle, "--output", target / name, name)
    wheel = ("--no-deps", "--only-binary=:all:", "--require-hashes", *_BROWSER)
    module("pip", "download", *wheel, "-r", "numpy.txt", "--dest", target / "python")
    lazy = target / "python/lecture_code"
    module("pip", "download", *wheel, "-r", "tables.txt", "--dest", lazy)
    for source, name in _COPIED.items():
        shutil.copyfile(work / "node_modules" / source, target / name)
    licences = sorted(work.glob("node_modules/.deno/*/**/LICENSE*"))
    texts = {file.parent.name: file.read_text("utf-8") for file in licences}
    (target / "LICENSES.txt").write_text(
        "Pyodide is under the Mozilla Public License 2.0; its source is at "
        "https://github.com/pyodide/pyodide. Each wheel holds its own licences.\n\n"
        + "\n\n".join(f"== {name} ==\n{text}" for name, text in texts.items()),
        "utf-8",
    )
