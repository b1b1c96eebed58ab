"""Small slips in a right answer, made mechanically, which a check ought to notice."""

import ast
import copy
import signal
from contextlib import contextmanager

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
PAIRS = ["min max", "argmin argmax", "minimum maximum", "sum mean", "zeros ones"]
SWAPS = {a: b for pair in PAIRS for a, b in (pair.split(), pair.split()[::-1])}


def slips(node):
    """Other nodes that might have been written in this one's place."""

    def but(**fields):
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    match node:
        case ast.Constant(bool(value)):
            yield but(value=not value)
        case ast.Constant(int(value)):
            yield from (but(value=value + step) for step in (1, -1))
        case ast.Constant(float(value)):
            yield but(value=2 * value or 1.0)
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand):
            yield operand
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (but(op=other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op]):
            yield from (but(ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.Attribute(attr=name) if name in SWAPS:
            yield but(attr=SWAPS[name])
        case ast.Call(ast.Name("abs") | ast.Attribute(attr="abs"), [argument]):
            yield argument
        case ast.Call(ast.Name("range"), [*start, stop]) if len(start) < 2:
            if not isinstance(stop, ast.Constant):
                for op in (ast.Add(), ast.Sub()):
                    yield but(args=[*start, ast.BinOp(stop, op, ast.Constant(1))])


def mutants(source):
    """Each slip, as the line that it changes and the whole source."""
    tree = ast.parse(source)
    before = ast.unparse(tree).splitlines()
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            children = value if isinstance(value, list) else [value]
            for place, child in enumerate(children):
                for slip in slips(child):
                    others = [*children[:place], slip, *children[place + 1 :]]
                    setattr(parent, field, others if children is value else slip)
                    after = ast.unparse(tree)
                    setattr(parent, field, value)
                    pairs = zip(before, after.splitlines(), strict=True)
                    yield next(b.strip() for a, b in pairs if a != b), after


@contextmanager
def time_limit(seconds):
    """A slip may never end. This counts the processor's time, and not the clock's."""

    def stop(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
