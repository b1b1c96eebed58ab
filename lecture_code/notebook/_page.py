"""Outputs in the page, which has no Jupyter to display them."""

import sys
from collections.abc import Callable, Mapping
from typing import Any


def send(kind: str, value: object) -> None:
    """Use the channel by which the stand-in for matplotlib shows its plots."""
    sys.modules["matplotlib.pyplot"].output(kind, value)


def show(draw: Callable[[], Mapping[Any, str]], *, caption: str = "") -> None:
    """Display a still figure, with its caption as plain text."""
    panels = [
        ax.scene() | {"alt": alt, "place": place}
        for place, (ax, alt) in enumerate(draw().items(), start=1)
    ]
    send("plot", {"title": "", "caption": caption, "columns": 2, "panels": panels})
