"""Give the site the links and anchors of pages that are written to work in Jupyter."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.domains.std import make_glossary_term

from lecture_code._manuscript import anchor_of
from lecture_code.site._source import manuscript

_BIBLIOGRAPHY = "book/appendix/bibliography"
_GLOSSARY = "book/appendix/glossary"
_MAP = "book/appendix/from_the_notes"


def accept_fragments(app: Sphinx, doctree: nodes.document) -> None:
    """Take Jupyter's `#Far-away` for a heading, and the names of works and parts."""
    page = manuscript(app).pages.get(app.env.docname)
    keys = [part.anchor for part in page.numbered] if page else []
    if page and app.env.docname == _BIBLIOGRAPHY:
        # Each work is a paragraph, in a cell whose id is its key.
        works = zip(page.of("paragraph"), doctree.findall(nodes.paragraph), strict=True)
        for work, paragraph in works:
            if work.cell:
                keys.append(page.cells[work.cell].id)
                paragraph["ids"].append(keys[-1])
    slugs = app.env.metadata[app.env.docname].setdefault("myst_slugs", {})
    # Colab's copies link to MyST's name for a heading, where Sphinx has another.
    for name, (_, section, _) in slugs.items():
        if name not in doctree.ids and section in doctree.ids:
            doctree.ids[section]["ids"].append(name)
    slugs.update({key: (0, key, key) for key in keys if key not in slugs})
    for link in doctree.findall(addnodes.pending_xref):
        # With no file before the #, MyST has looked for the name as it was written.
        if link["refdomain"] is None and anchor_of(link["reftarget"]) in slugs:
            link["reftargetid"] = link["reftarget"]
            link["refdomain"], link["reftarget"] = "doc", app.env.docname
        if link.get("reftargetid"):
            link["reftargetid"] = anchor_of(link["reftargetid"])


def name_terms(app: Sphinx, doctree: nodes.document) -> None:
    """The glossary is a plain list of definitions, and each term gets an anchor."""
    if app.env.docname != _GLOSSARY:
        return
    for listed in doctree.findall(nodes.definition_list):
        listed["classes"].append("glossary")
    for term in list(doctree.findall(nodes.term)):
        named = make_glossary_term(
            app.env, term.children, "", term.source or "", term.line or 0, None, doctree
        )
        term.parent.replace(term, named)


def link_functions(app: Sphinx, doctree: nodes.document) -> None:
    """In the map from the notes, `binary.fit` leads to the package reference."""
    if app.env.docname != _MAP:
        return
    for code in list(doctree.findall(nodes.literal)):
        link = addnodes.pending_xref(
            refdomain="py", reftype="obj", reftarget=code.astext(), refspecific=True
        )
        code.parent.replace(code, link)
        link += code
