"""Drive the system's Firefox by WebDriver BiDi. Playwright needs a build of its own."""

import itertools
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

from tests.site.tabs import Tab


class FirefoxTab(Tab):
    def __init__(self, socket):
        self.socket, self.numbers, self.heard = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            if reply["params"].get("level") == "error":
                self.heard.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def do(self, command, **params):
        return self.send(f"browsingContext.{command}", context=self.context, **params)

    @property
    def errors(self):
        """Those since the last time that this was asked."""
        heard, self.heard = self.heard, []
        # This status, NS_BINDING_ABORTED, says only that we left while a font loaded.
        return [error for error in heard if "status=2152398850" not in error]

    def open(self, url, width=1280):
        self.do("navigate", url="about:blank", wait="complete")
        self.do("setViewport", viewport={"width": width, "height": 720})
        self.do("navigate", url=url, wait="complete")

    def reload(self):
        self.do("reload", wait="complete")

    def back(self):
        self.do("traverseHistory", delta=-1)

    def evaluate(self, source):
        target = {"context": self.context}
        reply = self.send(
            "script.evaluate", expression=source, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return reply["result"]["value"]

    def act(self, source):
        self.send("input.performActions", context=self.context, actions=[source])

    def png(self):
        return self.do("captureScreenshot")["data"]


@contextmanager
def firefox(folder):
    names = [os.environ.get("FIREFOX", "firefox-esr"), "firefox"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "Install Firefox, or set the variable FIREFOX to its path."
    command = [path, "--headless", "--profile", folder, "--remote-debugging-port=0"]
    log = folder / "firefox.log"
    # The variable keeps Firefox from asking its own services for updates.
    environment = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    (folder / "user.js").write_text('user_pref("services.settings.server", "data:,");')
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while not (address := re.search(r"ws://127\.0\.0\.1:\d+", log.read_text())):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        url = f"{address[0]}/session"
        socket = websocket.create_connection(url, timeout=120, suppress_origin=True)
        with closing(socket):
            yield FirefoxTab(socket)
    finally:
        process.terminate()
        process.wait()
