"""What a program, a script or a link may rely on is still there."""

import functools
import re
import shutil
import subprocess
import sys

import griffe
import pytest

from lecture_code._manuscript import Book, Page
from tests.pages import ROOT, read

# Prints each command's arguments, and how they are taken, in place of parsing any.
COMMANDS = """
import argparse, sys

def describe(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                describe(command)
        else:
            for word in action.option_strings or [action.metavar]:
                print(parser.prog, word, action.nargs, action.default, action.required)

argparse.ArgumentParser.parse_args = lambda self, _: sys.exit(describe(self))
from lecture_code._cli import main
main()
"""


@functools.cache
def pages(root):
    return Book(root).pages


def breaks(old, new):
    before, after = (
        griffe.load("lecture_code", search_paths=[root], try_relative_path=False)
        for root in (old, new)
    )
    return [
        (".".join(found.obj.path.split(".")[-2:]), found.explain())
        for found in griffe.find_breaking_changes(before, after)
    ]


def unlisted(found):
    """A break may pass if the newest steps for upgrading give its name."""
    steps = read(ROOT / "book/appendix/changelog.md").source.split("### Upgrading")[1]
    return [what for name, what in found if f"`{name}`" not in steps.split("\n## ")[0]]


def losses(before, after):
    """The addresses, names and labels of one book that another does not honour."""
    for address, page in before.items():
        if address not in after:
            yield address, "page"
            continue
        now = after[address]
        parts = {(part.kind, part.name): part for part in now.parts}
        for part in page.of("figure", "exercise", "equation", "question"):
            if part.name and (part.kind, part.name) not in parts:
                yield part.name, f"{address}: {part.kind} {part.name}"
            elif part.kind == "figure":
                sliders = {*part.options} - {*parts[part.kind, part.name].options}
                for slider in (f"{part.name}.{name}" for name in sliders):
                    yield slider, f"{address}: slider {slider}"
        tasks = {(task.exercise.name, task.function) for task in now.tasks}
        for task in page.tasks:
            if (task.exercise.name, task.function) not in tasks:
                yield task.function, f"{address}: function {task.function}"


def test_every_public_name_and_argument_remains(release):
    assert unlisted(breaks(release, ROOT)) == []


@pytest.mark.parametrize(
    ("file", "before", "after", "report"),
    [
        ("validation.py", "def folds(", "def parts(", "folds"),
        ("datasets/__init__.py", "engel", "path", "engel"),
        ("notebook/_sliders.py", "play: bool", "run: bool", "play"),
    ],
)
def test_the_guard_sees_a_name_removed(release, tmp_path, file, before, after, report):
    shutil.copytree(ROOT / "lecture_code", tmp_path / "lecture_code")
    path = tmp_path / "lecture_code" / file
    path.write_text(path.read_text("utf-8").replace(before, after), "utf-8")
    assert any(report in line for line in unlisted(breaks(release, tmp_path)))


def test_every_command_and_flag_remains_and_no_new_one_is_required(release):
    before, after = (
        set(
            subprocess.check_output(
                [sys.executable, "-c", COMMANDS], cwd=root, text=True
            )
            .replace(str(root), ".")
            .splitlines()
        )
        for root in (release, ROOT)
    )
    assert "lecture-code copy DIR None None True" in before
    assert before <= after
    commands = {" ".join(line.split()[:-4]) for line in before}
    for line in after - before:
        assert line.endswith("False") or " ".join(line.split()[:-4]) not in commands


def test_every_make_target_and_its_variables_remain(release):
    before, after = (
        set(re.findall(r"^[a-z-]+:|\$\((?:PAGE|PARTS|PYTHON)\)", text, flags=re.M))
        for text in ((root / "Makefile").read_text() for root in (release, ROOT))
    )
    assert "book:" in before and before <= after


def test_every_page_figure_slider_and_exercise_remains(release):
    assert unlisted(losses(pages(release), pages(ROOT))) == []


@pytest.mark.parametrize(
    ("before", "after", "report"),
    [
        ("draw_forecast", "draw_future", "figure forecast"),
        ("    n=nb.Slider", "    size=nb.Slider", "slider order.n"),
        ("polynomial-line", "line", "exercise polynomial-line"),
        ("seasonal_error", "error", "function seasonal_error"),
        ("% slope", "% incline", "equation slope"),
    ],
)
def test_the_guard_sees_a_page_changed(release, before, after, report):
    page = pages(release)["book/regression/06_lines_and_polynomials"]
    changed = Page(page.path, page.source.replace(before, after))
    assert f"6: {report}" in unlisted(losses({"6": page}, {"6": changed}))
