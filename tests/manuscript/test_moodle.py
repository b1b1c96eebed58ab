"""The export against Moodle's description of its XML format."""

import json
import re
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from lecture_code._cli import main
from tests.pages import CHAPTERS

QUESTION = """# A/B

::::{admonition} Is $a < b$ & `x<y`, as [there](other.md) ]]> é?
:class: question
:name: trial

:::{dropdown} $a_1$
Yes, it is.
:::

:::{dropdown} Never
No, for *this* reason.
:::
::::
"""


def export(tmp_path, *options):
    main(["quiz", str(tmp_path / "quiz.xml"), *options])
    assert (tmp_path / "quiz.xml").read_text("utf-8").startswith("<?xml version=")
    return ElementTree.parse(tmp_path / "quiz.xml").getroot()


def test_every_question_has_the_elements_that_moodle_requires(tmp_path):
    root = export(tmp_path)
    assert root.tag == "quiz" and {child.tag for child in root} == {"question"}
    assert root[0].get("type") == "category"
    categories = root.findall("question[@type='category']/category/text")
    assert len(categories) >= len(CHAPTERS)
    assert all(category.text.startswith("top/") for category in categories)
    questions = root.findall("question[@type='multichoice']")
    cells = [c for path in CHAPTERS for c in json.loads(path.read_bytes())["cells"]]
    assert len(questions) == sum(c["source"].count(":class: question\n") for c in cells)
    for question in questions:
        assert question.findtext("name/text") and question.findtext("single") == "true"
        assert question.findtext("questiontext[@format='html']/text")
        assert question.findtext("shuffleanswers") == "0"
        answers = question.findall("answer")
        assert sorted(a.get("fraction") for a in answers)[-2:] == ["0", "100"]
        for answer in answers:
            reply = BeautifulSoup(answer.findtext("feedback/text"), "html.parser").text
            assert answer.findtext("text") and "$" not in reply
            assert reply.startswith("Yes" if answer.get("fraction") == "100" else "No")
        assert not re.search("href=.(?!http)", "".join(question.itertext()))


def test_text_stays_text_and_formulas_get_mathjaxs_brackets(tmp_path):
    (tmp_path / "a.md").write_text(QUESTION, "utf-8")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: a")
    (tmp_path / "_config.yml").write_text("title: Mine")
    category, question = export(tmp_path, "--book", str(tmp_path))
    assert category.findtext("category/text") == "top/Mine/A//B"
    assert question.findtext("questiontext/text") == (
        r"<p>Is \(a &lt; b\) &amp; <code>x&lt;y</code>, as there ]]&gt; é?</p>"
    )
    assert [a.findtext("text") for a in question.iter("answer")] == [
        r"\(a_1\)",
        "Never",
    ]


def test_an_existing_file_is_left_alone(tmp_path, capsys):
    (tmp_path / "quiz.xml").write_text("mine")
    with pytest.raises(SystemExit):
        export(tmp_path)
    assert "exists" in capsys.readouterr().err
    assert (tmp_path / "quiz.xml").read_text() == "mine"
