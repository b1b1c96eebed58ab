"""What a reader waits for in the built site, served from this machine."""

from lecture_code.site._browser import chromium
from tests.benchmarks.budgets import worst
from tests.pages import CHAPTERS, HTML, answer, read
from tests.site.visits import PHONE, Cell, Visit, address, serving

# Usable: the sliders work, the mathematics is set, and no long task is still to come.
USABLE = """async () => {
    await document.fonts.ready;
    await new Promise((done) => setTimeout(done, 3000));
    const [load] = performance.getEntriesByType("navigation");
    const ends = longTasks.map((task) => task.startTime + task.duration);
    return Math.max(load.loadEventEnd, ...ends);
}"""
WATCH = """window.longTasks = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries()))
    .observe({ type: "longtask" });"""


def usable(browser, url):
    """Seconds, at a phone's width, with the processor slowed four times."""
    with browser.new_context(viewport={"width": PHONE, "height": 844}) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        session = context.new_cdp_session(page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        page.goto(url)
        return page.evaluate(USABLE) / 1000


def verdicts(browser, served, path):
    """Each solution's seconds, with the first checked twice; and the MB fetched."""
    page, requests, times = Visit(browser, address(served, path)).page, [], []
    page.context.on("requestfinished", lambda request: requests.append(request.url))
    tasks = read(path).tasks
    for task in [tasks[-1], *tasks]:
        cell = Cell.at(page, task.stub)
        cell.write(answer(read(path), task))
        times.append((task.exercise.name, cell.box.evaluate(CHECK) / 1000))
        assert cell.verdict.startswith("Right"), cell.verdict
    page.context.close()
    files = [HTML / url.removeprefix(f"{served}/").split("?")[0] for url in requests]
    return times, sum(file.stat().st_size for file in files if file.is_file()) / 1e6


CHECK = """cell => new Promise((done) => {
    const start = performance.now();
    cell.querySelector(".lc-buttons button").click();
    new MutationObserver(() => done(performance.now() - start))
        .observe(cell, { attributeFilter: ["aria-busy"] });
})"""


def rows():
    yield "What", "Measured", "Budget"
    first, later, fetched = {}, {}, {}
    with chromium() as browser, serving(HTML) as served:
        seconds = sorted(
            usable(browser, address(served, CHAPTERS[13])) for _ in range(5)
        )
        yield "Chapter 14 usable, processor slowed 4×", f"{seconds[2]:.1f} s", "2 s"
        for path in CHAPTERS:
            times, fetched[path.stem] = verdicts(browser, served, path)
            first[path.stem] = times[0][1]
            later.update(times[1:])
    middle = sorted(first.values())[len(first) // 2]
    yield "First verdict, median chapter", f"{middle:.1f} s", "8 s"
    yield "First verdict, slowest chapter", worst(first, "{:.1f} s"), "8 s"
    quick = sum(seconds <= 0.5 for seconds in later.values())
    yield "Later verdicts within 0.5 s", f"{quick} of {len(later)}", "All but training"
    yield "Slowest later verdict", worst(later, "{:.1f} s"), "10 s"
    slow = [f"`{name}` {t:.1f} s" for name, t in later.items() if t > 0.5]
    yield "Over 0.5 s", ", ".join(slow), ""
    yield "Most fetched to check a chapter", worst(fetched, "{:.1f} MB"), "25 MB"
