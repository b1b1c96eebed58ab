"""After Run All, a reader may run any figure's cell again, or bind any name.

This runs in the kernel that nbval starts for a notebook, before and after its cells.
"""

from collections import defaultdict
from pathlib import Path

from IPython.display import display
from ipywidgets import VBox

from lecture_code._manuscript import Page
from tests.notebooks.running import displayed, run


def picture(shown):
    figure, caption = shown[-2:]
    html = figure.children[-1].value if isinstance(figure, VBox) else figure.data
    return html, caption.data


def moved(shown):
    """The picture with each slider moved by one place."""
    if not isinstance(shown[-2], VBox):
        return None
    for row in shown[-2].children[:-1]:
        handle = row.children[0]
        handle.index += -1 if handle.index else 1
    return picture(shown)


class Watch:
    """Notes what each cell displays."""

    def __init__(self, shell, path):
        self.shell, self.page, self.first = shell, Page(Path(path)), defaultdict(list)
        self.watching = displayed(also=display)
        self.shown = self.watching.__enter__()
        shell.events.register("post_run_cell", self.note)

    def note(self, result):
        self.first[result.info.raw_cell] += self.shown
        self.shown.clear()

    def check_that_every_figure_owns_its_data(self):
        names, expected = self.shell.user_ns, {}
        figures = {f.name: self.page.code[f.cell] for f in self.page.of("figure")}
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
