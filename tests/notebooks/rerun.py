"""After Run All, a reader may run any figure's cell again, or bind any name.

This runs in the kernel that nbval starts for a notebook, before and after its cells.
"""

from collections import defaultdict
from unittest import mock

from IPython.display import display
from ipywidgets import VBox

from lecture_code.notebook import _sliders
from tests.notebooks.running import displayed, run


def picture(shown):
    figure, caption = shown[-2:]
    html = figure.children[-1].value if isinstance(figure, VBox) else figure.data
    return html, caption.data


def moved(shown):
    """The picture with each slider moved by one place."""
    if not isinstance(shown[-2], VBox):
        return None
    *others, last = (row.children[0] for row in shown[-2].children[:-1])
    # Only the last picture is looked at, so the ones on the way are not drawn.
    with mock.patch.object(_sliders, "render", return_value=[]):
        for handle in others:
            handle.index += -1 if handle.index else 1
    last.index += -1 if last.index else 1
    return picture(shown)


class Watch:
    """Notes what each cell displays."""

    def __init__(self, shell, figures):
        self.shell, self.figures, self.first = shell, figures, defaultdict(list)
        self.watching = displayed(also=display)
        self.shown = self.watching.__enter__()
        shell.events.register("post_run_cell", self.note)

    def note(self, result):
        self.first[result.info.raw_cell] += self.shown
        self.shown.clear()

    def check_that_every_figure_owns_its_data(self):
        names, figures, expected = self.shell.user_ns, self.figures, {}
        for name, source in reversed(figures.items()):
            with displayed() as again:
                run(source, names)
            assert picture(again) == picture(self.first[source]), name
            expected[name] = moved(again)

        names.update({key: None for key in names if not key.startswith("_")})
        for name, source in figures.items():
            found = moved(self.first[source])
            assert found == expected[name], name
            assert found is None or "<img" in found[0], found
