"""Ways to open and drive the book in a browser, for the tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.pages import HTML, built

DESKTOP, PHONE = 1280, 390
POLYNOMIALS = "book/regression/06_lines_and_polynomials.html"
LOADED = "images => Promise.all(images.map(image => image.decode()))"
SOURCES = "images => images.map(image => image.src)"


def address(served, path):
    return f"{served}/{built(path).relative_to(HTML).as_posix()}"


def divs(page, kind):
    """Those of a class. Given CSS, Playwright visits every element of the chapter."""
    return page.locator(f"//div[contains(concat(' ', @class, ' '), ' {kind} ')]")


class Visit:
    """A page with the network cut, unless it is served from loopback."""

    def __init__(self, browser, address, *, width=DESKTOP, height=844, **options):
        url = address.as_uri() if isinstance(address, Path) else address
        home = "file://" if url.startswith("file:") else "/".join(url.split("/")[:4])
        context = browser.new_context(
            viewport={"width": width, "height": height},
            offline=home == "file://",
            has_touch=width == PHONE,
            # Animated scrolling only makes a test wait.
            reduced_motion="reduce",
            **options,
        )
        self.faults, self.page = [], context.new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self.on_console)
        context.on("request", lambda request: self.on_request(request, home))
        self.page.goto(url)

    def on_console(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} ({message.location['url']})")

    def on_request(self, request, home):
        if not request.url.startswith(
            (home, home.replace("/html", "/another"), "data:", "blob:")
        ):
            self.faults.append(f"Outside request: {request.url}")


class Cell:
    """An exercise or a from-scratch cell, in a page."""

    def __init__(self, box):
        self.box = box

    @classmethod
    def of(cls, page, words):
        """The first whose code in the book holds these words."""
        code = page.locator(".highlight", has_text=words)
        return cls(divs(page, "lc-runnable").filter(has=code).first)

    @classmethod
    def at(cls, page, index):
        """The one that has this place in the notebook."""
        return cls(divs(page, f"lc-cell-{index}"))

    @property
    def editor(self):
        """It is made when the reader comes near."""
        self.box.evaluate("box => box.scrollIntoView({ behavior: 'instant' })")
        editor = self.box.locator(".cm-content")
        editor.wait_for()
        return editor

    def write(self, code):
        self.editor.press("ControlOrMeta+a")
        self.box.page.keyboard.insert_text(code)

    def press(self, button):
        self.box.get_by_role("button", name=button, exact=True).click()

    def run(self, code=None):
        if code is not None:
            self.write(code)
        self.box.locator(".lc-buttons button").first.click()
        expect(self.box).to_have_attribute("aria-busy", "false", timeout=400_000)
        return self.verdict

    @property
    def verdict(self):
        return self.box.locator(".lc-verdict").text_content()

    @property
    def printed(self):
        return "".join(self.box.locator(".lc-printed:visible").all_text_contents())

    def restore(self, words):
        """Bring back the earlier version that holds these words."""
        self.box.locator(".lc-earlier").evaluate("list => list.open = true")
        self.box.locator(".lc-version", has_text=words).get_by_role("button").click()


def violations(page, *, only=(), but=(), within="html"):
    """By all of axe's rules, or only some, or all but some."""
    options = {
        "resultTypes": ["violations"],
        "preload": False,
        "rules": {rule: {"enabled": False} for rule in but},
    }
    if only:
        options["runOnly"] = list(only)
    else:
        options["rules"]["label-content-name-mismatch"] = {"enabled": True}
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    run = "async (asked) => (await axe.run(...asked)).violations"
    return [
        f"{rule['id']}: {node['html'][:160]} {node['failureSummary'][:240]}"
        for rule in page.evaluate(run, [within, options])
        for node in rule["nodes"][:4]
    ]


@contextmanager
def serving(site):
    """The site on loopback, in a folder of any name, as GitHub Pages serves it."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            self.directory = str(site)
            return super().translate_path(path[path.find("/", 1) :])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html"
        server.shutdown()


@contextmanager
def jupyter_lab(browser, notebook, folder):
    """A page of JupyterLab, served on loopback, with a copy of a notebook run."""
    shutil.copy(notebook, folder)
    with lab_showing(browser, notebook.name, folder) as page:
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        yield page


@contextmanager
def lab_showing(browser, name, folder):
    """A page of JupyterLab, served on loopback, with one of the folder's files open."""
    # Without this, JupyterLab draws only the cells that are in view.
    settings = folder / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text(
        json.dumps({"windowingMode": "none"})
    )
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, token = probe.getsockname()[1], secrets.token_hex()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
        *(f"--IdentityProvider.token={token}", "--expose-app-in-browser"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
    ]
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(folder / "config"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
    }
    # The kernel is a reader's, and not a test's.
    environment.pop("PYTEST_CURRENT_TEST", None)
    log = folder / "lab.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text():
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
            page = context.new_page()
            page.set_default_timeout(180_000)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}")
            page.wait_for_function(
                """() => window.jupyterapp?.shell.currentWidget?.sessionContext
                    ?.session?.kernel?.status === "idle" """
            )
            yield page
    finally:
        server.terminate()
        server.wait()
