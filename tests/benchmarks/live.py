"""What a reader waits for in a live figure, a from-scratch cell and their own table."""

import time

from lecture_code.site._browser import chromium
from tests.benchmarks import table
from tests.benchmarks.page import CHECK
from tests.pages import CHAPTERS, HTML, read
from tests.site.hands import Live
from tests.site.visits import Cell, Visit, address, serving

# From a press of a key on the picture or in a prompt to its frame, at the median.
DRAG = """async (box) => {
    const pad = box.querySelector(".lc-surface, [type=text]");
    const hands = box.querySelector(".lc-hands");
    const times = [];
    for (const key of [" ", ...Array(9).fill("ArrowUp"), " "]) {
        const start = performance.now();
        if (pad.oninput) pad.value += "e", pad.oninput();
        else pad.dispatchEvent(new KeyboardEvent("keydown", { key }));
        do await new Promise(requestAnimationFrame); while (hands.ariaBusy === "true");
        times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[5];
}"""


def figure(page):
    page.locator(".lc-invite").scroll_into_view_if_needed()
    start = time.perf_counter()
    live = Live(page)
    first = time.perf_counter() - start
    rate, drag = live.frames_a_second(), live.box.evaluate(DRAG)
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    slowed = live.frames_a_second()
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return f"{first:.1f} s", f"{rate:.0f}", f"{slowed:.0f}", f"{drag:.0f} ms"


def slowest_cell(page, path):
    """In order, after one run that starts Python."""
    cells = [Cell.at(page, i).box for i in read(path).tagged("scratch")]
    return max([cell.evaluate(CHECK) for cell in [cells[0], *cells]][1:]) / 1000


def rows():
    yield (
        "Chapter",
        "First picture",
        "Frames a second",
        "Slowed 4×",
        "A drag",
        "Slowest cell",
    )
    yield "Budget", "4 s", "30", "15", "100 ms", "10 s"
    with chromium() as browser, serving(HTML) as served:
        for path in CHAPTERS:
            page = Visit(browser, address(served, path)).page
            live = figure(page) if read(path).tagged("live") else [""] * 4
            yield str(read(path).chapter), *live, f"{slowest_cell(page, path):.1f} s"
            page.context.close()
        seconds = table.seconds(browser, served)
        yield "A table of 5,000 rows (15 s)", f"{seconds:.1f} s", *[""] * 4
