"""PyTorch has an interpreter of its own, which LECTURE_CODE_TORCH names."""

import json
import os
import subprocess

import pytest

from tests.pages import ROOT


def with_pytorch(script, given):
    """Run a script that reads `given` as JSON, and return the JSON that it prints."""
    if not (python := os.environ.get("LECTURE_CODE_TORCH")):
        report = pytest.fail if os.environ.get("CI") else pytest.skip
        report("Set LECTURE_CODE_TORCH to a Python that has PyTorch.")
    result = subprocess.run(
        [python, "-W", "error", "-c", script],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        input=json.dumps(given),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
