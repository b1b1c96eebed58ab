"""The table reader, in the page's own Python."""

import pytest

from tests.site.visits import POLYNOMIALS, Cell

CODE = r"""
from lecture_code import datasets

text = "Größe;Tag;y\n1,5;13.01.2024 10:00 GMT+1;1\n"
text += "2;14.01.2024 21:00;2\n4;1 Feb 2024 9:00;9"
with open("mine.csv", "wb") as file:
    file.write(text.encode("cp1252"))
print(datasets.read_table("mine.csv", None, "y").x.tolist())
print([column.how for column in datasets.describe_table("mine.csv")][:2])
"""

pytestmark = pytest.mark.site


def test_a_table_is_read_and_its_libraries_are_fetched_only_then(visit, served):
    page, asked = visit(f"{served}/{POLYNOMIALS}"), []
    page.context.on("request", lambda request: asked.append(request.url))
    cell = Cell.of(page, "x_all")
    cell.run("from lecture_code import datasets\nprint(len(datasets.engel()))")
    assert cell.printed == "2\n"
    assert not any("ftfy" in url or "dateutil" in url for url in asked)
    cell.run(CODE)
    assert cell.printed.splitlines() == [
        "[[1.5, 0.0], [2.0, 1.5], [4.0, 19.0]]",
        "['decimal comma', 'in the order dmy']",
    ]
    assert sum("dateutil" in url for url in asked) == 1
