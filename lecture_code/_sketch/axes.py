"""A pair of axes: their labels and limits, and all that they hold as plain data."""

from functools import partial
from typing import Any

import numpy as np

from lecture_code._sketch.colors import NeedsNotebook, missing
from lecture_code._sketch.marks import Marks

_WORDS = dict(title="", xlabel="", ylabel="", xscale="linear", yscale="linear")
_USUAL = _WORDS | dict(aspect="auto", frame=True, grid=False, legend="", downward=False)
_LOGS = {"semilogx": "x", "semilogy": "y", "loglog": "xy"}


class Axes(Marks):
    def __init__(self, figure: Any) -> None:
        super().__init__()
        self.figure = figure
        self.shared: dict[str, list[Axes]] = {}
        self.settings |= _USUAL

    def __getattr__(self, name: str) -> Any:
        verb, _, what = name.partition("_")
        if verb == "set" and what in (*_WORDS, "aspect"):
            return partial(self._set_word, what)
        if name in ("get_xlim", "get_ylim", "set_xlim", "set_ylim"):
            return partial(self._limits if verb == "get" else self._set_limits, what[0])
        if name in ("set_xticks", "set_yticks"):
            return partial(self._set_ticks, what)
        if name in _LOGS:
            self.settings |= {f"{axis}scale": "log" for axis in _LOGS[name]}
            return self.plot
        raise missing(name)

    def _set_word(self, name: str, word: object, **_looks: object) -> None:
        if name.endswith("scale") and word not in ("linear", "log"):
            raise NeedsNotebook(f"The scale {word!r}")
        self.settings[name] = str(word)

    def _set_ticks(
        self, name: str, places: Any, labels: Any = None, **_: object
    ) -> None:
        labels = map("{:g}".format, places) if labels is None else map(str, labels)
        self.settings[name] = [*map(float, places)], [*labels]

    def _set_limits(
        self, axis: str, low: Any = None, high: Any = None, **ends: Any
    ) -> None:
        low, high = low if np.ndim(low) else (low, high)
        low, high = (
            ends.get("left", ends.get("bottom", low)),
            ends.get("right", ends.get("top", high)),
        )
        pairs = zip((low, high), self._limits(axis), strict=True)
        self.settings[f"{axis}lim"] = tuple(
            float(old if new is None else new) for new, old in pairs
        )

    def _limits(self, axis: str) -> tuple[float, ...]:
        """Those that were set, or else the marks' with a twentieth to spare."""
        group = self.shared.get(axis, [self])
        for ax in group:
            if f"{axis}lim" in ax.settings:
                return tuple(ax.settings[f"{axis}lim"])
        marks = [mark for ax in group for mark in ax.marks if mark["kind"] != "text"]
        log = self.settings[f"{axis}scale"] == "log"

        def along(runs: list[Any]) -> Any:
            with np.errstate(all="ignore"):
                values = np.concatenate([[], *runs])
                values = np.log10(values) if log else values
            return values[np.isfinite(values)]

        values = along([mark[axis] for mark in marks])
        low, high = (values.min(), values.max()) if len(values) else (0, 0)
        spare = 0.05 * (high - low) or 0.055 * (abs(low) or 1)
        # A bar's base and an image's edge touch the frame.
        edges = along([mark.get("sticky", {}).get(axis, []) for mark in marks])
        ends = np.array(
            [low - spare * (low not in edges), high + spare * (high not in edges)]
        )
        step = -1 if axis == "y" and self.settings["downward"] else 1
        return tuple((10**ends if log else ends)[::step].tolist())

    def set(self, **settings: Any) -> None:
        for name, value in settings.items():
            getattr(self, f"set_{name}")(value)

    def get_aspect(self) -> Any:
        return self.settings["aspect"]

    def set_axis_off(self) -> None:
        self.settings["frame"] = False

    def axis(self, how: Any) -> None:
        if not isinstance(how, str):
            return self.set(xlim=how[:2], ylim=how[2:])
        if how not in ("off", "equal", "scaled"):
            raise NeedsNotebook(f"axis({how!r})")
        self.settings |= {"frame": False} if how == "off" else {"aspect": "equal"}

    def grid(self, visible: bool = True, **_looks: object) -> None:
        self.settings["grid"] = bool(visible)

    def legend(self, labels: Any = (), **looks: Any) -> None:
        for mark, label in zip(self.marks, labels, strict=False):
            mark["label"] = str(label)
        self.settings["legend"] = looks.get("loc", "best")

    def scene(self) -> dict[str, Any]:
        """As JSON can carry it, with None for a gap."""
        limits = {f"{axis}lim": self._limits(axis) for axis in "xy"}
        marks = []
        for mark in sorted(self.marks, key=lambda mark: mark["zorder"]):
            if axis := mark.get("across"):
                mark = mark | {axis: np.array([*limits[f"{axis}lim"], np.nan])}
            marks.append({k: _plain(v) for k, v in mark.items() if k != "sticky"})
        settings = {name: _plain(value) for name, value in self.settings.items()}
        return settings | limits | {"marks": marks, "inches": self.figure.inches()}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray) and not np.isfinite(value).all():
        value = np.where(np.isfinite(value), value.astype(object), None)  # type: ignore[call-overload]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
