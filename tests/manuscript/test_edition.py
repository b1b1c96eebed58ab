"""The book as a lecturer hands it out: cut, added to, and without solutions."""

import re
import shutil
from functools import cache

import nbformat
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_code._manuscript import Book, Page, names
from lecture_code._manuscript._edition import without_links, without_solutions
from tests.pages import CHAPTERS, ROOT, name, read

BOOK = Book(ROOT)
unsolved = cache(lambda path: without_solutions(read(path)))


def words(page):
    return "\n".join(cell.source for cell in page.cells)


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_without_solutions_a_chapter_keeps_all_but_its_answers(path):
    whole, page = read(path), unsolved(path)
    nbformat.validate(page.notebook)
    assert "{solution" not in words(page) and "_solution(" not in words(page)
    for solution in whole.of("solution"):
        assert not solution.text or solution.text not in words(page)
    taught = [p.title for p in whole.parts].index("Exercises")
    assert page.parts[:taught] == whole.parts[:taught]
    for kind in ("exercise", "section", "figure"):
        assert [p.text + p.title for p in page.of(kind)] == [
            p.text + p.title for p in whole.of(kind)
        ]
    assert [(page.code[t.check], page.code[t.stub]) for t in page.tasks] == [
        (whole.code[t.check], whole.code[t.stub]) for t in whole.tasks
    ]
    known = set()
    # A live figure starts only after the last cell has run.
    for index in sorted(page.code, key=lambda index: "live" in page.tags(index)):
        known |= names(page.code[index]).bound
        assert names(page.code[index]).borrowed <= known, page.code[index]
    assert without_solutions(page) is page


def test_the_projects_results_are_withheld_with_the_solutions():
    whole, withheld = (
        " ".join(page.source for page in BOOK.edition(solutions=kept).pages.values())
        for kept in (True, False)
    )
    for result in ("152 ppm", "Noisy, stopped early", "Mixture of 100 groups"):
        assert result in whole and result not in withheld
    assert "## Set a project" in withheld


def test_a_lecturers_solutions_go_in_either_kind_of_fence(tmp_path):
    source = (
        "a\n\n```{solution} x\nsecret\n```\n\nb\n\n"
        ":::{solution-start} y\n:::\n\nsecret\n\n:::{solution-end}\n:::\n\nc\n"
    )
    page = without_solutions(Page(tmp_path / "mine.md", source, guest=True))
    assert page.source.split() == ["a", "b", "c"]


def test_a_link_to_a_cut_page_becomes_its_words_and_its_row_goes(tmp_path):
    source = """See [one](a/1.ipynb#Top?), [two](../book/a/2.md) and [four](a/4.md).

| Read | For |
| --- | --- |
| [One](a/1.ipynb) | x |
| [Four](a/4.md) | After [one](a/1.ipynb) |

Only these:

| Read |
| --- |
| [Two](a/2.md) |

End.
"""
    page = without_links(
        Page(tmp_path / "i.md", source), "book/i", {"book/a/1", "book/a/2"}
    )
    assert [line for line in page.source.splitlines() if line] == [
        "See one, two and [four](a/4.md).",
        "| Read | For |",
        "| --- | --- |",
        "| [Four](a/4.md) | After one |",
        "End.",
    ]


@settings(max_examples=5, deadline=None)
@given(st.sets(st.sampled_from(sorted(BOOK.chapters)), min_size=1))
def test_the_welcome_page_links_to_exactly_the_chapters_that_are_left(cut):
    page = without_links(BOOK.pages["book/index"], "book/index", cut)
    linked = {f"book/{link.text.split('.')[0]}" for link in page.of("link")}
    assert linked & {*BOOK.chapters} == {*BOOK.chapters} - cut


@pytest.mark.parametrize("cut", [*BOOK.chapters, "book/closing"])
def test_the_welcome_page_promises_nothing_of_a_page_that_is_cut(cut):
    page = without_links(BOOK.pages["book/index"], "book/index", {cut})
    number = BOOK.pages[cut].chapter
    promise = rf"You will [^.|]*chapters? [^.]*?\b{number}\b" if number else "closing"
    assert not re.search(promise, words(page))
    assert len(page.of("figure")) == (1 if number in (9, 15) else 2)


@pytest.fixture
def folder(tmp_path):
    lines = ["format: jb-book", "root: book/06_mine", "chapters:"]
    for path in CHAPTERS[4:6]:
        (tmp_path / path.parent.relative_to(ROOT)).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / path.relative_to(ROOT))
        lines.append(f"- file: {path.relative_to(ROOT).as_posix()}")
    (tmp_path / "book/06_mine.md").write_text("# 6. Mine\n$$\nx \\tag{6.1}\n$$")
    (tmp_path / "_toc.yml").write_text("\n".join(lines))
    return tmp_path


@pytest.mark.parametrize(
    ("setting", "solved"),
    [("false", [5, 6]), ("", [5, 6]), ("true", []), ("[6]", [5]), ("5", [6])],
)
def test_solutions_are_withheld_as_the_setting_says(folder, setting, solved):
    (folder / "_config.yml").write_text(f"withhold_solutions: {setting}")
    pages = Book(folder).edition().pages.values()
    assert [page.chapter for page in pages if page.of("solution")] == solved


@pytest.mark.parametrize("setting", ["[7]", "5, 6", "all", "[five]", "[[5]]", "[true]"])
def test_a_setting_that_might_leave_solutions_in_is_refused(folder, setting):
    (folder / "_config.yml").write_text(f"withhold_solutions: {setting}")
    with pytest.raises(ValueError, match=r"withhold_solutions .* which are \[5, 6\]"):
        Book(folder).edition()


@pytest.mark.parametrize("setting", ["true", "[6, practice_paper]"])
def test_the_practice_paper_keeps_its_questions_and_loses_its_answers(setting):
    book = Book(ROOT)
    book.settings = yaml.safe_load(f"withhold_solutions: {setting}")
    book.pages = {n: p for n, p in book.pages.items() if p.chapter == 6 or "paper" in n}
    paper = book.edition().pages["book/appendix/practice_paper"]
    assert len(paper.of("exercise")) == 10 and paper.of("figure")
    assert not paper.of("solution") and "8.221" not in paper.source
    assert "8.221" in book.pages["book/appendix/practice_paper"].source


def test_a_lecturers_numbered_page_is_no_chapter(folder):
    book = Book(folder)
    assert [page.chapter for page in book.pages.values()] == [None, 5, 6]
    assert book.numbers["equation", "6.1"][0].endswith(CHAPTERS[5].stem)
