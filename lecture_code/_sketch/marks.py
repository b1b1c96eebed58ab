"""The calls that put something on a pair of axes. `static/plots.js` draws each mark."""

import base64
import re
from itertools import count
from typing import Any

import numpy as np

from lecture_code._sketch.colors import NeedsNotebook, css, shaded

_SHORT = dict(c="color", colors="color", lw="linewidth", linewidths="linewidth")
_SHORT |= dict(ls="linestyle", linestyles="linestyle", ms="markersize", ec="edgecolor")
_SHORT |= dict(mec="edgecolor", markeredgecolor="edgecolor", edgecolors="edgecolor")
_SHORT |= dict(mfc="facecolor", markerfacecolor="facecolor", facecolors="facecolor")
_SHORT |= dict(markeredgewidth="mew")
_DASHES = {"-": [], "--": [3.7, 1.6], ":": [1, 1.65], "-.": [6.4, 1.6, 1, 1.6]}
_DASHES |= dict(zip(("solid", "dashed", "dotted"), [*_DASHES.values()], strict=False))
_MARKERS = ".o^vsDx+*|_"


def _style(given: dict[str, Any], **defaults: Any) -> dict[str, Any]:
    """Every setting of a mark under its full name. One that we lack is an error."""
    style = dict(label="", alpha=1, zorder=2, color=None, linestyle="-") | defaults
    for name, value in given.items():
        if _SHORT.get(name, name) not in style:
            raise NeedsNotebook(f"The setting {name}")
        if value is not None:
            style[_SHORT.get(name, name)] = value
    return style


def _numbers(values: Any) -> Any:
    """An array of floats of its own, so that a later change leaves the plot alone."""
    if np.asarray(values).dtype.kind in "USM":
        raise NeedsNotebook("A plot of words or dates")
    return np.array(values, float, ndmin=1)


def _outlines(*corners: Any) -> Any:
    """Several shapes as one run of numbers, with a gap after each."""
    return np.column_stack(np.broadcast_arrays(*map(_numbers, corners), np.nan)).ravel()


