"""The page's Python starts from bytecode, and loses nothing by it."""

from zipfile import ZipFile

import pytest

from tests.pages import HTML, ROOT
from tests.site.visits import POLYNOMIALS, Cell

pytestmark = pytest.mark.site

PYTHON = HTML / "_static/runtime/python"
CODE = """import sys, traceback
compiled = []
sys.addaudithook(lambda event, given: event == "compile" and compiled.append(given[1]))
import numpy.testing, lecture_code.boltzmann, lecture_code.autodiff as autodiff
print([name for name in compiled if str(name).endswith(".py")])
print(np.fft.fft([1, 1]).real)
try: autodiff.grad(abs)("a word")
except Exception as error: print(*traceback.extract_tb(error.__traceback__)[1], sep="|")
"""


def test_imports_compile_nothing_and_a_traceback_keeps_its_lines(visit, served):
    cell = Cell.of(visit(f"{served}/{POLYNOMIALS}"), "def slope")
    cell.run(CODE)
    compiled, uncommon, frame = cell.printed.splitlines()
    assert (compiled, uncommon) == ("[]", "[2. 0.]")
    file, number, _, line = frame.split("|", 3)
    source = (ROOT / file[file.index("lecture_code/") :]).read_text("utf-8")
    assert source.splitlines()[int(number) - 1].strip() == line != ""


def test_numpy_is_served_once_and_with_every_licence_of_its_wheel():
    def licences(file):
        with ZipFile(file) as archive:
            return {name for name in archive.namelist() if "licen" in name.lower()}

    (wheel,) = ROOT.glob("_build/.runtime/*/runtime/.sources/numpy-*.whl")
    assert licences(PYTHON / "numpy.zip") == licences(wheel) != set()
    assert not [*HTML.rglob("numpy-*.whl")]
