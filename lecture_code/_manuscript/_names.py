"""Which names a code cell binds, and which it takes from other cells."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lecture_code._manuscript._parts import syntax

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass
class Names:
    bound: set[str] = field(default_factory=set)
    """Bound at the top of the cell, in any way."""
    imported: dict[str, str] = field(default_factory=dict)
    """Those of them that are imports, each with a statement that imports it alone."""
    borrowed: set[str] = field(default_factory=set)
    """Read by the cell, which has not bound them."""
    kept: set[str] = field(default_factory=set)
    """Read by the cell's functions, and so perhaps long after the cell has run."""


def names(source: str) -> Names:
    found = _scope(syntax(source).body)
    found.borrowed = (found.borrowed | found.kept - found.bound) - {*vars(builtins)}
    return found


def _scope(body: Iterable[ast.AST], given: tuple[str, ...] = ()) -> Names:
    found = Names(bound=set(given))
    for node in body:
        _visit(node, found)
    return found


def _visit(node: ast.AST, found: Names) -> None:
    match node:
        case ast.Name(name, ast.Load()):
            found.borrowed |= {name} - found.bound
        case ast.Name(name):
            found.bound.add(name)
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            where = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in aliases:
                name = alias.asname or alias.name.partition(".")[0]
                found.bound.add(name)
                found.imported[name] = f"{where}import {ast.unparse(alias)}"
        case ast.FunctionDef() | ast.Lambda():
            decorators = getattr(node, "decorator_list", [])
            for early in [node.args, *decorators]:
                _visit(early, found)
            given = tuple(a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg))
            body = node.body if isinstance(node.body, list) else [ast.Expr(node.body)]
            inner = _scope(body, given)
            found.kept |= (inner.borrowed | inner.kept) - inner.bound
            found.bound |= {getattr(node, "name", "")} - {""}
        case _ if isinstance(node, (*_COMPREHENSIONS, ast.ClassDef)):
            inner = _scope(_in_running_order(node))
            found.borrowed |= inner.borrowed - found.bound
            found.kept |= inner.kept - inner.bound
            found.bound |= {getattr(node, "name", "")} - {""}
        case _:
            if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                found.borrowed |= {node.target.id} - found.bound
            if isinstance(node, ast.ExceptHandler) and node.name:
                found.bound.add(node.name)
            for child in _in_running_order(node):
                _visit(child, found)


def _in_running_order(node: ast.AST) -> Iterator[ast.AST]:
    """A value is computed before its target is bound, though it is written after."""
    first = ("generators", "iter") if not isinstance(node, ast.Assign) else ("value",)
    for name in sorted(node._fields, key=lambda name: name not in first):
        value = getattr(node, name, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield child
