"""Run a notebook's cells in this process, as a kernel would."""

import ast
from contextlib import contextmanager
from unittest import mock

from lecture_code.notebook import _sliders, _text


def run(source, names):
    """Run a cell, and return the value of its last line."""
    *body, last = ast.parse(source).body
    if not isinstance(last, ast.Expr):
        body, last = [*body, last], ast.parse("None").body[0]
    exec(compile(ast.Module(body, []), "cell", "exec"), names)
    return eval(compile(ast.Expression(last.value), "cell", "eval"), names)


@contextmanager
def displayed(also=lambda *things, **options: None):
    """A list of what `lecture_code.notebook` displays in the block."""
    shown = []

    def display(*things, **options):
        shown.extend(things)
        also(*things, **options)

    with (
        mock.patch.object(_sliders, "display", display),
        mock.patch.object(_text, "display", display),
    ):
        yield shown
