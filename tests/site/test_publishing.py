"""The built site on servers that know less than ours, in Colab, and its licences."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag

import pytest
from playwright.sync_api import expect

from lecture_code._manuscript import with_links_to
from lecture_code.site._html import render
from tests.pages import CHAPTERS, HTML, PAGES, built, read
from tests.site.visits import POLYNOMIALS, Cell, address

pytestmark = pytest.mark.site

TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
CODE = "print(len(datasets.engel()['income_francs']))"


@contextmanager
def plain_server(*, types=TYPES, refuses=(), stalls=(), policy=None):
    """The site on loopback, and an event that is set when a request stalls."""
    stalled, over = threading.Event(), threading.Event()

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            return types.get(path.rpartition(".")[2], "application/octet-stream")

        def do_GET(self):
            if self.path.endswith(stalls):
                stalled.set()
                over.wait()
            elif self.path.endswith(refuses):
                self.send_error(403)
            else:
                super().do_GET()

        def end_headers(self):
            if policy:
                self.send_header("Content-Security-Policy", policy)
            super().end_headers()

        def log_message(self, *_):
            pass

    handler = partial(Handler, directory=HTML)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{POLYNOMIALS}", stalled
        finally:
            over.set()
            server.shutdown()


def test_python_runs_on_a_plain_server_and_a_stalled_data_set_is_named(visit):
    with plain_server(stalls="co2.csv") as (chapter, stalled):
        page = visit(chapter, expect_errors=True)
        page.clock.install()
        cell = Cell.of(page, "def slope")
        cell.run(CODE)
        assert cell.printed == "235\n"
        cell.write("datasets.carbon_dioxide()")
        cell.press("Check")
        assert stalled.wait(60)
        page.wait_for_timeout(200)
        page.clock.fast_forward(61_000)
        verdict = cell.box.locator(".lc-verdict")
        expect(verdict).to_contain_text("co2.csv has stopped downloading")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"refuses": "numpy.zip"}, r"numpy\.zip could not be downloaded.*answered 403"),
        ({"refuses": "asm.js"}, r"pyodide\.asm\.js could not.*answered 403"),
        ({"refuses": "worker.js"}, "answered 403 for worker.js"),
        ({"types": TYPES | {"js": "text/plain"}}, "sends worker.js as text/plain"),
        ({"policy": "script-src 'self' 'unsafe-inline'"}, "Security|policy"),
    ],
    ids=["archive", "module", "worker", "type", "policy"],
)
def test_a_server_that_cannot_run_python_is_named_as_the_cause(visit, fault, cause):
    with plain_server(**fault) as (chapter, _):
        verdict = Cell.of(visit(chapter, expect_errors=True), "def slope").run(CODE)
    assert re.search(cause, verdict) and "connection" not in verdict


@cache
def text_of(file):
    return file.read_text("utf-8")


def test_every_link_in_colabs_copies_leads_to_a_place_in_the_site():
    site, links = "https://site.invalid/html", []
    for path in CHAPTERS:
        page = with_links_to(read(path), address(site, path))
        links += [
            link
            for cell in page.cells
            for link in re.findall(r"\]\(([^()\s]*[#/][^()\s]*)\)", cell.source)
        ]
    ours = [urldefrag(link) for link in links if link.startswith(site)]
    assert len(ours) > 500
    assert [link for link in links if not link.startswith("https://")] == []
    for url, fragment in ours:
        text = text_of(HTML / url.removeprefix(f"{site}/"))
        assert not fragment or f'id="{fragment}"' in text, (url, fragment)


def test_pip_finds_the_sites_wheel_as_colab_asks_it_to(tmp_path):
    (wheel,) = HTML.glob("*.whl")
    (tmp_path / "colab").mkdir()
    (tmp_path / wheel.name).symlink_to(wheel)
    (tmp_path / "colab/wheel.html").write_text(render("colab.html", wheel=wheel.name))
    where = ["--no-index", "--find-links", tmp_path / "colab/wheel.html"]
    command = ["download", "--no-deps", *where, "--dest", tmp_path / "got"]
    subprocess.run([sys.executable, "-m", "pip", *command, "lecture-code"], check=True)
    assert (tmp_path / "got" / wheel.name).read_bytes() == wheel.read_bytes()


def test_every_page_links_to_the_licences_of_all_that_the_site_serves():
    notices = (HTML / "licences.txt").read_text("utf-8")
    for holder in (
        "The Learning and Regression contributors",
        "Python Software Foundation",
        "Emscripten authors",
        "Christopher Jeffrey",  # marked
        "Hakim El Hattab",  # reveal.js
        "Khan Academy",  # KaTeX
        "Mozilla Public License",
        "the Sphinx team",
        "CC BY-SA 3.0",
    ):
        assert holder in notices
    for file in [*map(built, PAGES), *HTML.glob("slides/*.html")]:
        (link,) = re.findall(r'href="([./]*licences\.txt)"', text_of(file))
        assert (file.parent / link).resolve() == HTML / "licences.txt"


def test_every_function_in_the_map_from_the_notes_leads_to_the_reference():
    page = text_of(HTML / "book/appendix/from_the_notes.html")
    linked = re.findall(r'href="reference.html#lecture_code[\w.]+"[^>]*><code', page)
    assert len(linked) == page.count("<code") > 100
