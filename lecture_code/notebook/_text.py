"""Outputs that are text: a function's source, a table, an expected warning."""

import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from numbers import Integral, Real

from lecture_code.notebook import _page
from lecture_code.notebook._claims import claims
from lecture_code.notebook._style import IN_PAGE

if not IN_PAGE:
    from IPython.display import HTML, Markdown, display


def source(*functions: Callable[..., object]) -> None:
    """Display the source code of functions, read from the files that define them."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(f)) for f in functions)
    display(Markdown(f"````python\n{code}````"))


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, digits: int = 4
) -> None:
    """Display rows under a header, with that many significant digits in a float."""

    def cell(value: object) -> str:
        if isinstance(value, Integral) and not isinstance(value, bool):
            return f"{int(value):,}".replace("-", "−")
        if isinstance(value, Real) and not isinstance(value, bool):
            number = float(value)
            plain = 10**digits <= abs(number) + 0.5 < 1e9
            text = f"{number:,.0f}" if plain else f"{number:#.{digits}g}".rstrip(".")
            return text.replace("-", "−")
        return str(value)

    lines = [[*map(cell, row)] for row in rows]
    if IN_PAGE:
        return _page.send("table", {"header": [*map(str, header)], "rows": lines})
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(text)}</td>" for text in line) + "</tr>"
        for line in lines
    )
    # The two "ignore" classes keep MathJax from reading a column named "$a$".
    display(
        HTML(
            '<table class="lc-table mathjax_ignore tex2jax_ignore">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )
    )


@contextmanager
def expect_warning(category: type[Warning]) -> Iterator[None]:
    """Print the first warning of this kind that the block gives.

    That one comes is a claim, as in `claims`. Other kinds go on their usual way.
    """
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    expected = [w for w in caught if issubclass(w.category, category)]
    for other in caught:
        if other not in expected:
            warnings.warn_explicit(
                other.message, other.category, other.filename, other.lineno
            )
    with claims():
        if not expected:
            raise AssertionError(f"Expected a {category.__name__}, and none came.")
        first = expected[0]
        print(textwrap.fill(f"{first.category.__name__}: {first.message}", 76))
