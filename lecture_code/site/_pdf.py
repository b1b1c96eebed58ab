"""Print the built site as one PDF: `python -m lecture_code.site._pdf HTML FILE`.

Jupyter Book's LaTeX builder would lose the slider figures, so Chromium prints the
ordinary pages, joined into one document by `print.js`.
"""

import argparse
import io
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from PIL import Image
from playwright.sync_api import Route
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, TextStringObject

from lecture_code.site._browser import chromium

_HERE = Path(__file__).parent
_FOOTER = (
    '<div style="width: 100%; text-align: center; font: 9px sans-serif">'
    '<span class="pageNumber"></span></div>'
)


def print_book(html: Path, file: Path) -> int:
    """Write the PDF, and return its number of pages."""
    html = html.resolve()
    sources = {path.as_uri(): path.read_text("utf-8") for path in html.rglob("*.html")}
    with chromium() as browser:
        page = browser.new_context(offline=True, color_scheme="light").new_page()
        page.route("**/*.webp", _as_jpeg)
        page.goto((html / "book/index.html").as_uri())
        page.emulate_media(media="print")
        page.add_style_tag(path=_HERE / "print.css")
        page.add_script_tag(path=_HERE / "print.js")
        page.evaluate("sources => joinPages(sources)", sources)

        def printed() -> bytes:
            return page.pdf(
                prefer_css_page_size=True,
                print_background=True,
                display_header_footer=True,
                header_template="<span></span>",
                footer_template=_FOOTER,
                outline=True,
                tagged=True,
            )

        book = PdfWriter(io.BytesIO(printed()), incremental=True)
        headings = page.locator("h1, h2, h3, h4, h5, h6").all_inner_texts()
        # Only now are the page numbers known, so the contents alone are printed again.
        numbers = {
            name.lstrip("/"): (book.get_destination_page_number(place) or 0) + 1
            for name, place in book.named_destinations.items()
        }
        page.evaluate("numbers => leaveContents(numbers)", numbers)
        contents = PdfReader(io.BytesIO(printed()))
    for numbered, blank in zip(contents.pages, book.pages, strict=False):
        for key in map(NameObject, ("/Contents", "/Resources")):
            blank[key] = numbered.raw_get(key).clone(book)
    # Chromium's bookmark loses the space where a heading wraps, and has its words
    # twice over if it begins a page.
    titles = {_squeezed(text) * times: text for text in headings for times in (2, 1)}
    _retitle(book.get_outline_root(), titles)
    book.write(file)
    return len(book.pages)


def _as_jpeg(route: Route) -> None:
    """A PDF takes a JPEG as it is. Chromium would store other frames pixel by pixel."""
    file = io.BytesIO()
    with Image.open(url2pathname(urlsplit(route.request.url).path)) as frame:
        frame.convert("RGB").save(file, "jpeg", quality=90, subsampling=0)
    route.fulfill(body=file.getvalue(), content_type="image/jpeg")


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _retitle(parent: Any, titles: dict[str, str]) -> None:  # noqa: ANN401
    bookmark = parent.get("/First")
    while bookmark := bookmark and bookmark.get_object():
        title = titles.get(_squeezed(bookmark["/Title"]), bookmark["/Title"])
        bookmark[NameObject("/Title")] = TextStringObject(" ".join(title.split()))
        _retitle(bookmark, titles)
        bookmark = bookmark.get("/Next")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print the built site as one PDF.")
    parser.add_argument("html", type=Path, help="the folder of the built site")
    parser.add_argument("file", type=Path, help="the PDF to write")
    arguments = parser.parse_args()
    print(f"Wrote {print_book(arguments.html, arguments.file)} pages: {arguments.file}")
