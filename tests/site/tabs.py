"""One way to drive a page in each engine, since Playwright has only Chromium here."""

import base64
import io
import json
import time
from contextlib import contextmanager

from PIL import Image

FINDERS = """const $ = (s) => document.querySelector(s);
const $$ = (s) => [...document.querySelectorAll(s)];"""
KEYS = {"Home": "\ue011", "End": "\ue010", "Enter": "\ue007", "ArrowRight": "\ue014"}


class Tab:
    """An engine supplies `open`, `reload`, `back`, `evaluate`, `act` and `png`."""

    def value(self, expression):
        """`$` finds an element, and `$$` lists several."""
        source = f"""(async () => {{
            {FINDERS}
            return JSON.stringify((await ({expression})) ?? null);
        }})()"""
        return json.loads(self.evaluate(source))

    def wait_for(self, expression):
        deadline = time.monotonic() + 60
        while not self.value(f"Boolean({expression})"):
            assert time.monotonic() < deadline, (expression, self.errors)
            time.sleep(0.1)

    def box(self, selector):
        """Where it is on the screen, once it has been brought there."""
        self.value("document.fonts.ready.then(() => true)")
        self.value(f"$({selector!r}).scrollIntoView({{block: 'center'}})")
        self.value("new Promise(requestAnimationFrame)")
        return self.value(f"$({selector!r}).getBoundingClientRect()")

    def click(self, selector):
        box = self.box(selector)
        actions = [
            {"type": "pointerMove", "x": int(box["x"]) + 9, "y": int(box["y"]) + 9},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self.act({"type": "pointer", "id": "mouse", "actions": actions})

    def press(self, selector, *keys):
        self.value(f"$({selector!r}).focus()")
        actions = [
            {"type": motion, "value": KEYS.get(key, key)}
            for key in keys
            for motion in ("keyDown", "keyUp")
        ]
        self.act({"type": "key", "id": "keyboard", "actions": actions})

    def screenshot(self):
        return Image.open(io.BytesIO(base64.b64decode(self.png())))


class ChromiumTab(Tab):
    """At two pixels to the point, where Chromium once lost the ends of our braces."""

    def __init__(self, page):
        self.page, self.errors = page, []
        self.reload, self.back, self.evaluate = page.reload, page.go_back, page.evaluate
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, url, width=1280):
        self.page.set_viewport_size({"width": width, "height": 720})
        self.page.goto("about:blank")
        self.page.goto(url)

    def wait_for(self, expression):
        """Playwright's own wait outlasts a change of page."""
        self.page.wait_for_function(f"() => {{ {FINDERS} return {expression}; }}")

    def png(self):
        return base64.b64encode(self.page.screenshot())


@contextmanager
def chromium_tab(browser):
    with browser.new_context(device_scale_factor=2) as context:
        yield ChromiumTab(context.new_page())
