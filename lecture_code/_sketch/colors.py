"""Colours and colour maps."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

# matplotlib's named colours and colour maps, and the book's cycle of colours.
TABLES: dict[str, Any] = {}


class NeedsNotebook(NotImplementedError):
    # A traceback then gives its name alone.
    __module__ = "builtins"

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} needs the notebook. The page has only a part of matplotlib: "
            "lines, points, bars, histograms, images, contours, text and legends."
        )


def missing(name: str) -> Exception:
    """For a name that we lack. Python asks for some, and expects its own error."""
    return AttributeError(name) if name.startswith("_") else NeedsNotebook(name)


def to_rgba(colour: Any) -> tuple[float, ...]:
    if not isinstance(colour, str):
        return (*map(float, colour), 1.0)[:4]
    if colour[:1] == "C" and colour[1:].isdigit():
        colour = TABLES["cycle"][int(colour[1:]) % len(TABLES["cycle"])]
    if colour.replace(".", "", 1).isdigit():
        return to_rgba([float(colour)] * 3)
    code = TABLES["names"].get(colour.lower(), colour)
    if code[:1] != "#" or len(code) not in (4, 7, 9):
        raise ValueError(f"{colour!r} is not a colour that the page knows.")
    digits = "".join(2 * digit for digit in code[1:]) if len(code) == 4 else code[1:]
    return to_rgba([byte / 255 for byte in bytes.fromhex(digits)])


def to_rgb(colour: Any) -> tuple[float, ...]:
    return to_rgba(colour)[:3]


def css(colour: Any) -> str:
    return "#" + bytes(round(255 * part) for part in to_rgba(colour)).hex()


@dataclass(frozen=True)
class LinearSegmentedColormap:
    """From numbers between 0 and 1 to colours. A short list of them is not blended."""

    table: Any
    bad: Any = "none"

    @classmethod
    def from_list(cls, _name: str, colours: Any) -> Self:
        stops, fine = np.linspace(0, 1, len(colours)), np.linspace(0, 1, 256)
        channels = np.array([to_rgba(colour) for colour in colours]).T
        return cls(np.transpose([np.interp(fine, stops, c) for c in channels]))

    def with_extremes(self, *, bad: Any) -> Self:
        return type(self)(self.table, bad)

    def __call__(self, values: Any) -> Any:
        gaps, count = np.isnan(values), len(self.table)
        rows = np.clip(np.where(gaps, 0, values) * count, 0, count - 1).astype(int)
        colours = self.table.take(rows, axis=0)
        if gaps.any():
            colours[gaps] = to_rgba(self.bad)
        return colours


def shaded(values: Any, cmap: Any, low: Any = None, high: Any = None) -> Any:
    """The colour of each value, by a colour map or its name."""
    if isinstance(cmap := cmap or TABLES["map"], str):
        if not (codes := TABLES["maps"].get(cmap.removesuffix("_r"))):
            raise ValueError(f"{cmap!r} is not the name of a colour map.")
        table = np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3) / 255
        table = np.c_[table, np.ones(len(table))][:: -1 if cmap[-2:] == "_r" else 1]
        blended = LinearSegmentedColormap.from_list
        cmap = blended("", table) if len(table) > 20 else LinearSegmentedColormap(table)
    known = (values := np.asarray(values, float))[np.isfinite(values)]
    low = known.min(initial=np.inf) if low is None else low
    high = known.max(initial=-np.inf) if high is None else high
    return cmap((values - low) / (high - low or np.inf))
