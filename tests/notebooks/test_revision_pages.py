"""The cards have one shape, and the practice paper's marks add up."""

import re

from bs4 import BeautifulSoup

from lecture_code._manuscript import to_html
from tests.pages import CHAPTERS, ROOT, read

TERMS = ["Model", "Loss", "Gradient", "Update", "Use it when"]


def marks(text):
    """From each part's letter to its marks."""
    _, *pieces = re.split(r"\*\*\((\w)\)\*\*", text)
    return {
        letter: sum(map(int, re.findall(r"\*\*\[(\d+)\]\*\*", words)))
        for letter, words in zip(pieces[::2], pieces[1::2], strict=True)
    }


def test_a_card_has_the_five_terms_and_stands_under_what_to_keep():
    for page in map(read, CHAPTERS):
        for card in page.of("card"):
            terms = BeautifulSoup(to_html(card.text), "html.parser").select("dt")
            assert [term.text for term in terms] == TERMS, card.title
            assert card in page.under("What to keep"), card.title


def test_each_part_of_the_paper_is_marked_out_of_what_it_offers():
    paper, totals = read(ROOT / "book/appendix/practice_paper.ipynb"), []
    for asked, solved in zip(paper.of("exercise"), paper.of("solution"), strict=True):
        assert asked.name == solved.name and marks(asked.text) == marks(solved.text)
        totals.append(sum(marks(asked.text).values()))
        assert asked.title.endswith(f", {totals[-1]} marks")
    assert totals == [10] * 4 + [20] * 6
