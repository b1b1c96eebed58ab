"""Resolve links that are written to work in Jupyter too."""

from pathlib import Path

from docutils import nodes
from pybtex.database import parse_file
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinxcontrib.bibtex.nodes import bibliography

from lecture_code._manuscript import slug
from lecture_code.site._source import manuscript


def accept_fragments(app: Sphinx, doctree: nodes.document) -> None:
    """Take Jupyter's `#Far-away` for a heading, and the names of works and parts."""
    for link in doctree.findall(addnodes.pending_xref):
        if link.get("reftargetid"):
            link["reftargetid"] = slug(link["reftargetid"])
    page = manuscript(app).pages.get(app.env.docname)
    keys = [part.anchor for part in page.numbered] if page else []
    if any(doctree.findall(bibliography)):
        for file in app.config.bibtex_bibfiles:
            keys += parse_file(Path(app.srcdir, file), encoding="utf-8").entries
    slugs = app.env.metadata[app.env.docname].setdefault("myst_slugs", {})
    slugs.update({key: (0, key, key) for key in keys if key not in slugs})


def name_cited_works(app: Sphinx, doctree: nodes.document, _docname: str) -> None:
    keys = {c.citation_id: c.key for c in app.env.domaindata["cite"]["citations"]}
    for entry in doctree.findall(nodes.citation):
        entry["ids"] += [keys[name] for name in entry["ids"] if name in keys]
