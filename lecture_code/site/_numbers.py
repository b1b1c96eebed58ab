"""Turn "(2.6)", "Figure 2.2" and "Exercise 2.3" in the prose into links.

The chapters write these numbers as plain text, so that they read the same in Jupyter.
A link goes to the thing's name, which stays when its number changes.
"""

from docutils import nodes
from sphinx.application import Sphinx

from lecture_code._manuscript import OWN, equation, mentions_in_prose
from lecture_code.site._source import manuscript

_LEFT_ALONE = (nodes.reference, nodes.literal, nodes.math, nodes.strong, nodes.raw)


def name_equations(_app: Sphinx, doctree: nodes.document) -> None:
    """Make a display's closing comment its id."""
    for block in doctree.findall(nodes.math_block):
        part = equation(block.astext())
        block[:] = [nodes.Text(part.text)]
        if part.name:
            block["ids"].append(part.anchor)


def number_exercises(app: Sphinx, _env: object) -> list[str]:
    """Give exercises the manuscript's numbers, in place of Sphinx's running count."""
    for docname, page in manuscript(app).pages.items():
        counted = app.env.toc_fignumbers.get(docname, {}).get("exercise", {})
        stated = {part.name: part.number for part in page.of("exercise")}
        for place, name in enumerate(counted, start=1):
            counted[name] = (stated.get(name) or place,)  # type: ignore[assignment]
    return []


def link_numbers(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if docname not in OWN:
        return
    for paragraph in list(doctree.findall(nodes.paragraph)):
        for text in list(paragraph.findall(nodes.Text)):
            if _is_prose(text):
                text.parent.replace(text, _linked(app, docname, text))


def _is_prose(node: nodes.Node) -> bool:
    return not isinstance(node, _LEFT_ALONE) and (
        isinstance(node, nodes.paragraph) or _is_prose(node.parent)
    )


def _linked(app: Sphinx, docname: str, text: str) -> list[nodes.Node]:
    parts: list[nodes.Node] = []
    done = 0
    for mention in mentions_in_prose(text):
        if found := manuscript(app).numbers.get((mention.kind, mention.number)):
            (page, part), (start, end) = found, mention.phrase
            address = f"{app.builder.get_relative_uri(docname, page)}#{part.anchor}"
            link = nodes.reference(
                "",
                text[start:end],
                refuri=address,
                internal=True,
                classes=["lc-number"],
            )
            parts += [nodes.Text(text[done:start]), link]
            done = end
    return [*parts, nodes.Text(text[done:])]
