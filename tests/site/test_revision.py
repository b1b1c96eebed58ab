"""What helps a reader revise: the quiz, the summary, the paper, and their old edits."""

import json
import shutil

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.pages import HTML, ROOT, lend_runtime, printed_text
from tests.site.test_answers import PROGRESS, WORK, counts, upload
from tests.site.test_build import rebuild
from tests.site.visits import PHONE, POLYNOMIALS, violations

pytestmark = pytest.mark.site

MISSED = "question/06_lines_and_polynomials/question-higher-order"
# Where version 1 kept an edit of chapter 6's first cell from scratch.
RELEASED = "cell/06_lines_and_polynomials/b20d11fe"
ORDERS = """() => Array.from({ length: 30 }, () => {
    document.querySelector("#lc-again").click();
    const choices = [...document.querySelectorAll("#lc-round > :first-child details")];
    return choices.findIndex((choice) => choice.matches(".lc-right"));
})"""
CHAPTER = r"""# 6. A trial

## The slope, again

$$
a = 1 \tag{6.1} % one
$$

## What to keep

- A point.

:::{admonition} A line
:class: card

Model
: $w x$, as in (6.1), with zebras.
:::

## Quick questions

::::{admonition} Is (6.1) true?
:class: question
:name: question-true

:::{dropdown} As (6.1) says
Yes. It is. [The slope](#The-slope,-again)
:::
::::

<!-- slide: One
Words.
-->
"""


def test_a_missed_question_returns_until_a_first_try_is_right(visit):
    page = visit(HTML / POLYNOMIALS, width=PHONE)
    # The second is right at the first try, and its other reply is read afterwards.
    for name, order in [("higher-order", "wrong right"), ("why-linear", "right wrong")]:
        for verdict in order.split():
            page.locator(f"#question-{name} .lc-{verdict} summary").first.tap()
    page.goto((HTML / PROGRESS).as_uri())
    expect(counts(page).first).to_contain_text("1 to revise")

    page.get_by_role("link", name="the mixed quiz").click()
    assert page.locator("#lc-quiz :checked").input_value() == MISSED.split("/")[1]
    page.get_by_role("button", name="Tick all").press("Enter")
    page.get_by_role("button", name="Start a round").press("Enter")
    asked = page.locator("#lc-round .question")
    expect(asked).to_have_count(10)
    expect(asked.first).to_be_focused()
    expect(asked.first).to_have_attribute("data-question", MISSED)
    asked.first.locator(".lc-wrong summary").first.press("Enter")
    # A reload does not give a second first try.
    page.reload()
    asked.first.locator(".lc-right summary").press("Space")
    expect(asked.first.get_by_role("status")).to_contain_text("Missed")
    assert POLYNOMIALS in asked.first.locator(".lc-right a").last.get_attribute("href")
    assert violations(page) == []

    assert len({*page.evaluate(ORDERS)}) > 1
    expect(asked.first).to_have_attribute("data-question", MISSED)
    asked.evaluate_all(
        "all => all.forEach(box => box.querySelector('.lc-right summary').click())"
    )
    expect(page.locator("#lc-score")).to_have_text("10 of 10 right at the first try.")
    page.goto((HTML / PROGRESS).as_uri())
    expect(page.locator(".lc-item-done").first).to_be_visible()
    expect(page.locator(".lc-item-missed")).to_have_count(0)


def test_an_import_keeps_the_later_first_try_and_refuses_a_damaged_one(visit):
    page = visit(HTML / PROGRESS)
    for record, report, missed in [
        ({"firstTry": {"right": False, "at": 20}}, "Imported", 1),
        ({"done": True}, "Imported", 1),
        ({"firstTry": {"right": True, "at": 10}}, "Imported", 1),
        ({"firstTry": {"right": True, "at": "later"}}, "damaged", 1),
        ({"firstTry": {"right": True, "at": 30}}, "Imported", 0),
    ]:
        page.locator("#lc-notice").evaluate("notice => notice.replaceChildren()")
        file = WORK | {"work": {MISSED: record | {"version": 1}}}
        upload(page, json.dumps(file).encode())
        expect(page.locator("#lc-notice")).to_contain_text(report)
        assert page.locator(".lc-item-missed").count() == missed


