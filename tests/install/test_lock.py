"""requirements.lock: what it holds, and where it installs without a compiler."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from tests.pages import ROOT

LOCK = ROOT / "requirements.lock"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {
    "x86_64-manylinux_2_28": ("linux", "x86_64"),
    "aarch64-manylinux_2_28": ("linux", "aarch64"),
    "x86_64-apple-darwin": ("darwin", "x86_64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "AMD64"),
    "aarch64-pc-windows-msvc": ("win32", "ARM64"),
}
# "Running the book" tells readers of these gaps.
NO_WHEEL = {
    ("aarch64-pc-windows-msvc", "3.11"): ["pyyaml", "statsmodels"],
    ("aarch64-pc-windows-msvc", "3.12"): ["statsmodels"],
}


def entries(lock):
    lines = lock.read_text().replace("\\\n", "").splitlines()
    return [line for line in lines if not line.startswith("#")]


def pins(lock):
    return [Requirement(entry.split("--hash")[0].strip()) for entry in entries(lock)]


def test_the_lock_holds_versions_and_hashes_alone():
    assert "/" not in LOCK.read_text()
    for entry in entries(LOCK):
        assert re.fullmatch(r"[\w-]+==\S+( ; [^-]+)?( +--hash=sha256:\w{64})+", entry)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_lock_satisfies_each_declared_dependency(platform):
    declared = PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["dev"]
    system, machine = PLATFORMS[platform]
    locked = pins(LOCK)
    for python in PYTHONS:
        where = {
            "sys_platform": system,
            "platform_machine": machine,
            "python_version": python,
            "python_full_version": f"{python}.0",
        }
        versions = {
            pin.name: str(pin.specifier).removeprefix("==")
            for pin in locked
            if not pin.marker or pin.marker.evaluate(where)
        }
        for need in map(Requirement, declared):
            if not need.marker or need.marker.evaluate(where):
                version = versions.get(canonicalize_name(need.name))
                assert version and version in need.specifier, f"{need}: run `make lock`"


@pytest.mark.site
def test_locking_again_changes_no_version(tmp_path):
    for name in ("Makefile", "pyproject.toml", LOCK.name):
        shutil.copy(ROOT / name, tmp_path)
    # With this uv and no other, so that make sets nothing up.
    uv = Path(find_uv_bin())
    command = ["make", "lock", f"BIN={uv.parent}", f"--old-file={uv}"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert pins(tmp_path / LOCK.name) == pins(LOCK), "run `make lock`"


@pytest.mark.site
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_lock_installs_from_wheels(platform, python, tmp_path, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "13.0")
    gaps = NO_WHEEL.get((platform, python), [])
    wanted = [entry for entry in entries(LOCK) if entry.split("==")[0] not in gaps]
    result = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", "--dry-run", "--no-deps"]
        + ["--only-binary=:all:", "--require-hashes", "--requirement=-"]
        + ["--python-platform", platform, "--python-version", python]
        + ["--python", sys.executable, "--target", tmp_path],
        input="\n".join(wanted),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
