"""A submission's code as single statements, so that one that fails costs no other."""

import ast
import re
import warnings
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from lecture_code._course._master import first_line

_STUB = re.compile(r"def (\w+)\(.*:\n    raise NotImplementedError(\(\))?")


@dataclass(frozen=True)
class Statement:
    cell: str
    """The words by which a note names its cell."""
    source: str

    # These two read the text, so as to see into a cell under a magic such as %%time.
    def binds(self, *names: str) -> bool:
        name = f"(?:{'|'.join(map(re.escape, names))})"
        pattern = rf"def {name}\(|^(\w+, )*{name}(, \w+)* =|import (.* )?{name}\b"
        return bool(re.search(pattern, self.source, re.MULTILINE))

    def checks(self, name: str) -> bool:
        return bool(re.search(rf"check_example\(\s*{name}\b", self.source))


def statements(notebook: NotebookNode) -> list[Statement]:
    """In order, but for any stub that was left below the student's own function."""
    found: list[Statement] = []
    for number, cell in enumerate(notebook.cells, start=1):
        label = f'Cell {number} ("{first_line(cell)[:40]}")'
        for source in _divide(cell.source) if cell.cell_type == "code" else []:
            stub = _STUB.fullmatch(source)
            if not stub or not any(earlier.binds(stub[1]) for earlier in found):
                found.append(Statement(label, source))
    return found


def _divide(source: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TransformerManager().transform_cell(source))
        return [ast.unparse(part) for node in tree.body for part in _imports(node)]
    except Exception:  # IPython will fail on it too, and say why.
        return [source]


def _imports(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.Import([name]) for name in node.names]
    return [node]
