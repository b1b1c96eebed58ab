"""One call for both readers: live widgets in Jupyter, frames drawn ahead in HTML."""

import itertools
import math
import os
import traceback
import warnings
from collections.abc import Iterable, Mapping
from html import escape
from numbers import Integral, Real
from typing import Any

import ipywidgets
from IPython.display import HTML, Markdown, display

from lecture_code._build import BUILD_VARIABLE, FIGURE_MIME
from lecture_code.notebook import _lab
from lecture_code.notebook._detach import detached
from lecture_code.notebook._frames import Draw, Picture, render

_MAX_FRAMES = 400


class Slider:
    """A labelled list of values, numbers or words, for one argument of a drawing.

    It starts at `default`, or else at the first value. `play` adds a play button,
    for a slider over time. Without it, words are a row of buttons. Numbers are shown
    to three significant figures.

    Paper shows the value `printed`, or each of a list of them. That is otherwise the
    value at which Play ends, or with no Play the one at which the slider starts.
    """

    def __init__(
        self,
        label: str,
        values: Iterable[Any],
        *,
        default: object = None,
        play: bool = False,
        printed: object = None,
    ) -> None:
        self.label, self.values, self.play = label, tuple(values), play
        self._texts = [_text(value) for value in self.values]
        if len(self._texts) < 2 or len(set(self._texts)) < len(self._texts):
            raise ValueError(
                f"The slider {label!r} has the values {self._texts}; give it two or "
                "more that differ in their first three figures."
            )
        self._named = not play and all(isinstance(v, str) for v in self.values)
        self._start = 0 if default is None else self._place(default, "default")
        if printed is None:
            printed = self.values[-1 if play else self._start]
        several = printed if isinstance(printed, list) and printed else [printed]
        self._printed = [self._place(value, "printed value") for value in several]

    def _place(self, value: object, role: str) -> int:
        if _text(value) not in self._texts:
            raise ValueError(
                f"The {role} of the slider {self.label!r} is {value!r}; choose one of "
                f"its values, {', '.join(self._texts)}."
            )
        return self._texts.index(_text(value))


def _text(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        # Rounding first turns a grid's 2e-16 into 0, and adding zero removes a -0.
        return f"{float(f'{round(float(value), 14):.3g}') + 0:g}"
    return str(value)


def show(draw: Draw, *, caption: str = "") -> None:
    """Display a still figure.

    `draw()` returns a dict from each of its panels to that panel's alternative text.
    The caption is Markdown.
    """
    if os.environ.get(BUILD_VARIABLE):
        _publish(draw, {}, caption)
    else:
        display(HTML(_html(render(draw, {}, strict=False))), Markdown(caption))


def sliders(draw: Draw, *, caption: str = "", **controls: Slider) -> None:
    """Display a figure with one to three sliders, named after arguments of `draw`.

    `draw` returns what it does for `show`. In Jupyter it runs whenever a slider
    moves. In the built book it runs ahead of time for every combination of values,
    400 at most, and an exception or a warning at any of them fails the build.
    """
    if not 1 <= len(controls) <= 3 or not all(
        isinstance(control, Slider) for control in controls.values()
    ):
        raise ValueError(
            f"sliders got {controls!r}; pass one to three keywords, as in "
            "degree=Slider('Degree', range(10))."
        )
    if os.environ.get(BUILD_VARIABLE):
        _publish(draw, controls, caption)
    else:
        display(*_live(detached(draw), controls), Markdown(caption))


def _publish(draw: Draw, controls: Mapping[str, Slider], caption: str) -> None:
    """Hand every frame to the Sphinx extension, the last slider varying fastest."""
    total = math.prod(len(control.values) for control in controls.values())
    if total > _MAX_FRAMES:
        raise ValueError(
            f"These sliders have {total} combinations, and the limit is "
            f"{_MAX_FRAMES}; give them fewer values."
        )
    frames: list[list[Picture]] = []
    for values in itertools.product(*(c.values for c in controls.values())):
        setting = dict(zip(controls, values, strict=True))
        try:
            with warnings.catch_warnings(action="error"):
                frames.append(render(draw, setting, strict=True))
            sizes = [[p["height"] for p in frames[i]] for i in (0, -1)]
            if sizes[0] != sizes[1]:
                raise ValueError("Every frame must have panels of the same sizes.")
        except Exception as error:
            error.add_note(f"While drawing {draw.__name__} at {setting}")
            raise
    figure = {
        "name": draw.__name__.removeprefix("draw_").replace("_", "-"),
        "caption": caption,
        "controls": [
            {
                "name": name,
                "label": control.label,
                "values": control._texts,
                "start": control._start,
                "printed": control._printed,
                "play": control.play,
                "named": control._named,
            }
            for name, control in controls.items()
        ],
        "frames": frames,
    }
    display({FIGURE_MIME: figure}, raw=True)


def _handle(control: Slider) -> ipywidgets.ValueWidget:
    common = {
        "options": control._texts,
        "index": control._start,
        "description": control.label,
    }
    style = {"description_width": "12em"}
    if control._named:
        return ipywidgets.ToggleButtons(
            **common, style=style | {"button_width": "auto"}
        )
    return ipywidgets.SelectionSlider(
        **common,
        style=style,
        layout={"width": "36em", "max_width": "100%"},
        # Otherwise a drag queues a redraw for every value that it passes.
        continuous_update=False,
    )


def _live(draw: Draw, controls: Mapping[str, Slider]) -> tuple[HTML, ipywidgets.VBox]:
    """The picture that a saved notebook keeps, then sliders above an HTML widget.

    An Output widget would swallow exceptions.
    """
    handles = {name: _handle(control) for name, control in controls.items()}

    def frame() -> str:
        setting = {n: controls[n].values[h.index] for n, h in handles.items()}
        try:
            return _html(render(draw, setting, strict=False))
        except Exception as error:
            error.add_note(_advice(draw, setting, error))
            raise

    picture = ipywidgets.HTML(frame())

    def redraw(_change: object) -> None:
        try:
            picture.value = frame()
        except Exception as error:  # A callback has no cell to report it in.
            report = escape("".join(traceback.format_exception_only(error)))
            picture.value = f'<pre style="white-space: pre-wrap">{report}</pre>'

    rows = []
    for name, handle in handles.items():
        handle.observe(redraw, "index")
        row = [handle]
        if controls[name].play:
            last = len(handle.options) - 1
            row.append(ipywidgets.Play(handle.index, max=last, interval=600))
            ipywidgets.jslink((row[1], "value"), (handle, "index"))
        rows.append(ipywidgets.HBox(row))
    saved, hider = _lab.stand_in(picture.value)
    rows[0].children += (ipywidgets.HTML(hider),)
    return HTML(saved), ipywidgets.VBox([*rows, picture])


def _advice(draw: Draw, setting: Mapping[str, object], error: Exception) -> str:
    values = ", ".join(f"{name}={_text(value)}" for name, value in setting.items())
    remedy = (
        "Its results were computed ahead, for certain values only. Add yours where "
        "they are computed, above the drawing function, and run that cell again."
        if isinstance(error, LookupError)
        else "Change the slider's values, or the function."
    )
    return f"{draw.__name__} cannot draw {values}. {remedy}"


def _html(pictures: list[Picture]) -> str:
    return _lab.STYLE + "".join(
        f'<img src="data:image/webp;base64,{picture["webp"]}" '
        f'alt="{escape(picture["alt"])}" style="width: 370px; max-width: 100%">'
        for picture in pictures
    )