def test_an_edit_outlasts_the_cell_that_the_release_stored_it_for(visit, served):
    page = visit(f"{served}/{PROGRESS}")
    codes = ["mine = '</textarea><b>'\n    # café", "older = 1"]
    record = {"code": codes[0], "earlier": [{"code": codes[1]}], "version": 1}
    # Whether or not this edition has changed that cell, this page has.
    html = (HTML / POLYNOMIALS).read_text("utf-8").replace(RELEASED, f"{RELEASED}0")
    page.route(f"**/{POLYNOMIALS}", lambda r: r.fulfill(body=html))
    job = BeautifulSoup(html, "html.parser").select_one(".tag_scratch > script")
    others = [json.loads(job.string)["key"], "cell/07_perceptron/b20d11fe"]
    work = {RELEASED: record} | {key: {"code": "other", "version": 1} for key in others}
    for key, value in work.items():
        item = [f"lecture-code:/html/:{key}", json.dumps(value)]
        page.evaluate("item => localStorage.setItem(...item)", item)
    page.goto(f"{served}/{POLYNOMIALS}")
    page.locator(".tag_scratch + .lc-stranded summary").press("Enter")
    fields = page.locator(".lc-stranded textarea")
    expect(fields.first).to_be_visible()
    assert [field.input_value() for field in fields.all()] == codes
    assert json.loads(page.evaluate("answers.exported()"))["work"] == work


def test_the_paper_prints_only_the_solutions_that_are_open(visit):
    page = visit(HTML / "book/appendix/practice_paper.html")
    text = "".join(printed_text(page.pdf()))
    assert "Exercise B6" in text and "Solution" not in text and "Mark your" not in text
    page.get_by_text("Solution to Exercise A2").click()
    text = "".join(printed_text(page.pdf()))
    assert text.count("Solution to") == 1 and "This is leakage" in text


def test_cards_and_replies_follow_their_chapter_wherever_they_go(tmp_path):
    name = POLYNOMIALS.removesuffix(".html")
    gathering = ["book/appendix/summary", "book/appendix/quiz"]
    for folder in ("appendix", "regression"):
        (tmp_path / "book" / folder).mkdir(parents=True)
    for file in ("_config.yml", *(f"{page}.md" for page in gathering)):
        shutil.copy(ROOT / file, tmp_path / file)
    listed = "".join(f"- file: {page}\n" for page in gathering)
    toc = f"format: jb-book\nroot: {name}\nchapters:\n{listed}"
    (tmp_path / "_toc.yml").write_text(toc)
    lend_runtime(tmp_path)
    for text in (CHAPTER.replace("zebras", "horses"), CHAPTER):
        (tmp_path / f"{name}.md").write_text(text)
        result = rebuild(tmp_path)
        assert result.returncode == 0, result.stderr
    site = tmp_path / "_build/html"
    chapter, summary, quiz, deck = (
        BeautifulSoup((site / f"{page}.html").read_bytes(), "html.parser")
        for page in (name, *gathering, "slides/06_lines_and_polynomials")
    )

    def links(html, selector):
        found = html.select(f"{selector} a")
        return [link["href"].removeprefix(f"../../{POLYNOMIALS}") for link in found]

    assert links(chapter, ".lc-right > div") == ["#the-slope-again"]
    assert links(quiz, ".question") == [*["#equation-one"] * 2, "#the-slope-again"]
    assert links(summary, ".card") == ["", "#equation-one"]
    assert "zebras" in summary.dd.text and summary.select("dd .katex")
    assert (site / "_static/search-entries.js").read_text("utf-8").count("zebras") == 1
    keep, card, question = deck.select(".lc-slide")[-3:]
    assert [point.text for point in keep.select("li")] == ["A point."]
    assert card.h2.text == "A line" and "zebras" in card.dd.text
    assert question.select_one("details p").text == "Yes. It is."
