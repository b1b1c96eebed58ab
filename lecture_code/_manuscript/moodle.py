"""The quick questions as Moodle XML: docs.moodle.org/en/Moodle_XML_format."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bs4 import BeautifulSoup

from lecture_code._manuscript import Book, Part, is_right, to_html


def quiz(book: Book) -> bytes:
    """A category for each page, holding a multiple-choice question for each of ours."""
    root, title = Element("quiz"), book.settings.get("title", "Quick questions")
    for page in book.pages.values():
        if questions := page.of("question"):
            # A slash separates categories, and a doubled one stands for itself.
            path = [name.replace("/", "//") for name in (title, page.title)]
            category = SubElement(root, "question", type="category")
            # With no prefix such as $course$, it goes in the bank that was chosen.
            _text(category, "category", "/".join(["top", *path]))
            root.extend(map(_question, questions))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def _question(part: Part) -> Element:
    question = Element("question", type="multichoice")
    _text(question, "name", part.name)
    _text(question, "questiontext", _html(part.title), format="html")
    for choice in part.choices:
        marks = "100" if is_right(choice) else "0"
        words = _html(choice.title, inline=True)
        answer = _text(question, "answer", words, format="html", fraction=marks)
        _text(answer, "feedback", _html(choice.reply), format="html")
    # The choices keep their order, since one may be "Neither of these".
    options = {"single": "true", "shuffleanswers": "0", "answernumbering": "abc"}
    for option, value in options.items():
        SubElement(question, option).text = value
    return question


def _text(parent: Element, tag: str, words: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = words
    return element


def _html(markdown: str, *, inline: bool = False) -> str:
    """With the brackets that Moodle's MathJax looks for, and no links into the book."""
    html = BeautifulSoup(to_html(markdown, inline=inline), "html.parser")
    for formula in html.select(".math"):
        brackets = r"\({}\)" if formula.name == "span" else r"\[{}\]"
        formula.replace_with(brackets.format(formula.get_text()))
    for link in html.select("a:not([href^=http])"):
        link.unwrap()
    return str(html).strip()
