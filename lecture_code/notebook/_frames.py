"""From a drawing function to the images of one frame."""

import base64
import io
from collections.abc import Callable, Mapping
from typing import TypeAlias, TypedDict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

Draw: TypeAlias = Callable[..., Mapping[Axes, str]]

# Two panels then fill a screen of 1920 pixels without being stretched.
_SITE_DPI = 260


class Picture(TypedDict):
    """One panel at one setting."""

    webp: str
    alt: str
    width: int
    height: int


def render(draw: Draw, setting: Mapping[str, object], *, strict: bool) -> list[Picture]:
    """Draw one frame. With `strict`, a panel that runs over its edge is an error."""
    panels = draw(**setting)
    if not (
        isinstance(panels, Mapping)
        and panels
        and all(isinstance(ax, Axes) for ax in panels)
        and all(isinstance(alt, str) and alt.strip() for alt in panels.values())
    ):
        raise ValueError(
            f"The drawing function returned {panels!r}; it must return a dict from "
            "each panel to a sentence that describes it, as in {ax: 'A rising line.'}."
        )
    return [picture(ax, alt, strict=strict) for ax, alt in panels.items()]


def picture(ax: Axes, alt: str, *, strict: bool) -> Picture:
    if strict:
        ax.figure.figure.set_dpi(_SITE_DPI)
    canvas = FigureCanvasAgg(ax.figure.figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    edges = {
        "top": pixels[0],
        "bottom": pixels[-1],
        "left": pixels[:, 0],
        "right": pixels[:, -1],
    }
    for side, edge in edges.items():
        if strict and edge.min() < 200:
            raise ValueError(
                f"Something is cut off at the {side} edge of the panel {alt!r}; "
                "shorten or move the text there."
            )
    file = io.BytesIO()
    # The site wants small files, and a live slider wants them soon.
    effort = 2 if strict else 0
    Image.fromarray(pixels).convert("RGB").save(file, "webp", quality=60, method=effort)
    height, width, _ = pixels.shape
    webp = base64.b64encode(file.getvalue()).decode()
    return Picture(webp=webp, alt=alt, width=width, height=height)
