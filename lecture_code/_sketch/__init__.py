"""A small stand-in for matplotlib, which cannot run in the page.

It records the calls that a student needs as plain data, and the page draws them.
"""

import sys
from typing import Any

import lecture_code._sketch.axes as axes
import lecture_code._sketch.colors as colors
import lecture_code._sketch.figure as figure
import lecture_code._sketch.pyplot as pyplot


def install(tables: dict[str, Any]) -> None:
    """Answer to matplotlib's names, with the colours that the build read from it."""
    colors.TABLES.update(tables)
    sys.modules["matplotlib"] = sys.modules[__name__]
    for module in (axes, colors, figure, pyplot):
        sys.modules[module.__name__.replace(__name__, "matplotlib")] = module


def __getattr__(name: str) -> object:
    raise colors.missing(name)
