"""The page's stand-in for matplotlib, against matplotlib itself on the same calls."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import colormaps
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure

from lecture_code import notebook as nb
from lecture_code._sketch import colors, figure, pyplot
from lecture_code.site._colours import colours

colors.TABLES.update(colours())
X = np.linspace(-1, 3, 9)
U, V = np.meshgrid(X, X[:6] * 2)
CALLS = [
    "ax.plot(X**2)",
    "ax.plot(X, X**3, 'r--'); ax.plot(X, X); ax.plot(X, -X, c='0.5')",
    "ax.plot(X, np.c_[X, 2 * X, 3 * X], lw=3)",
    "ax.plot(X, np.where(X == 1, np.nan, X), 'C3o:')",
    "ax.semilogy(X, np.exp(X))",
    "ax.loglog(X + 2, X**2 + 1, 'g')",
    "ax.plot(X, X); ax.axhline(7, color='k'); ax.axvline(-4)",
    "ax.plot(X, X); ax.set_xlim(0, 1); ax.set_ylim(top=9)",
    "ax.scatter(X, X**2); ax.scatter(X, X, color='navy'); ax.scatter(X, -X)",
    "ax.scatter(X, X, s=X + 2, c=X**2, cmap='viridis')",
    "ax.scatter(X, X, c=X > 0, cmap='RdBu_r', vmin=-1, vmax=2)",
    "ax.scatter(X, X, c=np.arange(9), cmap='tab10')",
    "ax.bar(['a', 'b'], [3, 1]); ax.bar([0, 1], [1, 1], 0.5, bottom=[3, 1])",
    "ax.barh([1, 2, 3], [-1, 2, 5], color='tab:green')",
    "ax.bar([1, 2, 3], [4, 2, 5], color=['r', 'g', 'b'])",
    "ax.hist(np.sin(np.arange(99)), 7, density=True)",
    "ax.fill_between(X, X, X**2); ax.vlines(X, -3, X)",
    "ax.imshow(U * V)",
    "ax.imshow(U + V, 'coolwarm', origin='lower', extent=(0, 4, 1, 2), vmin=0)",
    "ax.imshow(np.dstack([U, V, U]) % 1)",
    "nb.plot_images(ax, np.arange(192) - 90, columns=2, signed=True)",
    "ax.contourf(U, V, U * V, cmap='viridis')",
    "ax.contourf(X, X[:6], U**2 + V, 12, cmap='magma')",
    "ax.contour(U * V, [0, 1], colors='k')",
]


def both(calls, **names):
    real, ours = Figure().add_subplot(), figure.Figure().add_subplot()
    for ax in (real, ours):
        exec(calls, globals() | names | {"ax": ax, "nb": nb})
    real.figure.draw_without_rendering()
    return real, json.loads(json.dumps(ours.scene(), allow_nan=False))


def marks(scene, *kinds):
    return [mark for mark in scene["marks"] if mark["kind"] in kinds]


def same_colours(ours, theirs):
    np.testing.assert_allclose(to_rgba_array(ours), to_rgba_array(theirs), atol=0.02)


@pytest.mark.parametrize("calls", CALLS)
def test_the_same_calls_give_the_same_limits_shapes_and_colours(calls):
    real, scene = both(calls)
    np.testing.assert_allclose(scene["xlim"], real.get_xlim(), atol=1e-9)
    np.testing.assert_allclose(scene["ylim"], real.get_ylim(), atol=1e-9)
    assert (scene["xscale"], scene["yscale"]) == (real.get_xscale(), real.get_yscale())
    for line, mark in zip(real.lines, marks(scene, "path"), strict=False):
        same_colours(mark["stroke"], line.get_color())
        assert bool(mark["dash"]) == line.is_dashed()
        assert mark["width"] == line.get_linewidth()
        if "across" not in mark:
            found = np.array([mark["x"], mark["y"]], float)
            np.testing.assert_allclose(found.T, line.get_xydata())
    if "scatter" in calls:
        for dots, mark in zip(real.collections, scene["marks"], strict=True):
            np.testing.assert_allclose(np.c_[mark["x"], mark["y"]], dots.get_offsets())
            np.testing.assert_allclose(np.square(mark["size"]), dots.get_sizes())
            same_colours(mark["fill"], dots.get_facecolors())
    if real.patches:
        bars = [
            ([x.min(), y.min(), x.max(), y.max()], mark["fill"])
            for mark in scene["marks"]
            for run in [np.array([mark["x"], mark["y"]], float).reshape(2, -1, 5)]
            for x, y in run[..., :4].transpose(1, 0, 2)
        ]
        for bar, (box, colour) in zip(real.patches, bars, strict=True):
            theirs = bar.get_bbox()
            np.testing.assert_allclose(box, [*theirs.min, *theirs.max], atol=1e-9)
            same_colours(colour, [bar.get_facecolor()])
    for image, mark in zip(real.images, marks(scene, "image"), strict=True):
        theirs = image.to_rgba(image.get_array())[
            :: -1 if image.origin == "upper" else 1
        ]
        pixels = np.frombuffer(base64.b64decode(mark["pixels"]), np.uint8) / 255
        np.testing.assert_allclose(pixels.reshape(theirs.shape), theirs, atol=0.02)
        np.testing.assert_allclose(mark["x"] + mark["y"], image.get_extent())
    for mark in marks(scene, "contour"):
        (curves,) = real.collections
        np.testing.assert_allclose(mark["levels"], curves.levels, atol=1e-9)
        if mark["filled"]:
            same_colours(mark["colours"], curves.get_facecolors())


@given(st.lists(st.tuples(*2 * [st.integers(-999, 999)]), min_size=1, max_size=9))
def test_any_points_get_the_limits_that_matplotlib_gives_them(points):
    real, scene = both("ax.plot(*np.transpose(points) / 7, 'o')", points=points)
    np.testing.assert_allclose(scene["xlim"], real.get_xlim(), atol=1e-9)
    np.testing.assert_allclose(scene["ylim"], real.get_ylim(), atol=1e-9)


@pytest.mark.parametrize(
    "name", ["r", "C7", "#1a2", "#11223344", "0.25", "tab:red", "Teal"]
)
def test_a_colour_is_matplotlibs(name):
    np.testing.assert_allclose(colors.to_rgba(name), to_rgba(name), atol=0.003)


def test_every_colour_map_is_there():
    assert {name.removesuffix("_r") for name in colormaps} == {*colors.TABLES["maps"]}


def test_pyplot_shows_each_figure_once_with_its_panels_in_place(monkeypatch):
    shown, values = [], np.zeros(3)
    monkeypatch.setattr(pyplot, "output", lambda _, scene: shown.append(scene))
    pyplot.subplot(122)
    pyplot.plot(values, label="$a$")
    pyplot.xticks([0, 2], ["x", "y"])
    values += 1
    _, (top, bottom) = pyplot.subplots(2, sharex=True)
    top.plot([0, 1], [0, 1])
    bottom.plot([0, 20], [0, 1])
    pyplot.show()
    pyplot.show()
    ((one,), two) = (each["panels"] for each in shown)
    assert (one["place"], one["xticks"]) == (2, ([0, 2], ["x", "y"]))
    assert (one["marks"][0]["y"], one["marks"][0]["label"]) == ([0, 0, 0], "$a$")
    assert [panel["xlim"] for panel in two] == [(-1, 21)] * 2


@pytest.mark.parametrize(
    "call",
    [
        "plt.colorbar()",
        "plt.gca().twinx()",
        "plt.savefig('a.png')",
        "plt.plot(X, drawstyle='steps')",
        "plt.plot(X, X, X, X)",
        "plt.plot(X, 'p')",
        "plt.plot(['a', 'b'], [1, 2])",
        "plt.yscale('symlog')",
        "plt.subplots(subplot_kw={'projection': '3d'})",
        "plt.figure().add_subplot(projection='3d')",
        "from lecture_code._sketch import patches",
    ],
)
def test_any_other_call_says_that_it_needs_the_notebook(call):
    with pytest.raises(NotImplementedError, match="needs the notebook"):
        exec(call, {"plt": pyplot, "X": X})
    pyplot.close("all")


def test_lengths_that_differ_are_refused_as_matplotlib_refuses_them():
    for ax in (Figure().add_subplot(), figure.Figure().add_subplot()):
        with pytest.raises(ValueError, match="x (and y|has 9)"):
            ax.plot(X, X[1:])
