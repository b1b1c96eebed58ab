import warnings

import numpy as np
import pytest

from lecture_code import SeparationWarning
from lecture_code import notebook as nb
from lecture_code._build import BUILD_VARIABLE, FIGURE_MIME
from lecture_code.notebook import _sliders, _text


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    for module in (_sliders, _text):
        monkeypatch.setattr(module, "display", lambda *a, **_: outputs.extend(a))
    monkeypatch.delenv(BUILD_VARIABLE, raising=False)
    return outputs


@pytest.fixture
def building(shown, monkeypatch):
    monkeypatch.setenv(BUILD_VARIABLE, "1")
    return shown


def draw_line(a, b=1):
    ax = nb.panel(ylim=(0, 9))
    ax.plot([0, 1], [a, 6 / b])
    return {ax: f'From "{a}" to {b}'}


def test_a_live_slider_redraws_and_reports_an_error_in_place(shown):
    nb.sliders(draw_line, a=nb.Slider("A", [1, 2]), b=nb.Slider("B", [0, 3], default=3))
    first, second, picture = shown[1].children
    assert "From &quot;1&quot; to 3" in picture.value
    first.children[0].index = 1
    assert "From &quot;2&quot; to 3" in picture.value
    second.children[0].index = 0
    assert "ZeroDivisionError" in picture.value


def test_names_are_buttons_unless_they_play(shown):
    names = nb.Slider("A", ["1", "2"])
    nb.sliders(
        lambda a, b: draw_line(int(a)), a=names, b=nb.Slider("B", "xy", play=True)
    )
    kinds = [type(row.children[0]).__name__ for row in shown[1].children[:2]]
    assert kinds == ["ToggleButtons", "SelectionSlider"]


@pytest.mark.parametrize(
    ("options", "places"),
    [
        ({"default": 2}, [1]),
        ({"default": 2, "play": True}, [2]),
        ({"play": True, "printed": 1}, [0]),
        ({"printed": [3, 1]}, [2, 0]),
    ],
)
def test_paper_has_the_default_the_end_of_play_or_what_is_asked(
    building, options, places
):
    nb.sliders(draw_line, a=nb.Slider("A", [1, 2, 3], **options))
    assert building[0][FIGURE_MIME]["controls"][0]["printed"] == places


@pytest.mark.parametrize("printed", [3, [1, 3], []])
def test_a_printed_value_must_be_one_of_the_sliders(printed):
    with pytest.raises(ValueError, match="printed value of the slider 'Width'"):
        nb.Slider("Width", [1, 2], printed=printed)


def test_the_build_gets_every_setting_with_the_last_slider_fastest(building):
    nb.sliders(draw_line, a=nb.Slider("A", [1, 2]), b=nb.Slider("B", [3, 4]))
    frames = [frame[0] for frame in building[0][FIGURE_MIME]["frames"]]
    expected = [f'From "{a}" to {b}' for a, b in [(1, 3), (1, 4), (2, 3), (2, 4)]]
    assert [frame["alt"] for frame in frames] == expected
    assert len({frame["webp"] for frame in frames}) == 4


def test_the_build_refuses_too_many_frames_before_drawing_any(building):
    with pytest.raises(ValueError, match="limit is 400"):
        nb.sliders(None, a=nb.Slider("A", range(21)), b=nb.Slider("B", range(20)))


def test_the_build_refuses_a_title_that_is_cut_off(building):
    with pytest.raises(ValueError, match="cut off at the right"):
        nb.show(lambda: {nb.panel(title="█" * 80): "A long title."})


@pytest.mark.parametrize("returned", [None, {}, {"ax": "text"}])
def test_a_drawing_must_describe_its_panels(shown, returned):
    with pytest.raises(ValueError, match="must return a dict"):
        nb.show(lambda: returned)


@pytest.mark.parametrize(
    ("values", "default"), [([1], None), ([1.0001, 1.0002], None), ([1, 2], 3)]
)
def test_a_slider_needs_distinct_values_that_include_its_default(values, default):
    with pytest.raises(ValueError, match="'Width'"):
        nb.Slider("Width", values, default=default)


def test_a_default_matches_a_grid_despite_rounding(building):
    grid = nb.Slider("A", np.arange(-0.3, 0.2, 0.1), default=0)
    nb.sliders(draw_line, a=grid)
    (control,) = building[0][FIGURE_MIME]["controls"]
    assert control["values"] == ["-0.3", "-0.2", "-0.1", "0", "0.1"]
    assert control["start"] == 3


def test_a_table_rounds_numbers_and_keeps_text_as_text(shown):
    nb.table(["<b>"], [["<i>"], [-1234567], [0.5], [85862.4]], digits=3)
    for cell in ("&lt;b&gt;", "&lt;i&gt;", "−1,234,567", "0.500", "85,862"):
        assert f">{cell}<" in shown[0].data


def test_source_shows_the_function_as_written(shown):
    nb.source(draw_line)
    assert "    ax.plot([0, 1], [a, 6 / b])\n" in shown[0].data


def test_an_expected_warning_is_printed_and_others_pass_through(capsys):
    with pytest.warns(FutureWarning), nb.expect_warning(SeparationWarning):
        warnings.warn("apart", SeparationWarning, stacklevel=1)
        warnings.warn("other", FutureWarning, stacklevel=1)
    assert capsys.readouterr().out == "SeparationWarning: apart\n"


def test_an_expected_warning_that_never_comes_is_an_error():
    with pytest.raises(AssertionError), nb.expect_warning(SeparationWarning):
        pass


def test_a_network_draws_one_line_for_each_weight_that_is_not_zero():
    ax = nb.diagram()
    inputs, outputs = nb.plot_network(ax, [3, 1], [[[2.0, 0.0, -1.0]]])
    links = ax.collections[0]
    assert np.allclose(links.get_segments(), [[inputs[j], outputs[0]] for j in (0, 2)])
    assert links.get_linewidths()[0] > links.get_linewidths()[1]
