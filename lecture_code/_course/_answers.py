"""Take what a student added to a handout, as Markdown, with its pictures in files."""

import base64
import hashlib
import re
from collections import defaultdict
from pathlib import Path

from nbformat import NotebookNode

from lecture_code._course._master import first_line
from lecture_code._course._record import EVERYTHING

KINDS = {
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "heic")},
    **{".jpg": "image/jpeg", ".svg": "image/svg+xml", ".pdf": "application/pdf"},
}
_ENDINGS = {kind: ending for ending, kind in KINDS.items() if ending != ".pdf"}
_LONGEST_TEXT = 30_000
_LONGEST_OUTPUT = 5_000
_PICTURE = re.compile(
    r"""!\[[^\]\n]{0,200}\]\(([^)\n]+)\)"""
    r"""|<img [^>]{0,200}?src=["']([^"']+)[^>]{0,200}>"""
)
_INLINE = re.compile(r"data:([\w/+]+);base64,([\w+/=]+)")


def answers(
    notebook: NotebookNode, handout: NotebookNode, folder: Path
) -> dict[str, list[str]]:
    """The new cells under each part's heading. Pictures are written into `folder`."""
    given = {cell.source.strip() for cell in handout.cells}
    openings = [cell for cell in handout.cells if cell.source.startswith("#")]
    headings = {first_line(cell) for cell in openings if cell.cell_type == "markdown"}
    found, part = defaultdict[str, list[str]](list), ""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            numbered = re.match(r"#+ *(\d+[a-z])\. ", first_line(cell))
            if numbered or first_line(cell) in headings:
                part = numbered[1] if numbered else ""
        if cell.source.strip() and cell.source.strip() not in given:
            text = _markdown(cell, folder)
            found[part].append(text)
            found[EVERYTHING].append(text)
    return dict(found)


def keep(content: bytes, ending: str, folder: Path) -> str:
    """Store a file under a name that says nothing of its owner."""
    name = hashlib.sha256(content).hexdigest()[:20] + ending
    (folder / name).write_bytes(content)
    return name


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.rstrip()}\n{fence}"


def _markdown(cell: NotebookNode, folder: Path) -> str:
    try:
        if cell.cell_type != "code":
            return _cut(_with_pictures(cell, folder), _LONGEST_TEXT)
        outputs = [_output(output, folder) for output in cell.get("outputs", [])]
        shown = "\n\n".join([fenced(_cut(cell.source, _LONGEST_TEXT)), *outputs])
        return _cut(shown, 2 * _LONGEST_TEXT)
    except (AttributeError, KeyError, TypeError, ValueError):
        source = fenced(_cut(cell.source, _LONGEST_TEXT))
        return f"{source}\n\n*This cell's pictures or output are damaged.*"


def _with_pictures(cell: NotebookNode, folder: Path) -> str:
    """Jupyter attaches a pasted picture to its cell, and Colab writes it inline."""
    attached = {
        f"attachment:{name}": _picture(data, folder)
        for name, data in cell.get("attachments", {}).items()
    }
    unused = dict(attached)

    def stored(match: re.Match[str]) -> str:
        address = (match[1] or match[2]).replace("%20", " ")
        if inline := _INLINE.match(address):
            return _picture({inline[1]: inline[2]}, folder)
        unused.pop(address, None)
        return attached.get(address, "*(A picture that is not in the notebook.)*")

    return "\n\n".join([_PICTURE.sub(stored, cell.source), *unused.values()])


def _output(output: NotebookNode, folder: Path) -> str:
    # Warnings and tracebacks are left out, since their paths give the student's name.
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    elif output.output_type == "stream":
        text = output.text if output.name == "stdout" else ""
    elif _ENDINGS.keys() & output.data.keys():
        return _picture(output.data, folder)
    else:
        text = output.data.get("text/markdown") or output.data.get("text/plain", "")
    return f"Output:\n{fenced(_cut(text, _LONGEST_OUTPUT))}" if text else ""


def _picture(data: dict[str, str], folder: Path) -> str:
    for kind, text in data.items():
        if kind in _ENDINGS:
            content = text.encode() if "<svg" in text else base64.b64decode(text)
            return f"![A picture]({keep(content, _ENDINGS[kind], folder)})"
    return "*(A picture of a kind that cannot be shown.)*"


def _cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return (
        f"{text[: most // 2]}\n(Cut here, since it is too long.)\n{text[-most // 2 :]}"
    )
