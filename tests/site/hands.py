"""A live figure in a browser, for the tests and the benchmarks."""

import importlib
import re

from playwright.sync_api import expect

from tests.site.visits import Cell, divs

# Counts the pictures that are painted in a second or two.
FRAMES = """(box, seconds) => new Promise((resolve) => {
    const pen = box.querySelector("canvas").getContext("2d"), { clearRect } = pen;
    let count = 0;
    pen.clearRect = (...area) => (count++, clearRect.apply(pen, area));
    setTimeout(() => (delete pen.clearRect, resolve(count / seconds)), 1000 * seconds);
})"""


def acts_of(path):
    """What `tests/live` does to a chapter's live figure."""
    return importlib.import_module(f"tests.live.chapter_{path.name[:2]}").act


class Live:
    """It is started at once. Each action waits for its picture."""

    def __init__(self, page):
        self.page = page
        self.box = (
            divs(page, "lc-stage").filter(has=page.locator(".lc-hands-job")).first
        )
        self.box.get_by_role("button", name="Try it live").click()
        self.settle()

    def settle(self):
        self.box.locator(".lc-hands[aria-busy=false]").wait_for()

    @property
    def says(self):
        return self.box.locator(".lc-says").text_content()

    @property
    def numbers(self):
        """Those in what it says."""
        text = re.sub(r"(?<=\d),(?=\d{3})", "", self.says).replace("−", "-")
        return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", text)]

    def choose(self, name):
        self.box.locator(".lc-hands").get_by_role(
            "radio", name=name, exact=True
        ).check()
        self.settle()

    def set(self, label, value):
        field = self.box.get_by_label(f"{label}, as a number", exact=True)
        field.fill(str(value))
        field.press("Enter")
        self.settle()

    def type(self, label, text):
        self.box.get_by_role("textbox", name=label, exact=True).fill(text)
        self.settle()

    def press(self, name):
        self.box.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def drag(self, first, *others):
        """Through places given as shares of the axes, from the bottom left."""
        surface, mouse = self.box.locator(".lc-surface"), self.page.mouse
        surface.evaluate(
            "s => s.scrollIntoView({block: 'center', behavior: 'instant'})"
        )
        left, top, width, height = map(
            surface.bounding_box().get, ("x", "y", "width", "height")
        )
        for place, (u, v) in enumerate([first, *others]):
            mouse.move(left + u * width, top + (1 - v) * height)
            if not place:
                mouse.down()
        mouse.up()
        self.settle()

    def run_until(self, pattern):
        """Run, and pause when what it says has this pattern."""
        run = self.box.locator(".lc-actions button").first
        run.click()
        expect(self.box.locator(".lc-says")).to_contain_text(re.compile(pattern))
        run.evaluate("run => run.textContent === 'Pause' && run.click()")
        self.settle()

    def edit(self, old, new):
        """Change the from-scratch code, as a reader would, and come back."""
        cell = Cell.of(self.page, old)
        source = cell.box.locator(".highlight pre").first.text_content()
        cell.write(source.replace(old, new))
        self.box.evaluate(
            """(box) => new Promise((resolve) => {
                const says = box.querySelector(".lc-says");
                new MutationObserver(resolve).observe(says, { childList: true });
                box.scrollIntoView({ block: "center", behavior: "instant" });
            })"""
        )
        self.settle()

    def frames_a_second(self, seconds=2):
        """While it runs, if it can, and a hand circles on it."""
        self.box.evaluate(
            """(box) => {
                const pad = box.querySelector(".lc-surface, [type=text]");
                pad.scrollIntoView({ block: "center", behavior: "instant" });
                const key = (key) => pad.dispatchEvent(
                    new KeyboardEvent("keydown", { key, shiftKey: true }));
                const run = box.querySelector(".lc-actions button");
                let tick = 0;
                key(" ");
                box.timer = setInterval(() => {
                    key("Arrow" + ["Up", "Right", "Down", "Left"][tick++ >> 4 & 3]);
                    if (run?.textContent === "Run") run.click();
                }, 16);
                box.stop = () => {
                    clearInterval(box.timer);
                    key(" ");
                    if (run?.textContent === "Pause") run.click();
                };
            }"""
        )
        rate = self.box.evaluate(FRAMES, seconds)
        self.box.evaluate("box => box.stop()")
        self.settle()
        return rate
