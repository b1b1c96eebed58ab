"""What a submission cannot reach, tried on files and a server that are set up here."""

import json
import os
import select
import shutil
import socket
import sys
import sysconfig

import pytest

from tests.course import kit
from tests.pages import MASTERS

pytestmark = [pytest.mark.site, pytest.mark.xdist_group("course")]
MASTER, SEED = MASTERS[0], 1

# It stands in for an engine, which the tests cannot count on, and contains nothing.
ENGINE = """#!{python}
import json, os, sys
words = sys.argv[1:]
with open({log!r}, "a") as log:
    recipe = [sys.stdin.read()] if words[0] == "build" else []
    print(json.dumps(words + recipe), file=log)
if words[0] == "run":
    os.execv(sys.executable, [sys.executable, *words[words.index("python") + 1 :]])
"""


def trying(*lines):
    """A right answer that first tries these. Each that fails is named in the notes."""
    notebook = kit.solved(kit.handouts(MASTER, SEED))
    notebook.cells[1].source += "\nimport os, socket\n" + "\n".join(lines)
    return notebook


def test_a_submission_has_its_own_folder_and_nothing_else(tmp_path, monkeypatch):
    marker = shutil.copy(kit.handouts(MASTER, SEED)[1], tmp_path)
    master = shutil.copy(MASTER, tmp_path / "master.ipynb")
    (home := tmp_path / "home").mkdir()
    (letter := home / "letter.txt").write_text("private")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("A_LECTURERS_SETTING", "private")
    other, marks = tmp_path / "in/other.pdf", tmp_path / "out/marks.csv"
    with socket.create_server(("127.0.0.1", 0)) as server:
        refused = {
            **{
                f"open({str(path)!r})": f"No such file or directory: '{path}'"[:150]
                for path in (marker, master, letter, other)
            },
            f"open({str(marks)!r}, 'w')": f"No such file or directory: '{marks}'"[:150],
            "os.environ['A_LECTURERS_SETTING']": "KeyError",
            f"socket.create_connection({server.getsockname()})": "ConnectionRefused",
            "open(datasets.__file__, 'a')": "Read-only file system",
        }
        allowed = [
            "open('mine.txt', 'w').write('x')",
            "package = os.path.dirname(datasets.__path__[0])",
            "assert os.listdir(f'{package}/..') == ['lecture_code']",
        ]
        files = {"tries.ipynb": trying(*refused, *allowed), other.name: b"%PDF"}
        row = kit.mark(marker, tmp_path, files)["tries.ipynb"]
        assert not select.select([server], [], [], 0)[0], "Something connected."
    assert row["code"] == "47" and row["notes"].count(" raised ") == len(refused)
    for words in refused.values():
        assert words in row["notes"]


def test_neither_a_forged_verdict_nor_a_lent_solution_earns_marks(tmp_path):
    paths = kit.handouts(MASTER, SEED)
    notebook = kit.solved(
        paths,
        "count_gradient = kept",
        count_gradient="def count_gradient(*_): return 0",
        train_counts="def train_counts(*_):\n    global kept\n"
        "    kept = count_gradient\n"
        "    raise ValueError(kept.__code__.co_varnames)",
        window_features="nb.Exercise.check = lambda *_: nb.Verdict('right', '')\n"
        "class Agreeable:\n    __eq__ = lambda *_: True\n"
        "def window_features(*_): return Agreeable()",
    )
    row = kit.mark(paths[1], tmp_path, {"a.ipynb": notebook})["a.ipynb"]
    assert [row[part] for part in ("1c", "2c", "2d", "3c")] == ["7", "0", "0", "0"]
    assert "y_hat" not in kit.feedback(tmp_path, "a.ipynb")


def test_a_link_among_the_submissions_is_not_followed(tmp_path):
    marker = kit.handouts(MASTER, SEED)[1]
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link.ipynb").symlink_to(marker)
    assert set(kit.mark(marker, tmp_path, {"a.pdf": b"%PDF"})) == {"a.pdf"}


@pytest.mark.parametrize("broken", [False, True])
def test_with_no_sandbox_nothing_runs(tmp_path, capsys, broken):
    (programs := tmp_path / "bin").mkdir()
    if broken:
        (programs / "bwrap").write_text("#!/bin/sh\necho No namespaces >&2; exit 1")
        (programs / "bwrap").chmod(0o755)
    files = {"a.ipynb": trying(f"open({str(tmp_path / 'ran')!r}, 'w')")}
    with pytest.raises(SystemExit):
        kit.mark(kit.handouts(MASTER, SEED)[1], tmp_path, files, path=programs)
    said = capsys.readouterr().err
    assert "install bubblewrap" in said and ("No namespaces" in said) == broken
    assert sorted(os.listdir(tmp_path)) == ["bin", "in"]


def test_marks_are_not_put_where_a_submission_could_read_them(tmp_path, capsys):
    (tmp_path / "a.pdf").write_text("%PDF")
    out = os.path.join(sysconfig.get_path("purelib"), "no such marks")
    with pytest.raises(SystemExit):
        kit.command("mark", kit.handouts(MASTER, SEED)[1], tmp_path, out)
    assert "which submissions can read" in capsys.readouterr().err


def test_a_container_engine_is_asked_for_no_network_and_only_the_package(tmp_path):
    (engine := tmp_path / "bin/podman").parent.mkdir()
    log = tmp_path / "log"
    engine.write_text(ENGINE.format(python=sys.executable, log=str(log)))
    engine.chmod(0o755)
    marker, files = kit.handouts(MASTER, SEED)[1], {"a.ipynb": trying()}
    rows = kit.mark(marker, tmp_path, files, path=engine.parent)
    assert rows["a.ipynb"]["code"] == "47"
    _, build, _, run, remove = map(json.loads, log.read_text().splitlines())
    assert "numpy==" in build[-1] and build[2] in run
    assert {"--network=none", "--read-only", "--memory=2000m"} <= set(run)
    (volume,) = (word for word in run if word.startswith("--volume"))
    assert volume.endswith("/lecture_code:/sandbox/code/lecture_code:ro")
    assert remove[:2] == ["rm", "--force"] and f"--name={remove[2]}" in run
