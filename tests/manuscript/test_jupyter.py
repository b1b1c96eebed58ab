"""The cells and links that `make renumber` adds for JupyterLab."""

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecture_code._manuscript._jupyter import arranged, linked, plain

LONG = "Words. " * 200
BLOCKS = [
    "## A heading",
    "## Another, with λ",
    "A lead-in, as in (2.1):",
    LONG.strip(),
    "$$\nx \\tag{2.1} % first\n$$",
    ":::{note}\n## Within a box\n:::",
    "```python\n# a comment\n```",
]


def link(cell):
    return linked(cell, lambda mention: f"#cell-id={mention.kind}")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=8))
def test_dividing_loses_nothing_and_a_second_run_changes_nothing(blocks):
    cells = arranged([new_markdown_cell("\n\n".join(blocks))])
    assert "\n\n".join(cell.source for cell in cells) == "\n\n".join(blocks)
    assert not any("\n\n## " in cell.source for cell in cells)
    assert len({cell.id for cell in cells}) == len(cells)
    nbformat.validate(nbformat.v4.new_notebook(cells=cells))
    assert (
        arranged([nbformat.from_dict(cell | {"source": link(cell)}) for cell in cells])
        == cells
    )


def test_an_equation_far_down_a_cell_begins_a_new_one_with_its_lead_in():
    near, far = "So\n\n$$\nx \\tag{2.1} % a\n$$", "Then\n\n$$\ny \\tag{2.2} % b\n$$"
    cells = arranged([new_markdown_cell(f"## Top\n\n{near}\n\n{LONG}\n\n{far}")])
    assert [cell.id for cell in cells] == ["top", "equation-b"]
    assert cells[1].source == far


@pytest.mark.parametrize(
    "source",
    [
        "## By (2.1)",
        "`(2.1)` and $(2.1)$ and **Figure 2.1.**",
        "[see (2.1)](a.md)",
        ":::{dropdown} By (2.1)\n:::",
        "<!-- slide: By\n\n(2.1)\n-->",
    ],
)
def test_no_link_goes_where_it_would_not_work(source):
    assert link(new_markdown_cell(source)) == source


def test_prose_and_captions_get_links_that_can_be_taken_off_again():
    prose = new_markdown_cell("By (2.1), do Exercises 2.1 and 2.2.")
    assert link(prose) == (
        "By [(2.1)](#cell-id=equation), do Exercises [2.1](#cell-id=exercise) and "
        "[2.2](#cell-id=exercise)."
    )
    code = new_code_cell('# (2.1)\nf(caption="**Figure 2.2.** As Figure 2.1.")')
    assert link(code) == (
        '# (2.1)\nf(caption="**Figure 2.2.** As [Figure 2.1](#cell-id=figure).")'
    )
    assert [plain(link(cell)) for cell in (prose, code)] == [prose.source, code.source]
