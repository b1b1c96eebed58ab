"""The latest release, unpacked from git. Change the commit when there is another."""

import os
import subprocess
import tarfile

import pytest

from tests.pages import ROOT

RELEASE = "d1fd47c"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release") / RELEASE
    archive = folder.with_suffix(".tar")
    command = ["git", "archive", "--output", archive, RELEASE]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        report = pytest.fail if os.environ.get("CI") else pytest.skip
        report(f"The release needs git's whole history: {result.stderr}")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder
