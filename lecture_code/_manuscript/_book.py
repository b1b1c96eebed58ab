"""The pages that `_toc.yml` lists, and the settings that shape them."""

import copy
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import yaml
from sphinx_external_toc.parsing import parse_toc_yaml

from lecture_code._manuscript._edition import (
    links_from,
    without_links,
    without_solutions,
)
from lecture_code._manuscript._jupyter import link_mentions
from lecture_code._manuscript._mentions import Mention
from lecture_code._manuscript._page import Page
from lecture_code._manuscript._parts import Part

# The book's own pages. A page that is not listed is a lecturer's, and a listed one that
# `_toc.yml` lacks has been cut.
OWN = frozenset(Path(__file__).with_name("pages.txt").read_text("utf-8").split())


class Book:
    """The book in a folder. `pages` goes from names such as "book/index", in order."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.pages = {
            page: Page(path, guest=page not in OWN)
            for name in parse_toc_yaml(root / "_toc.yml")
            for path in (root / f"{name}{end}" for end in ("", ".ipynb", ".md"))
            if path.suffix in {".ipynb", ".md"} and path.is_file()
            for page in [name.removesuffix(path.suffix)]
        }

    @property
    def chapters(self) -> dict[str, Page]:
        return {name: page for name, page in self.pages.items() if page.chapter}

    @cached_property
    def numbers(self) -> dict[tuple[str, str], tuple[str, Part]]:
        """From a kind and a number, ("figure", "2.1"), to its page's name and part."""
        return {
            (part.kind, part.number): (name, part)
            for name, page in self.chapters.items()
            for part in page.numbered
        }

    def quote(self, name: str, text: str, root: str) -> str:
        """One page's Markdown, for another from which `root` leads to the site's."""

        def address(mention: Mention) -> str:
            found = self.numbers.get((mention.kind, mention.number))
            return f"/{found[0]}.html#{found[1].anchor}" if found else ""

        text = link_mentions(links_from(text, f"/{name}.html"), address)
        return text.replace("](/", f"]({root}")

    @cached_property
    def settings(self) -> dict[str, Any]:
        return yaml.safe_load((self.root / "_config.yml").read_bytes()) or {}

    @property
    def is_whole(self) -> bool:
        """Whether no page has been cut or added, and no solution withheld."""
        return {*self.pages} == OWN and not self._withheld()

    def edition(self, *, solutions: bool = True) -> Self:
        """The book that readers get, after the cuts and `withhold_solutions`."""
        withheld = self._withheld() if solutions else set(self.pages)
        edition, cut = copy.copy(self), OWN - {*self.pages}
        edition.pages = {
            name: without_links(
                without_solutions(page) if name in withheld else page, name, cut
            )
            for name, page in self.pages.items()
        }
        return edition

    def _withheld(self) -> set[str]:
        match setting := self.settings.get("withhold_solutions") or []:
            case True:
                return set(self.pages)
            case int() | list():
                wanted = setting if isinstance(setting, list) else [setting]
                names = {p.chapter or p.path.stem: n for n, p in self.pages.items()}
                if all(type(each) in {int, str} and each in names for each in wanted):
                    return {names[each] for each in wanted}
        chapters = [page.chapter for page in self.chapters.values()]
        raise ValueError(
            f"withhold_solutions in _config.yml is {setting!r}. Write true, false, or "
            f"a list of some of the chapters in _toc.yml, which are {chapters}. "
            "The list may also name a page, such as practice_paper."
        )
