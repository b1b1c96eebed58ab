import gc
from collections import defaultdict
from itertools import groupby

from hypothesis import HealthCheck, settings
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

from lecture_code._manuscript import names
from tests.pages import ROOT, read

# Thousands of collected tests last the whole run, and each full search visits them all.
gc.set_threshold(20_000)

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "book",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("book")

WATCH = """import sys as _sys
_sys.path.append({root!r})
from tests.notebooks.rerun import Watch as _Watch
_watch = _Watch(get_ipython(), {figures!r})"""
MEDDLE = """from tests.notebooks.meddling import in_jupyter as _meddle
_meddle({name})"""
CHECK = "_watch.check_that_every_figure_owns_its_data()"


def pytest_collection_modifyitems(items):
    """Give each notebook a first and a last cell, which spares running it again."""

    def cell(notebook, name, source):
        return IPyNbCell.from_parent(
            notebook,
            name=name,
            cell_num=-1,
            cell=new_code_cell(source),
            options=defaultdict(bool),
        )

    groups = [
        (parent, [*group]) for parent, group in groupby(items, lambda i: i.parent)
    ]
    for parent, group in groups:
        if isinstance(parent, IPyNbFile) and (page := read(parent.path)).of("figure"):
            figures = {part.name: page.code[part.cell] for part in page.of("figure")}
            watch = WATCH.format(root=str(ROOT), figures=figures)
            group.insert(0, cell(parent, "Watch the figures", watch))
            for index in page.tagged("live"):
                (name,) = names(page.code[index]).bound
                group.append(cell(parent, "The live figure", MEDDLE.format(name=name)))
            group.append(cell(parent, "Every figure owns its data", CHECK))
    items[:] = [item for _, group in groups for item in group]
