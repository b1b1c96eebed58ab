"""What a page carries so that it reads well in JupyterLab. `make renumber` adds it.

JupyterLab follows a link only to the top of a cell. So each heading begins a cell, each
numbered thing is near the top of one, and each mention links to that cell.
"""

import copy
import hashlib
import re
from collections.abc import Callable, Iterator

from nbformat import NotebookNode

from lecture_code._manuscript._mentions import Mention, mentions_in_prose
from lecture_code._manuscript._parts import (
    MARKDOWN,
    NUMBERED,
    in_code,
    in_markdown,
    slug,
)

TO_CELL = "cell-id="
HEADER = """```yaml
numbering: {equation: false}  # JupyterLab's own numbers would stand beside the book's.
```

"""
_LINKED = re.compile(
    rf"\[(\(\d+\.\d+\)|(?:(?:Figure|[Ee]xercise)s?\s)?\d+\.\d+)\]"
    rf"\([^()\s#]*#{TO_CELL}[\w-]+\)"
)
# Comments, headings, a box's title and options, code, mathematics, bold and links.
_NO_LINKS = re.compile(
    r"<!--.*?-->|^(?:#|:\S)[^\n]*|(`+).*?\1|\$\$.*?\$\$|\$[^$\n]*\$|\*\*.*?\*\*"
    r"|\[[^\[\]]*\]\([^()]*\)",
    re.S | re.M,
)
_COMMENT = re.compile(r"<!--.*?-->", re.S)
_CAPTION = re.compile(r"\*\*Figure \d.*")
# Characters: about half a screen. Each further cell makes a notebook slower to open.
_NEAR = 1000
_CELL_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")


def plain(source: str) -> str:
    """A cell's source as its author wrote it."""
    return _LINKED.sub(r"\1", source.removeprefix(HEADER))


def anchor_of(fragment: str) -> str:
    """The site's name for Jupyter's `Far-away,-here` or `cell-id=figure-order`."""
    return slug(fragment.removeprefix(TO_CELL))


def link_mentions(text: str, address: Callable[[Mention], str]) -> str:
    """Markdown, with a link on each mention that has an address."""
    kept = [found.span() for found in _NO_LINKS.finditer(text)]
    for mention in reversed([*mentions_in_prose(text)]):
        start, end = mention.phrase
        is_free = not any(left <= start < right for left, right in kept)
        if is_free and (target := address(mention)):
            text = f"{text[:start]}[{text[start:end]}]({target}){text[end:]}"
    return text


def linked(cell: NotebookNode, address: Callable[[Mention], str]) -> str:
    """A plain cell's source, with a link on each mention in its prose or caption."""
    if cell.cell_type == "code":
        return _CAPTION.sub(lambda found: link_mentions(found[0], address), cell.source)
    return link_mentions(cell.source, address)


def arranged(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Plain copies of a notebook's cells, divided and named."""
    pieces = [piece for cell in cells for piece in _divided(cell)]
    names = [_name(piece) for piece in pieces]
    taken: set[str] = set()
    for piece, name in zip(pieces, names, strict=True):
        own = [piece.id] if piece.get("id") and piece.id not in names else []
        fresh = hashlib.sha256(f"{len(taken)}{piece.source}".encode()).hexdigest()[:8]
        piece.id = next(c for c in (name, *own, fresh) if c and c not in taken)
        taken.add(piece.id)
    return pieces


def _divided(cell: NotebookNode) -> Iterator[NotebookNode]:
    source = plain(cell.source)
    lines = source.splitlines(keepends=True)
    cuts = sorted({0, *_beginnings(source)}) if cell.cell_type == "markdown" else [0]
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        piece, text = copy.deepcopy(cell), "".join(lines[start:end])
        piece.source = text.rstrip() if end else text
        yield piece


def _beginnings(source: str) -> Iterator[int]:
    """The lines where cells must begin. An equation begins with its lead-in."""
    lines, top = source.splitlines(keepends=True), 0
    blocks = [(t.type, t.map) for t in MARKDOWN.parse(source) if t.map and not t.level]
    for place, (kind, (start, end)) in enumerate(blocks):
        above, (lead_in, _) = blocks[max(place - 1, 0)]
        seen = _COMMENT.sub("", "".join(lines[top:start]))
        if kind == "heading_open":
            yield (top := start)
        elif len(seen) > _NEAR and _numbered("".join(lines[start:end]), python=False):
            is_led = (above, kind) == ("paragraph_open", "math_block")
            yield (top := lead_in if is_led else start)


def _numbered(source: str, *, python: bool) -> list[str]:
    outer = (in_code if python else in_markdown)(source, 0)
    parts = (part for box in outer for part in box.walk())
    return [part.anchor for part in parts if part.kind in NUMBERED and part.number]


def _name(cell: NotebookNode) -> str:
    """The anchor of its heading or its first numbered thing, if that can be an id."""
    python = cell.cell_type == "code"
    names = _numbered(cell.source, python=python)
    if not python:
        names[:0] = [p.name for p in in_markdown(cell.source, 0) if p.kind == "section"]
    return next(filter(_CELL_ID.fullmatch, names), "")
