"""Run and read again only what has changed, and never serve what is stale."""

import shutil
from importlib.metadata import distributions
from pathlib import Path

from jupyter_cache import get_cache
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from lecture_code._manuscript import OWN
from lecture_code.site._figures import frames_folder
from lecture_code.site._runtime import runtime
from lecture_code.site._source import PACKAGE, digest, files, library, manuscript


def choose_cache(app: Sphinx, config: Config) -> None:
    """Keep outputs in a folder named after all that they depend on, but their code.

    The cache itself compares the code. The rest is the package, the libraries, and any
    data that a reader keeps beside the notebooks.
    """
    data = [
        file
        for file in files(Path(app.srcdir, "book"))
        if file.suffix not in {".ipynb", ".md", ".bib"}
    ]
    libraries = sorted(f"{d.name} {d.version}" for d in distributions())
    inputs = digest([*library(), *data], libraries)
    folder = Path(app.outdir).parent / ".jupyter_cache" / inputs
    for stale in {*folder.parent.glob("*/")} - {folder}:
        shutil.rmtree(stale)
    # Made now, so that the workers do not race to make it.
    get_cache(folder).list_cache_records()
    config.nb_execution_cache_path = str(folder)
    # Sphinx reads every page again when this changes.
    anchors = [
        f"{key} {part.anchor}" for key, (_, part) in manuscript(app).numbers.items()
    ]
    # The progress page lists these, and every page depends on having the runtime.
    outline = [
        f"{runtime(app) is None} {page.title} {part.name}"
        for page in manuscript(app).chapters.values()
        for part in page.of("question", "exercise")
    ]
    edition = [*manuscript(app).pages, str(manuscript(app).settings)]
    state = [inputs, *anchors, *outline, *edition]
    config.lecture_code_state = digest(files(PACKAGE), state)


def remove_cut_pages(app: Sphinx) -> None:
    """Sphinx leaves them in the site, with their solutions."""
    for name in OWN - app.env.found_docs:
        Path(app.outdir, f"{name}.html").unlink(missing_ok=True)
        for download in Path(app.outdir, "_sources").glob(f"{name}.*"):
            download.unlink()
        shutil.rmtree(frames_folder(app, name), ignore_errors=True)


def pages_without_frames(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """Frames are written as a page is read, so a cleaned site must read it again."""
    return [
        name
        for name, page in manuscript(app).pages.items()
        if name in env.found_docs
        and page.of("figure")
        and not frames_folder(app, name).is_dir()
    ]