class Marks:
    def __init__(self) -> None:
        self.marks: list[dict[str, Any]] = []
        self.settings: dict[str, Any] = {}
        # As in matplotlib, lines and areas each go through the colours.
        self._lines, self._areas = (map("C{}".format, count()) for _ in range(2))

    def _add(self, kind: str, x: Any, y: Any, style: Any, **rest: Any) -> None:
        if kind != "contour" and len(x) != len(y):
            raise ValueError(
                f"x has {len(x)} values and y has {len(y)}; they must agree."
            )
        common = {key: style[key] for key in ("alpha", "zorder")}
        common |= {"label": str(style["label"]), "width": style.get("linewidth", 0)}
        self.marks.append(dict(kind=kind, x=x, y=y, **common | rest))

    def _line(self, x: Any, y: Any, style: Any, **rest: Any) -> None:
        if style["linestyle"] not in _DASHES:
            raise NeedsNotebook(f"The line style {style['linestyle']!r}")
        dash = _DASHES[style["linestyle"]]
        self._add("path", x, y, style, stroke=css(style["color"]), dash=dash, **rest)

    def _points(self, x: Any, y: Any, style: Any, size: Any, colours: Any) -> None:
        if (shape := style["marker"]) not in [*_MARKERS]:
            raise NeedsNotebook(f"The marker {shape!r}")
        fill = [css(style["facecolor"])] if style["facecolor"] else colours
        stroke = [css(style["edgecolor"])] if style["edgecolor"] else colours
        size = (_numbers(size) / (2 if shape == "." else 1)).tolist()
        self._add(
            "points", x, y, style, shape=shape, size=size, fill=fill, stroke=stroke
        )

    def _area(self, x: Any, y: Any, given: Any, **rest: Any) -> None:
        style = _style(given, facecolor=None, edgecolor="none", linewidth=1, zorder=1)
        chosen = [c for c in (style["facecolor"], style["color"]) if c is not None]
        fill = css(chosen[0] if chosen else next(self._areas))
        self._add(
            "path", x, y, style, fill=fill, stroke=css(style["edgecolor"]), **rest
        )

    def plot(self, *data: Any, **given: Any) -> None:
        *data, form = data if isinstance(data[-1], str) else (*data, "")  # type: ignore[assignment]
        parts = re.findall(r"C\d|--|-\.|.", form)
        if len(data) > 2 or {*form} - {*_MARKERS, *"-:bgrcmykwC0123456789"}:
            raise NeedsNotebook("That form of plot")
        marker = next((part for part in parts if part in _MARKERS), "")
        line = next((part for part in parts if part in _DASHES), "" if marker else "-")
        colour = next((part for part in parts if part not in (marker, line)), None)
        usual = dict(marker=marker, linestyle=line, color=colour, linewidth=1.8)
        style = _style(given, **usual, markersize=4, mew=1, facecolor="", edgecolor="")
        y = _numbers(data[-1])
        x = _numbers(data[0] if len(data) == 2 else range(len(y)))
        xs, ys = ([*values.T] if values.ndim == 2 else [values] for values in (x, y))
        for k in range(max(len(xs), len(ys))):
            x, y = xs[k % len(xs)], ys[k % len(ys)]
            own = style | {"color": style["color"] or next(self._lines)}
            if isinstance(style["label"], list | tuple):
                own["label"] = style["label"][k]
            if style["linestyle"].lower() not in ("", "none"):
                self._line(x, y, own)
                own["label"] = ""
            if style["marker"]:
                own["linewidth"] = own["mew"]
                self._points(x, y, own, own["markersize"], [css(own["color"])])

    def scatter(self, x: Any, y: Any, s: Any = 16, c: Any = None, **given: Any) -> None:
        scale = [given.pop(name, None) for name in ("cmap", "vmin", "vmax")]
        style = _style(given, marker="o", linewidth=1, facecolor="", edgecolor="")
        c = style["color"] if c is None else c
        c = np.atleast_1d(next(self._areas) if c is None else c)
        if c.dtype.kind in "biuf" and c.size == np.size(x):
            c = shaded(c.ravel(), *scale)
        colours = map(css, c if c.dtype.kind in "UO" else np.atleast_2d(c))
        self._points(
            *(_numbers(v).ravel() for v in (x, y)), style, np.sqrt(s), [*colours]
        )

    def _bars(
        self, axis: str, at: Any, size: Any, thick: Any, base: Any, given: Any
    ) -> None:
        if np.asarray(at).dtype.kind == "U":
            self.settings[f"{axis}ticks"] = [*range(len(at))], [*map(str, at)]
            at = range(len(at))
        low, high, tip = (
            _numbers(at) - thick / 2,
            _numbers(at) + thick / 2,
            base + _numbers(size),
        )
        x, y = _outlines(low, low, high, high), _outlines(base, tip, tip, base)
        sticky = {"xy".replace(axis, ""): _numbers(base)}
        x, y = (x, y) if axis == "x" else (y, x)
        colours = np.atleast_1d(given.get("color", ""))
        if colours.dtype.kind != "U" and colours.ndim == 1 or len(colours) == 1:
            return self._area(x, y, given, sticky=sticky)
        for k, corners in enumerate(np.stack([x, y]).reshape(2, -1, 5).swapaxes(0, 1)):
            own = {"color": colours[k % len(colours)], "label": ""}
            self._area(*corners, given | own, sticky=sticky)  # type: ignore[call-arg]

    def bar(
        self, x: Any, height: Any, width: Any = 0.8, bottom: Any = 0, **given: Any
    ) -> None:
        self._bars("x", x, height, width, bottom, given)

    def barh(
        self, y: Any, width: Any, height: Any = 0.8, left: Any = 0, **given: Any
    ) -> None:
        self._bars("y", y, width, height, left, given)

    def hist(
        self,
        x: Any,
        bins: Any = 10,
        range: Any = None,
        density: bool = False,
        **given: Any,
    ) -> Any:
        if (x := _numbers(x)).size != len(x):
            raise NeedsNotebook("A histogram of several columns")
        counts, edges = np.histogram(x[~np.isnan(x)], bins, range, density=density)
        self.bar((edges[1:] + edges[:-1]) / 2, counts, np.diff(edges), **given)
        return counts, edges, None

    def fill(self, x: Any, y: Any, **given: Any) -> None:
        self._area(_numbers(x), _numbers(y), given)

    def fill_between(self, x: Any, y1: Any, y2: Any = 0, **given: Any) -> None:
        x, y1, y2 = np.broadcast_arrays(x, y1, y2)
        self.fill(np.r_[x, x[::-1]], np.r_[y1, y2[::-1]], **given)

    def hlines(self, y: Any, xmin: Any, xmax: Any, **given: Any) -> None:
        y, xmin, xmax = np.broadcast_arrays(y, xmin, xmax)
        x, y = _outlines(xmin, xmax), _outlines(y, y)
        self._line(x, y, _style(given, color="C0", linewidth=1.8))

    def vlines(self, x: Any, ymin: Any, ymax: Any, **given: Any) -> None:
        self.hlines(x, ymin, ymax, **given)
        self.marks[-1] |= {"x": self.marks[-1]["y"], "y": self.marks[-1]["x"]}

    def axhline(self, y: float = 0, **given: Any) -> None:
        self.hlines(y, -np.inf, np.inf, **given)
        self.marks[-1]["across"] = "x"

    def axvline(self, x: float = 0, **given: Any) -> None:
        self.vlines(x, -np.inf, np.inf, **given)
        self.marks[-1]["across"] = "y"

    def text(self, x: float, y: float, words: object, **given: Any) -> None:
        style = _style(
            given, color="#222", ha="left", va="baseline", fontsize=9.5, zorder=3
        )
        place = {name: style[name] for name in ("ha", "va", "fontsize")}
        self._add(
            "text",
            _numbers(x),
            _numbers(y),
            style,
            words=str(words),
            fill=css(style["color"]),
            **place,
        )

    def imshow(self, values: Any, cmap: Any = None, **given: Any) -> None:
        scale = [given.pop(name, None) for name in ("vmin", "vmax")]
        style = _style(
            given,
            extent=None,
            origin="upper",
            aspect="equal",
            interpolation="nearest",
            zorder=0,
        )
        if (values := np.asarray(values)).ndim == 2:
            values = shaded(values, cmap, *scale)
        elif values.ndim != 3 or values.shape[2] not in (3, 4):
            raise TypeError(f"Invalid shape {values.shape} for image data")
        (rows, columns, depth), upper = values.shape, style["origin"] == "upper"
        pixels = np.full((rows, columns, 4), 255, np.uint8)
        pixels[..., :depth] = np.clip(
            values * (255 if values.dtype.kind == "f" else 1), 0, 255
        )
        extent = np.array([0, columns, *[0, rows][:: -1 if upper else 1]]) - 0.5
        x, y = _numbers(extent if style["extent"] is None else style["extent"]).reshape(
            2, 2
        )
        data = base64.b64encode(pixels[:: -1 if upper else 1].tobytes()).decode()
        smooth = style["interpolation"] not in ("nearest", "none")
        self._add(
            "image",
            x,
            y,
            style,
            columns=columns,
            pixels=data,
            smooth=smooth,
            sticky={"x": x, "y": y},
        )
        self.settings["aspect"] = style["aspect"]
        self.settings["downward"] = y[0] > y[1]

    def contour(self, *data: Any, filled: bool = False, **given: Any) -> None:
        """`data` are the heights, after any x and y, and before any levels."""
        cmap, levels = given.pop("cmap", None), given.pop("levels", 7)
        style = _style(given, linewidth=1.8, zorder=1 if filled else 2)
        *grid, z, levels = data if len(data) % 2 == 0 else (*data, levels)
        z = _numbers(z)
        x, y = map(_numbers, grid or map(range, z.shape[::-1]))
        x, y = (x[0], y[:, 0]) if x.ndim == 2 else (x, y)
        if z.shape != (len(y), len(x)):
            raise ValueError(
                f"The heights have shape {z.shape}, and not {len(y), len(x)}."
            )
        levels = _levels(z, levels) if isinstance(levels, int) else _numbers(levels)
        at = (levels[1:] + levels[:-1]) / 2 if filled else levels
        colours = style["color"] or shaded(at, cmap, levels[0], levels[-1])
        colours = [*map(css, [colours] if isinstance(colours, str) else colours)]
        rest = dict(z=z.ravel(), levels=levels, colours=colours, filled=filled)
        self._add(
            "contour",
            x,
            y,
            style,
            **rest,
            dash=_DASHES[style["linestyle"]],
            sticky={"x": x, "y": y},
        )

    def contourf(self, *data: Any, **given: Any) -> None:
        self.contour(*data, filled=True, **given)


def _levels(z: Any, most: int) -> Any:
    """Round numbers that enclose the heights, about this many apart."""
    low, high = z[np.isfinite(z)].min(), z[np.isfinite(z)].max()
    least = (high - low or 1) / (most + 1)
    steps = 10 ** np.floor(np.log10(least)) * np.array(
        [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10]
    )
    for step in steps[steps >= least * (1 - 1e-9)]:
        if np.floor(low / step) + most + 1 >= high / step - 1e-9:
            break
    return step * np.arange(np.floor(low / step), np.ceil(high / step - 1e-9) + 1)
