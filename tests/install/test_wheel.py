"""A lecturer's afternoon, with the site's wheel, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup

from tests.course import kit
from tests.pages import (
    CHAPTERS,
    HTML,
    MASTERS,
    PAGES,
    ROOT,
    built,
    lend_runtime,
    printed_text,
    read,
    solution_name,
)

pytestmark = [pytest.mark.site, pytest.mark.xdist_group("wheel")]

KEPT = [CHAPTERS[number - 1] for number in (2, 3, 6)]
CUT = [path for path in CHAPTERS if path not in KEPT]
SOLVED, RUN = KEPT[0], KEPT[1]
OWN_PAGE = """# Week one

By (2.3) of my notes, and
[that line](regression/06_lines_and_polynomials.ipynb#equation-slope).

```{exercise}
:label: mine
Try it.
```
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lecturer")


@pytest.fixture(scope="module")
def run(folder):
    """Runs a program of a new environment, which holds the wheel."""

    def run(program, *arguments, **variables):
        result = subprocess.run(
            [folder / "env/bin" / program, *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": ""} | variables,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout + result.stderr

    uv, (wheel,) = (sys.executable, "-m", "uv"), HTML.glob("*.whl")
    run(*uv, "venv", "--python", sys.executable, "env")
    run(*uv, "pip", "install", "--python", "env/bin/python", wheel)
    return run


def test_the_sites_wheel_is_the_projects_and_writes_out_the_book(run, folder):
    # This makes the wheel from the source archive, and so tests both.
    run(sys.executable, "-m", "uv", "build", ROOT, "--out-dir", "dist")
    (built_wheel,), (wheel,) = folder.glob("dist/*.whl"), HTML.glob("*.whl")
    ours, theirs = ({*ZipFile(file).namelist()} for file in (wheel, built_wheel))
    # The README's picture and the scripts of `make weights` are no part of the site.
    assert ours == {n for n in theirs if not re.search("preview|book/weights", n)}
    assert wheel.name in (HTML / "book/appendix/running_the_book.html").read_text()
    where = run("python", "-c", "import lecture_code as m; print(m.__file__)")
    assert where.startswith(str(folder))
    run("lecture-code", "copy", "whole")
    for path in PAGES:
        copy = folder / "whole" / path.relative_to(ROOT)
        assert copy.read_bytes() == path.read_bytes()
    extensions = run("jupyter-labextension", "list")
    assert "jupyterlab-myst" in extensions and "jupyterlab-manager" in extensions


@pytest.fixture(scope="module")
def site(run, folder):
    """Three chapters, two of them without solutions, and a page of the lecturer's."""
    course = folder / "course"
    run("lecture-code", "copy", course)
    contents = yaml.safe_load((course / "_toc.yml").read_bytes())
    gone = [{"file": str(path.relative_to(ROOT).with_suffix(""))} for path in CUT]
    for part in contents["parts"]:
        part["chapters"] = [page for page in part["chapters"] if page not in gone]
    contents["parts"] = [part for part in contents["parts"] if part["chapters"]]
    contents["parts"][0]["chapters"].append({"file": "book/02_week"})
    (course / "_toc.yml").write_text(yaml.safe_dump(contents))
    (course / "book/02_week.md").write_text(OWN_PAGE)
    (course / CUT[0].relative_to(ROOT)).unlink()
    settings = (course / "_config.yml").read_text()
    withheld = settings.replace("solutions: false", "solutions: [3, 6]")
    (course / "_config.yml").write_text(withheld)
    # As if the whole book had been built here before.
    site = course / "_build/html"
    shutil.copytree(HTML, site, ignore=shutil.ignore_patterns("_static", "*.webp"))
    lend_runtime(course)
    # Every page is built, and one chapter is run: the others run in `make book`.
    run("jupyter-book", "build", "-W", course, LECTURE_CODE_PAGE=RUN.stem)
    return site


def test_a_cut_book_has_no_trace_of_the_chapters_that_went(site):
    files = [file for file in site.rglob("*") if file.is_file()]
    texts = "".join(f.read_text("utf-8") for f in files if f.suffix in {".html", ".js"})
    for path in CUT:
        assert not [file for file in files if path.stem in str(file)]
        assert f"{path.stem}.html" not in texts
    for listing in (
        "book/index.html",
        "book/appendix/progress.html",
        "slides/index.html",
    ):
        page = BeautifulSoup((site / listing).read_bytes(), "html.parser").main.text
        assert [path for path in CHAPTERS if read(path).title in page] == KEPT


def test_a_lecturers_page_keeps_its_own_numbers(site):
    page = BeautifulSoup((site / "book/02_week.html").read_bytes(), "html.parser")
    assert page.select_one("#mine .admonition-title").text.split() == ["Exercise", "1"]
    (link,) = page.article.select("p a")
    assert link["href"].endswith("06_lines_and_polynomials.html#equation-slope")


def test_withheld_solutions_are_nowhere_and_checks_remain(site, folder):
    pdf = folder / "course.pdf"
    subprocess.run(
        [sys.executable, "-m", "lecture_code.site._pdf", site, pdf], check=True
    )
    with ZipFile(*site.glob("*.whl")) as wheel:
        packed = b"".join(map(wheel.read, wheel.namelist()))
    suffixes = {".html", ".ipynb", ".js"}
    places = [
        b"".join(f.read_bytes() for f in site.rglob("*") if f.suffix in suffixes),
        packed,
        "".join(printed_text(pdf)).encode(),
    ]
    for place in places:
        solved = set(re.findall(r"\w+_solution\b", place.decode(errors="ignore")))
        assert solved & {
            solution_name(task) for path in KEPT for task in read(path).tasks
        } == {solution_name(task) for task in read(SOLVED).tasks}
    page = built(RUN, site).read_text("utf-8")
    assert 'type="range"' in page and 'class="solution' not in page
    assert page.count('"checker"') == len(read(RUN).tasks)


def test_a_handout_from_a_clones_master_is_marked_as_it_deserves(run, folder):
    master, marker = MASTERS[0], folder / "set/marker" / MASTERS[0].name
    run("lecture-code", "handouts", master, "set", "--seed", "1")
    paths = folder / "set/student" / master.name, marker
    wrong = "def window_features(*_): return 0"
    work = {
        "right": kit.solved(paths),
        "partly": kit.solved(paths, window_features=wrong),
    }
    (folder / "work").mkdir()
    for name, notebook in work.items():
        nbformat.write(notebook, folder / "work" / f"{name}.ipynb")
    run("lecture-code", "mark", marker, "work", "marks", PATH=kit.only_bubblewrap())
    rows = kit.table(folder / "marks/marks.csv")
    # The headings give 47 marks for code, with 6 for that function.
    assert [rows[f"{name}.ipynb"]["code"] for name in work] == ["47", "41"]
    run("python", "-c", "import lecture_code._course._page")  # It reads a template.
