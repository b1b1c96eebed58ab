"""From a notebook's frames to image files, and to the HTML that swaps them."""

import base64
import hashlib
import itertools
import json
import operator
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from bs4 import Tag
from docutils import nodes
from myst_nb.core.render import MimeData, MimeRenderPlugin, NbElementRenderer
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from lecture_code._build import FIGURE_MIME
from lecture_code.site import _html
from lecture_code.site._source import manuscript

# From a slider's number to its place, for those sliders that a clicker moves.
Stage: TypeAlias = dict[int, int]


class FigureRenderer(MimeRenderPlugin):
    """MyST-NB finds this through an entry point in pyproject.toml."""

    mime_priority_overrides = (("*", FIGURE_MIME, 1),)

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        if data.mime_type != FIGURE_MIME:
            return None
        figure: Any = data.content
        env = renderer.renderer.sphinx_env
        assert env is not None
        names = env.temp_data.setdefault("lecture_code_figures", set())
        if figure["name"] in names:
            raise ValueError(
                f"Two figures in {env.docname} are called {figure['name']!r}; rename "
                "one drawing function, since the name identifies it in the page's URL."
            )
        names.add(figure["name"])
        folder = frames_folder(env.app, env.docname)
        page = manuscript(env.app).pages.get(env.docname)
        numbers = {part.name: part.number for part in page.of("figure")} if page else {}
        # On a page, a clicker can reach every value of the main slider.
        whole = [control | {"start": 0} for control in figure["controls"]]
        manifest = {
            "name": figure["name"],
            "number": numbers.get(figure["name"], ""),
            "url": "../" * env.docname.count("/") + f"_frames/{env.docname}/",
            "controls": figure["controls"],
            "stages": _stages(whole, []),
            "sizes": [[p["width"], p["height"]] for p in figure["frames"][0]],
            "frames": [
                [[_store(picture["webp"], folder), picture["alt"]] for picture in frame]
                for frame in figure["frames"]
            ],
        }
        opening = _opening(manifest, figure["name"]) + "<figcaption>"
        text = MimeData("text/markdown", figure["caption"], line=data.line)
        return [
            nodes.raw("", opening, format="html"),
            *renderer.render_markdown(text),
            nodes.raw("", "</figcaption></figure>", format="html"),
        ]


def forget_frames(app: Sphinx, _env: BuildEnvironment, docname: str) -> None:
    """Remove a page's old frames before the page is read again."""
    shutil.rmtree(frames_folder(app, docname), ignore_errors=True)


def frames_folder(app: Sphinx, docname: str) -> Path:
    return Path(app.outdir, "_frames", docname)


def _store(webp: str, folder: Path) -> str:
    """Save an image under the hash of its content, so that repeats share a file."""
    content = base64.b64decode(webp)
    name = f"{hashlib.sha256(content).hexdigest()[:12]}.webp"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)
    return name


def _opening(figure: dict[str, Any], key: str) -> str:
    """The figure up to its caption. It opens, and prints, without a script."""
    controls = figure["controls"]

    def frame(places: Sequence[int]) -> list[list[str]]:
        index = 0
        for control, place in zip(controls, places, strict=True):
            index = index * len(control["values"]) + place
        return figure["frames"][index]

    return _html.render(
        "figure.html",
        figure=figure,
        key=key,
        manifest=_html.data(figure),
        frame=frame,
        opening=[control["start"] for control in controls],
        printed=list(itertools.product(*(c["printed"] for c in controls))),
    )


def for_slide(shown: Tag, slide: int, words: Sequence[str]) -> str:
    """A page's figure for a deck: no caption, ids of its own, and the slide's stages.

    The words are such as "data=ring" and "width=1,2,3". A slider opens at the first
    value that is named for it, and each later one is a stage.
    """
    figure = json.loads(shown.select("script")[0].get_text())
    controls, stages = figure["controls"], []
    opening: dict[int, int] = {}
    for slider, place in _moves(figure, words):
        if slider in opening:
            stages.append({slider: place})
        else:
            opening[slider] = place
            controls[slider] |= {"start": place}
    stages = _stages(controls, stages)
    for slider, control in enumerate(controls):
        visited = [stage[slider] for stage in stages if slider in stage]
        if (visited or slider in opening) and not {*control["printed"]} <= {*visited}:
            control["printed"] = visited[-1:] or [control["start"]]
    if len({str(stage) for stage in stages}) < len(stages):
        raise LookupError(f"A slide of {figure['name']} has the same stage twice.")
    # Every deck is one folder down.
    figure |= {"stages": stages, "url": "../" + figure["url"].lstrip("./")}
    opening_tags = _opening(figure, f"{figure['name']}-{slide}").removesuffix("</div>")
    live = "".join(map(str, shown.select(".lc-hands-job")))
    return f"{opening_tags}{live}</div></figure>"


def _moves(figure: dict[str, Any], words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Each value that the words name, as the number of a slider and a place on it."""
    places = {
        (control["name"], value): (slider, place)
        for slider, control in enumerate(figure["controls"])
        for place, value in enumerate(control["values"])
    }
    for word in words:
        name, _, values = word.partition("=")
        for value in values.split(","):
            if (name, value) not in places:
                raise LookupError(
                    f"The figure {figure['name']} has no slider {name} with the "
                    f"value {value!r}."
                )
            yield places[name, value]


def _stages(controls: list[dict[str, Any]], moves: list[Stage]) -> list[Stage]:
    """What a clicker steps through. With no moves, the main slider runs to its end."""
    if controls and not moves:
        main = max(range(len(controls)), key=lambda slider: controls[slider]["play"])
        places = range(controls[main]["start"], len(controls[main]["values"]))
        return [{main: place} for place in places]
    opening = {slider: controls[slider]["start"] for move in moves for slider in move}
    return list(itertools.accumulate(moves, operator.or_, initial=opening))
