"""The one reader of the book's sources, for the site, the tools and the tests.

It knows how a page marks its sections, equations, figures, boxes, questions, exercises
and slides, and how the text mentions them. Nothing else should.
"""

from lecture_code._manuscript._book import OWN, Book
from lecture_code._manuscript._edition import with_links_to, without_jupyter
from lecture_code._manuscript._jupyter import anchor_of
from lecture_code._manuscript._mentions import Mention, mentions, mentions_in_prose
from lecture_code._manuscript._names import Names, names
from lecture_code._manuscript._page import Page, Task, title_of
from lecture_code._manuscript._parts import (
    NUMBERED,
    Part,
    definitions,
    equation,
    is_right,
    slug,
    to_html,
    without_tag,
)

__all__ = [
    "NUMBERED",
    "OWN",
    "Book",
    "Mention",
    "Names",
    "Page",
    "Part",
    "Task",
    "anchor_of",
    "definitions",
    "equation",
    "is_right",
    "mentions",
    "mentions_in_prose",
    "names",
    "slug",
    "title_of",
    "to_html",
    "with_links_to",
    "without_jupyter",
    "without_tag",
]
