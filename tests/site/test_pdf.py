import re
import subprocess
import sys
from unicodedata import normalize

import pytest
from pypdf import PdfReader

from tests.pages import CHAPTERS, HTML, ROOT, printed_text, read

pytestmark = pytest.mark.site


def test_the_pdf_holds_every_chapter_where_its_contents_say(tmp_path):
    file = tmp_path / "book.pdf"
    subprocess.run(
        [sys.executable, "-m", "lecture_code.site._pdf", HTML, file], check=True
    )
    reader = PdfReader(file)
    # This parts the ligatures, such as ff and fi.
    pages = [normalize("NFKC", page) for page in printed_text(file)]
    squeezed = [re.sub(r"\s", "", page) for page in pages]
    contents = normalize("NFKC", reader.pages[0].extract_text())
    for chapter in CHAPTERS:
        title = read(chapter).title
        number = re.search(rf"^{re.escape(title)}\s*(\d+)$", contents, flags=re.M)
        assert number, title
        assert squeezed[int(number[1]) - 1].startswith(title.replace(" ", ""))

    whole = "".join(squeezed)
    # The contributors' page quotes one tag on purpose, as code.
    assert "\\frac" not in whole and whole.count("\\tag") == 1
    assert "havenotendorsedit" in "".join(squeezed[1:]).split("1.WhyregressionIn")[0]
    assert "defunits_solution" in whole
    assert "Held-outfold1" in whole
    assert "Yes.Thecubicisstillavailable" in whole

    # Figure 15.8 opens untrained, and prints trained.
    (bars,) = (page for page in squeezed if "Figure15.8.Theexact" in page)
    assert "Epoch4000" in bars and "Epoch0" not in bars
    # A term and the start of its definition share a page.
    glossary = (ROOT / "book/appendix/glossary.md").read_text("utf-8")
    entries = re.findall(r"^(.+)\n: ([A-Za-z ]*)", glossary, flags=re.M)
    assert len(entries) > 100
    for entry in entries:
        opening = re.sub(r"\s", "", normalize("NFKC", entry[0] + entry[1][:20]))
        opening = opening.replace("'", "’")
        assert any(opening in page for page in squeezed), entry

    def titles(outline):
        for entry in outline:
            yield from titles(entry) if isinstance(entry, list) else [entry.title]

    bookmarks = list(titles(reader.outline))
    assert [bookmarks.count(read(c).title) for c in CHAPTERS] == [1] * len(CHAPTERS)
    assert b"file://" not in file.read_bytes()
