"""Small books, built with the real configuration, show that the build can fail."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from tests.pages import ROOT, lend_runtime, write_notebook
from tests.site.visits import POLYNOMIALS

pytestmark = pytest.mark.site

FIGURE = """
import numpy as np
from lecture_code import notebook as nb

print("one", end=" ", flush=True)
print("line")

def draw_trial(a):
    ax = nb.panel(ylim=(-1, 9))
    ax.axhline({height})
    return {{ax: f"A line </script><b>at</b> {{a}}"}}

nb.sliders(draw_trial, a=nb.Slider("<i>a</i>", [1, 2, 3]), caption={caption!r})
"""


def build(folder, height="a", caption="A line."):
    (folder / "book").mkdir()
    lend_runtime(folder)
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text("format: jb-book\nroot: book/index\n")
    source = FIGURE.format(height=height, caption=caption)
    write_notebook(folder / "book/index.ipynb", source)
    return rebuild(folder)


def rebuild(folder, **variables):
    script = "from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", script, "build", "-W", folder]
    return subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )


def test_a_sound_figure_builds_and_its_text_stays_text(tmp_path, visit):
    result = build(tmp_path, caption=r"$$\begin{gathered}a \\ b\end{gathered}\tag{1}$$")
    assert result.returncode == 0, result.stderr
    page = visit(tmp_path / "_build/html/book/index.html")
    assert page.locator(".stream pre").inner_text().strip() == "one line"
    assert page.locator("math mtable").count() == 1
    assert page.locator(".lc-tag").inner_text() == "(1)"
    page.get_by_label("<i>a</i>", exact=True).press("End")
    alt = page.locator(".lc-figure img").first.get_attribute("alt")
    assert alt == "A line </script><b>at</b> 3"


@pytest.mark.parametrize(
    ("fault", "report"),
    [
        ({"height": "1 / (3 - a)"}, "While drawing draw_trial at {'a': 3}"),
        ({"height": "np.sqrt(2.5 - a)"}, "invalid value encountered in sqrt"),
        ({"caption": "[Gone](index.ipynb#nowhere)"}, "nowhere"),
        ({"caption": r"$\nonsense$"}, "Cannot typeset"),
    ],
    ids=[
        "exception at one setting",
        "warning at one setting",
        "broken link",
        "formula",
    ],
)
def test_a_fault_fails_the_build(tmp_path, fault, report):
    result = build(tmp_path, **fault)
    assert result.returncode != 0
    assert report in result.stderr


def test_a_build_runs_only_what_has_changed_and_is_never_stale(tmp_path):
    site, package = tmp_path / "_build/html", tmp_path / "path/lecture_code"
    shutil.copytree(ROOT / "lecture_code", package)

    def runs():
        result = rebuild(tmp_path, PYTHONPATH=str(package.parent))
        assert result.returncode == 0, result.stderr
        assert "encryption" not in result.stderr
        return result.stdout.count(": A trial")

    (tmp_path / "book").mkdir()
    lend_runtime(tmp_path)
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index\n")
    source = FIGURE.format(height="a", caption="A line.")
    write_notebook(tmp_path / "book/index.ipynb", source, "print(nb.MODEL)")
    assert runs() == 1
    shutil.rmtree(site)  # as `jupyter-book clean --html` does
    assert runs() == 0 and len(list(site.glob("_frames/book/index/*"))) == 3
    with (package / "notebook/_palette.py").open("a") as style:
        style.write("MODEL = '#123456'")
    assert runs() == 1 and "#123456" in (site / "book/index.html").read_text("utf-8")


def test_without_the_runtime_a_site_builds_and_says_how_to_run_exercises(
    tmp_path, visit
):
    """A repository is named too, so that the chapter also gets its Colab notebook."""
    shutil.copytree(ROOT / "book", tmp_path / "book")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/appendix/running_the_book\nchapters:\n"
        f"- file: {POLYNOMIALS.removesuffix('.html')}"
    )
    repository = "repository:\n  url: https://github.com/owner/name\n  branch: trunk\n"
    (tmp_path / "_config.yml").write_text(
        (ROOT / "_config.yml").read_text() + repository
    )
    (older := tmp_path / "_build/html/_static/runtime/older").mkdir(parents=True)
    (tmp_path / "path").mkdir()
    (tmp_path / "path/deno.py").write_text("raise SystemExit('No registry here.')")
    path = os.pathsep.join([str(tmp_path / "path"), str(ROOT)])
    result = rebuild(tmp_path, PYTHONPATH=path, LECTURE_CODE_PAGE="index")
    assert result.returncode == 0 and "No registry here." in result.stdout, (
        result.stderr
    )

    page = visit(tmp_path / "_build/html" / POLYNOMIALS)
    assert page.locator(".lc-elsewhere").first.is_visible() and not older.exists()
    assert page.get_by_role("button", name="Check", exact=True).count() == 0
    colab = page.get_by_role("link", name="Open in Colab").get_attribute("href")
    assert colab.endswith(
        "/github/owner/name/blob/colab/06_lines_and_polynomials.ipynb"
    )
    notebook = nbformat.read(tmp_path / "_build/html/colab" / colab.split("/")[-1], 4)
    first = next(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert "--find-links https://owner.github.io/name/colab/wheel.html" in first
