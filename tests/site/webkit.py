"""Drive WebKitGTK by WebDriver. It has Safari's engine, but it is not Safari."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from tests.site.tabs import Tab

# This protocol has no console, so errors are heard only once a page has loaded.
LISTEN = """addEventListener("error", (e) => (window.heard ??= []).push(e.message))"""


class WebKitTab(Tab):
    def __init__(self, port):
        self.port, self.session, self.width = port, "", None
        self.session = "/" + self.send("", capabilities={})["sessionId"]

    def send(self, command, method="POST", **params):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as driver:
            body = json.dumps(params) if method == "POST" else None
            driver.request(method, f"/session{self.session}{command}", body)
            reply = driver.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    @property
    def errors(self):
        return self.value("window.heard?.splice(0) ?? []")

    def open(self, url, width=1280):
        """Its window cannot be narrower than about 450 pixels."""
        self.send("/url", url="about:blank")
        if width != self.width:
            self.width = width
            self.send("/window/rect", width=width, height=760)
        self.send("/url", url=url)
        self.value(LISTEN)

    def reload(self):
        self.send("/refresh")

    def back(self):
        self.send("/back")

    def evaluate(self, source):
        return self.send("/execute/sync", script=f"return {source}", args=[])

    def act(self, source):
        self.send("/actions", actions=[source])

    def png(self):
        return self.send("/screenshot", "GET")


@contextmanager
def webkit(folder):
    needed = ("xvfb-run", "WebKitWebDriver")
    assert all(map(shutil.which, needed)), "Install webkit2gtk-driver, xvfb and xauth."
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    screen = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24")
    # With no graphics card, compositing costs more than all the rest.
    environment = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    log = folder / "webkit.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*screen, "WebKitWebDriver", f"--port={port}"],
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 120
        while not listening(port):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        tab = WebKitTab(port)
        yield tab
        tab.send("", "DELETE")
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
