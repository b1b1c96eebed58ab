"""The parts of a page, and how a Markdown cell or a code cell marks them."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

NUMBERED = ("equation", "figure", "exercise")

MARKDOWN = MarkdownIt("commonmark", {"typographer": True})
MARKDOWN.enable(["table", "smartquotes"])
MARKDOWN.use(colon_fence_plugin).use(deflist_plugin).use(dollarmath_plugin)
_DIRECTIVE = re.compile(r"\{([\w-]+?)(?:-start)?\}\s*(.*)")
_OPTION = re.compile(r":([\w-]+):[ \t]*(.*)\n?")
_TAG = re.compile(r"\\tag\{(\d+\.\d+)\}")
_ANY_TAG = re.compile(r"\\tag\{(.*?)\}")
_NAME = re.compile(r"(?<!\\)%[ \t]*([a-z][a-z\d-]*)\s*$")
_CAPTION = re.compile(r"\*\*Figure (\d+\.\d+)")
_PASSAGE = re.compile(r"(?<=[.?!])\s+(?:See )?\[[^\[\]]*\]\(\S*#\S*\)\.?\Z")
_SLIDE = re.compile(r"<!-- slide:(.*?)\n(.*?)(?:^notes:(.*?))?-->", re.S | re.M)


@dataclass(frozen=True)
class Part:
    """One marked thing on a page."""

    kind: str
    """section, paragraph, table, link, equation, figure, code, slide, or for a box its
    class (algorithm, question, aims, card) or else its directive (exercise)."""
    cell: int = 0
    name: str = ""
    """What links call it. Unlike its number, this never changes."""
    number: str = ""
    title: str = ""
    text: str = ""
    """Its Markdown, LaTeX or Python; for a link, the address."""
    options: Mapping[str, str] = field(default_factory=dict)
    """A box's options, a section's level, a figure's sliders or a slide's notes."""
    inner: tuple["Part", ...] = ()
    """What a box holds, such as a question's choices."""

    @property
    def anchor(self) -> str:
        """Its id in the built page."""
        if self.kind in {"equation", "figure"}:
            return f"{self.kind}-{self.name}"
        return self.name

    @property
    def choices(self) -> list["Part"]:
        """A question's."""
        return [part for part in self.inner if part.kind == "dropdown"]

    @property
    def reply(self) -> str:
        """A choice's text without its closing link, for where no link can lead."""
        return _PASSAGE.sub("", self.text)

    def walk(self) -> Iterator["Part"]:
        yield self
        for part in self.inner:
            yield from part.walk()


def equation(latex: str, cell: int = 0) -> Part:
    r"""A display, which may end with its number and name: `\tag{2.6} % gradient`."""
    tag, name = _TAG.search(latex), _NAME.search(latex)
    text = _NAME.sub("", latex).strip()
    return Part(
        "equation", cell, name[1] if name else "", tag[1] if tag else "", "", text
    )


def without_tag(latex: str) -> tuple[str, str]:
    """A formula without its tag, and what the tag says."""
    tag = _ANY_TAG.search(latex)
    return _ANY_TAG.sub("", latex), tag[1] if tag else ""


def to_html(markdown: str, *, inline: bool = False) -> str:
    """Plain Markdown as HTML, with each formula left as LaTeX in a `.math`."""
    return (MARKDOWN.renderInline if inline else MARKDOWN.render)(markdown)


def definitions(source: str, *names: str) -> str:
    """A cell's functions of these names, or with no names its imports and functions."""
    lines = source.splitlines()
    return "\n\n".join(
        "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in syntax(source).body
        if isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)
        and (not names or getattr(node, "name", "") in names)
    )


def is_right(choice: Part) -> bool:
    """The reply to the right choice begins with Yes, and the others with No."""
    return choice.text.startswith("Yes")


def figure_name(function: str) -> str:
    return function.removeprefix("draw_").replace("_", "-")


def in_markdown(source: str, cell: int) -> Iterator[Part]:
    tokens, lines = MARKDOWN.parse(source), source.splitlines()
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "colon_fence":
            yield from _box(token, cell)
        elif token.type == "math_block":
            yield equation(token.content, cell)
        elif token.type == "table_open" and token.map:
            yield Part("table", cell, text="\n".join(lines[slice(*token.map)]))
        elif token.type == "html_block" and (slide := _SLIDE.match(token.content)):
            title, text, notes = (s.strip() for s in slide.groups(""))
            yield Part("slide", cell, title=title, text=text, options={"notes": notes})
        elif token.type == "inline" and before:
            yield from _line(token, before, cell)


def _line(token: Token, opening: Token, cell: int) -> Iterator[Part]:
    if opening.type == "heading_open":
        level = {"level": opening.tag[1]}
        yield Part("section", cell, slug(token.content), "", token.content, "", level)
    elif opening.type == "paragraph_open":
        yield Part("paragraph", cell, text=token.content)
    children = token.children or []
    for link, label in zip(children, children[1:], strict=False):
        if link.type == "link_open":
            yield Part("link", cell, title=label.content, text=str(link.attrs["href"]))


def slug(heading: str) -> str:
    """MyST's name for a heading. It also takes Jupyter's: `Far-away,-here`."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def _box(token: Token, cell: int) -> Iterator[Part]:
    if not (directive := _DIRECTIVE.match(token.info.strip())):
        return
    (kind, title), body, options = directive.groups(), token.content, {}
    while option := _OPTION.match(body):
        options[option[1]], body = option[2].strip(), body[option.end() :]
    if kind == "admonition":
        kind = options.get("class", kind)
    name = (
        title if kind == "solution" else options.get("label", options.get("name", ""))
    )
    number, inner = options.get("enumerator", ""), tuple(in_markdown(body, cell))
    yield Part(kind, cell, name, number, title, body.strip(), options, inner)


def in_code(source: str, cell: int) -> Iterator[Part]:
    """The cell itself, then each figure that it shows."""
    yield Part("code", cell, text=source)
    for node in ast.walk(syntax(source)):
        match node:
            case ast.Call(
                ast.Attribute(ast.Name("nb"), "show" | "sliders"), [ast.Name(function)]
            ):
                keywords = {str(k.arg): ast.unparse(k.value) for k in node.keywords}
                caption = keywords.pop("caption", "")
                found = _CAPTION.search(caption)
                name, number = figure_name(function), found[1] if found else ""
                yield Part("figure", cell, name, number, "", caption, keywords)


@cache
def syntax(source: str) -> ast.Module:
    """A cell's syntax tree. A reader's may use `%time`, or not be Python at all."""
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:
        return ast.parse("")
