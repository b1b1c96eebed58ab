"""What a reader waits for after giving the page a table of their own."""

import time

import numpy as np

from tests.site.own import OWN, Form
from tests.site.visits import Visit


def simulated(rows=5000):
    """Six amounts, a category and a date, and a target that bends."""
    rng = np.random.default_rng(0)
    x, kind = rng.normal(size=(rows, 6)), rng.integers(0, 4, rows)
    days = np.datetime64("2023-01-01") + rng.integers(0, 700, rows)
    y = x[:, 0] * x[:, 1] + x[:, 2] + kind + rng.normal(size=rows)
    kinds = np.array(["north", "east", "south", "west"])[kind]
    cells = np.column_stack(
        [x.round(3).astype(str), kinds, days.astype(str), y.round(3).astype(str)]
    )
    return "\n".join(["a,b,c,d,e,f,region,day,y", *map(",".join, cells)]).encode()


def seconds(browser, served, until="least squares:"):
    """From choosing the file, with Python not yet fetched, to these words' showing.

    By default they are the first model's held-out error, under the baseline's. Pass
    "Chosen:" for the whole comparison, or "Done." for every result.
    """
    page, content = Visit(browser, f"{served}/{OWN}").page, simulated()
    form, start = Form(page), time.perf_counter()
    form.give("table.csv", content)
    form.press("Compare the models")
    shown = "([box, words]) => box.textContent.includes(words)"
    page.wait_for_function(
        shown, arg=[form.box.element_handle(), until], polling=50, timeout=400_000
    )
    taken = time.perf_counter() - start
    page.context.close()
    return taken
