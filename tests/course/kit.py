"""Make handouts and submissions, and mark them, through the command."""

import copy
import csv
import functools
import os
import shutil
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import nbformat
from nbformat.v4 import new_code_cell

from lecture_code._cli import main
from lecture_code._course import _master

_FOLDER = tempfile.TemporaryDirectory()


def command(*words, path=None):
    with mock.patch.dict(os.environ, PATH=str(path or only_bubblewrap())):
        main([str(word) for word in words])


@functools.cache
def only_bubblewrap():
    """A PATH on which no test can come upon the machine's own container engine."""
    folder = Path(tempfile.mkdtemp(dir=_FOLDER.name))
    if program := shutil.which("bwrap"):
        (folder / "bwrap").symlink_to(program)
    return folder


@functools.cache
def handouts(master, seed, *options):
    """The paths of the student's notebook and the marker's."""
    out = Path(tempfile.mkdtemp(dir=_FOLDER.name))
    command("handouts", master, out, "--seed", seed, *options)
    return out / "student" / master.name, out / "marker" / master.name


@functools.cache
def released(master):
    """The same two, as `handouts --seed 2027` wrote them in the release d1fd47c."""
    out = Path(tempfile.mkdtemp(dir=_FOLDER.name))
    with tarfile.open(Path(__file__).parent / "released/d1fd47c.tar.xz") as files:
        files.extractall(out, filter="data")
    return out / "student" / master.name, out / "marker" / master.name


def solved(paths, *more, **instead):
    """The handout with the master's functions, or those given, and then more cells."""
    student, marker = map(_master.read, paths)
    for part in _master.parts(marker):
        if not part.written:
            (solution,) = _master.tagged(part.cells, "answer")
            stub = student.cells[place(student, f"def {part.function}(")]
            stub.source = instead.get(part.function, solution.source)
    student.cells += map(new_code_cell, more)
    return student


def solution(paths, function):
    marker = _master.read(paths[1])
    return marker.cells[place(marker, f"def {function}(")].source


def place(notebook, start):
    return next(i for i, c in enumerate(notebook.cells) if c.source.startswith(start))


def answered(notebook, part, *cells):
    notebook = copy.deepcopy(notebook)
    at = place(notebook, f"### {part}.") + 1
    notebook.cells[at:at] = cells
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else nbformat.writes(content).encode()


def mark(marker, folder, files, *options, **settings):
    """Write and mark the submissions, and return each one's row by its name."""
    for name, content in files.items():
        path = folder / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    command("mark", marker, folder / "in", folder / "out", *options, **settings)
    return table(folder / "out/marks.csv")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {
            row["submission"].removeprefix("./"): {
                key.split(" (")[0]: value for key, value in row.items()
            }
            for row in csv.DictReader(file)
        }


def feedback(folder, name):
    return (folder / f"out/feedback/{name}.txt").read_text("utf-8")
