"""The workflow's own scripts, run on a lecturer's folder and a repository beside it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.pages import ROOT

JOBS = yaml.safe_load((ROOT / ".github/workflows/book.yml").read_bytes())["jobs"]


def run_last_step(job, folder, **variables):
    script = JOBS[job]["steps"][-1]["run"].replace(".venv/bin/python", sys.executable)
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, check=True)


def git(folder, *arguments):
    who = ["-c", "user.name=a", "-c", "user.email=a@invalid"]
    return subprocess.check_output(["git", *who, *arguments], cwd=folder, text=True)


@pytest.mark.parametrize(
    ("file", "before", "after", "whole"),
    [
        ("_toc.yml", "", "", True),
        ("_toc.yml", "- file: book/closing", "", False),
        ("_config.yml", "solutions: false", "solutions: [6]", False),
    ],
)
def test_only_the_whole_book_is_held_to_the_tests(tmp_path, file, before, after, whole):
    (tmp_path / "book").symlink_to(ROOT / "book")
    for name in ("_toc.yml", "_config.yml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / file).write_text((ROOT / file).read_text().replace(before, after))
    run_last_step("edition", tmp_path, GITHUB_OUTPUT="output")
    assert (tmp_path / "output").read_text() == f"whole={whole}\n"


@pytest.mark.parametrize("elsewhere", ["owner/site", ""])
def test_the_branches_hold_what_was_built_and_no_source(tmp_path, elsewhere):
    built = {"index.html", "_static/a.js", "colab/01.ipynb"}
    for name in built:
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(name)
    git(tmp_path, "init", "--quiet", "--bare", "remote")
    git(tmp_path, "clone", "--quiet", "remote", "clone")
    clone, remote = tmp_path / "clone", tmp_path / "remote"
    Path(clone, "README.md").write_text("Mine.")
    git(clone, "add", ".")
    git(clone, "commit", "--quiet", "-m", "Begin")
    run_last_step(
        "branches", clone, RUNNER_TEMP=str(tmp_path), SITE_REPOSITORY=elsewhere
    )
    found = {
        branch: {*git(remote, "ls-tree", "-r", "--name-only", branch).split()}
        for branch in git(remote, "branch", "--format=%(refname:short)").split()
    }
    site = {"gh-pages": built | {".nojekyll"}} if elsewhere else {}
    assert found == site | {"colab": {"01.ipynb", ".nojekyll"}}
