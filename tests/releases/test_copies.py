"""What readers copied from the release, or wrote for it, works on today's package."""

import os
import shutil
import subprocess
import sys
import warnings

import pytest

from lecture_code._manuscript import Page, definitions, names
from lecture_code.notebook import _frames
from tests.notebooks.running import displayed, run
from tests.pages import CHAPTERS, NOTEBOOKS, ROOT, lend_runtime, name, read

pytestmark = pytest.mark.site


def needed_by(cell, code):
    """The earlier cells that must have run before this one can, and the cell itself."""
    wanted, needed = names(code[cell]).borrowed, [cell]
    for earlier in sorted((i for i in code if i < cell), reverse=True):
        if wanted & (theirs := names(code[earlier])).bound:
            wanted = wanted - theirs.bound | theirs.borrowed
            needed.append(earlier)
    return needed[::-1]


def untried(old, new):
    """The old cells to run. nbval has run any that is unchanged, with all it needs."""
    tried = {tuple(new[i] for i in needed_by(cell, new)) for cell in new}
    chains = (needed_by(cell, old) for cell in old)
    return sorted(
        {i for c in chains if tuple(old[i] for i in c) not in tried for i in c}
    )


def test_a_cell_is_run_if_it_or_any_that_it_needs_has_changed():
    old = {0: "a = 1", 1: "b = 0", 2: "b = a", 3: "c = 2", 4: "print(b)"}
    assert untried(old, old) == []
    assert untried(old, old | {0: "a = 2"}) == [0, 2, 4]
    assert untried(old, old | {3: "c = 3", 4: ""}) == [0, 2, 3, 4]


def released(release, path):
    if not (old := release / path.relative_to(ROOT)).exists():
        pytest.skip("This notebook is newer than the release.")
    return Page(old)


@pytest.fixture
def small_pictures(monkeypatch):
    """Nobody looks at them, and a panel that warns does so at any resolution."""
    picture = _frames.picture

    def small(ax, alt, *, strict):
        ax.figure.set_dpi(45)
        return picture(ax, alt, strict=strict)

    monkeypatch.setattr(_frames, "picture", small)


@pytest.mark.usefixtures("small_pictures")
@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_a_copied_notebook_runs_without_a_warning(release, path, monkeypatch):
    page, bound = released(release, path), {}
    monkeypatch.chdir(page.path.parent)
    # As for a reader, a claim that no longer holds prints a notice.
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    for index in untried(page.code, read(path).code):
        with displayed(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            warnings.simplefilter("ignore", DeprecationWarning)
            run(page.code[index], bound)
        assert [str(warning.message) for warning in caught] == [], index


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_the_releases_solutions_pass_todays_checks(release, path):
    old, new = released(release, path), read(path)
    bound = vars(new.scratch())
    checks = {task.exercise.name: task for task in new.tasks}
    for task in old.tasks:
        now = checks[task.exercise.name]
        exec(new.code[now.check], bound)
        exec(definitions(old.code[task.solution]), bound)
        verdict = bound[now.checker].check(bound[f"{task.function}_solved"])
        assert verdict.status == "right", (task.exercise.name, verdict)


def test_a_copied_book_builds_with_its_own_settings(release, tmp_path):
    shutil.copytree(release / "book", tmp_path / "book")
    shutil.copy(release / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/index\nchapters:\n"
        "- file: book/regression/06_lines_and_polynomials\n"
        "- file: book/appendix/bibliography"
    )
    lend_runtime(tmp_path)
    script = "from jupyter_book.cli.main import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", script, "build", tmp_path],
        env=os.environ | {"LECTURE_CODE_PAGE": "index"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    # The changelog lists this break: citations need today's bibliography.
    warned = [line for line in result.stderr.splitlines() if "WARNING" in line]
    assert [w for w in warned if "doc 'book/appendix/bibliography'" not in w] == []
    (page,) = tmp_path.glob("_build/html/book/*/06_*.html")
    for anchor in ("equation-slope", "polynomial-far"):
        assert f'id="{anchor}"' in page.read_text("utf-8")
