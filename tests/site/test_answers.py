"""A reader's work is kept. Every later edition must read `answers-v1.json`."""

import json
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.visits import POLYNOMIALS, Cell, violations

pytestmark = pytest.mark.site

SAMPLE = Path(__file__).with_name("answers-v1.json")
WORK = json.loads(SAMPLE.read_bytes())
PROGRESS = "book/appendix/progress.html"
STORED = "() => ({ ...localStorage, mode: 0, theme: 0 })"
ACT = """([action, key, code, current, file]) => ({
    type: () => answers.write(key, code, current),
    set: () => answers.write(key, code === "A" ? undefined : code),
    pass: () => answers.mark(key, code, true),
    load: () => answers.load(JSON.stringify(file)),
})[action]()"""


def counts(page):
    return page.get_by_role("row", name="6. Lines").locator(".lc-count")


def upload(page, content):
    file = {"name": "a.json", "mimeType": "application/json", "buffer": content}
    page.locator("#lc-import").set_input_files(file)


def test_what_version_1_stored_is_read(visit, served):
    page = visit(f"{served}/{PROGRESS}")
    for key, record in WORK["work"].items():
        item = [f"lecture-code:/html/:{key}", json.dumps(record)]
        page.evaluate("item => localStorage.setItem(...item)", item)
    page.reload()
    expect(counts(page)).to_contain_text(["1 of ", "1 of "])
    page.goto(f"{served}/{POLYNOMIALS}")
    expect(Cell.of(page, "def slope").editor).to_contain_text("# café <b>")
    expect(page.locator("#polynomial-line input")).to_be_checked()


def test_work_done_in_a_chapter_is_counted_and_exported(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}")
    page.locator("#question-higher-order .lc-wrong summary").first.click()
    page.locator("#question-why-linear .lc-right summary").press("Enter")
    expect(page.get_by_text("just fixed numbers")).to_be_visible()
    page.locator("#polynomial-line input").check()
    Cell.of(page, "def slope").run(WORK["work"]["exercise/polynomial-far"]["code"])
    page.goto(f"{served}/{PROGRESS}")
    expect(counts(page)).to_contain_text(["1 of ", "1 of "])
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    file = json.loads(download.value.path().read_bytes())
    work = file["work"]
    tries = [work[key].pop("firstTry") for key in work if key.startswith("question/")]
    assert [tried["right"] for tried in tries] == [False, True]
    missed = {"question/06_lines_and_polynomials/question-higher-order": {"version": 1}}
    assert file == WORK | {"work": WORK["work"] | missed}


def test_a_file_is_imported_whole_or_not_at_all(visit, served):
    page = visit(f"{served}/{PROGRESS}")
    before, good = page.evaluate(STORED), SAMPLE.read_bytes()
    for content, report in [
        (b"", "not a file of answers"),
        (b'{"cells": []}', "not a file of answers"),
        (good[:-20], "damaged"),
        (good.replace(b"true", b'"yes"'), "damaged"),
        (good.replace(b'"question/', b'"theme/'), "damaged"),
        (good.replace(b'"version": 1', b'"version": 2'), "later edition"),
        (b" " * 5_000_001, "over 5 MB"),
    ]:
        page.locator("#lc-notice").evaluate("notice => notice.replaceChildren()")
        upload(page, content)
        expect(page.locator("#lc-notice")).to_contain_text(report)
        assert page.evaluate(STORED) == before
    # As Notepad would save it again.
    upload(page, b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n"))
    expect(page.locator("#lc-notice")).to_have_text("Imported 3 item(s).")
    expect(counts(page)).to_contain_text(["1 of ", "1 of "])


def test_an_import_loses_nothing_and_names_each_clash(visit, served):
    page = visit(f"{served}/{PROGRESS}")
    # For each exercise: the browser's record, the file's, and the code that shows.
    records = {
        "far": ({"code": "A", "done": True}, {}, "A"),
        "choose": ({"code": "A"}, {"code": "B", "done": True}, "B"),
        "seasons": ({"code": "A", "done": True}, {"code": "B", "done": True}, "A"),
        "leave-one-out": ({"code": "A"}, {"done": True}, "A"),
    }
    for side in (0, 1, 1):
        page.locator("#lc-notice").evaluate("notice => notice.replaceChildren()")
        work = {
            f"exercise/polynomial-{key}": record[side] | {"version": 1}
            for key, record in records.items()
        }
        upload(page, json.dumps(WORK | {"work": work}).encode())
        expect(page.locator("#lc-notice")).to_contain_text("Imported 4 item(s).")
        named = page.locator("#lc-notice a").all_text_contents()
        assert named[-1:] == ["Exercise 6.4"][:side]
    expect(counts(page)).to_contain_text(["0 of ", "3 of "])
    page.locator("#lc-notice a").click()
    cells = [Cell.of(page, f"def {f}") for f in ("slope", "choose", "season", "left_")]
    for cell, (*_, shown) in zip(cells, records.values(), strict=True):
        expect(cell.editor).to_have_text(shown)
    for cell, loser in [(cells[1], "A"), (cells[2], "B")]:
        cell.restore(re.compile(f"{loser}$"))
        expect(cell.editor).to_have_text(loser)
    assert [cell.verdict[:5] for cell in cells] == ["Right", "", "Right", ""]


def test_any_order_of_edits_and_imports_keeps_every_passed_answer(visit, served):
    page, rng = visit(f"{served}/{PROGRESS}"), random.Random(0)
    for key in (f"exercise/{number}" for number in range(30)):
        passed, current = set(), None
        for _ in range(12):
            code, action = (
                rng.choice("ABCDE"),
                rng.choice(["type", "set", "pass", "load"]),
            )
            before = page.evaluate("key => answers.get(key)", key)
            record = {"version": 1, "code": code, "done": rng.random() < 0.5}
            page.evaluate(
                ACT, [action, key, code, current, WORK | {"work": {key: record}}]
            )
            passed |= (
                {code}
                if action == "pass" or action == "load" and record["done"]
                else set()
            )
            after = page.evaluate("key => answers.get(key)", key)
            was, now = (
                {
                    v["code"]: v.get("done")
                    for v in [r, *r.get("earlier", [])]
                    if "code" in v
                }
                for r in (before, after)
            )
            assert {code for code, done in now.items() if done} == passed
            assert {*was} - {*now} <= ({current} if action == "type" else set())
            current = after.get("code")


def test_a_pass_outlasts_a_slip_a_reset_and_a_reload(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}")
    cell = Cell.of(page, "def slope")
    right = (
        "def slope(x, y):\n    print('hello')\n    return np.polyfit(x - 1e9, y, 1)[0]"
    )
    assert cell.run(right).startswith("Right.") and "hello" in cell.printed
    cell.editor.press("ControlOrMeta+Home")
    page.keyboard.press("Space")
    assert cell.verdict == cell.printed == ""
    page.keyboard.press("ControlOrMeta+z")
    assert cell.verdict.startswith("Right.")
    cell.press("Reset")
    other = page.context.new_page()
    other.goto(page.url)
    Cell.of(other, "def slope").write("newer")
    page.reload()
    expect(cell.editor).to_have_text("newer")
    cell.restore("hello")
    assert cell.verdict.startswith("Right.")
    assert violations(page) == []
    cell.restore("newer")
    expect(cell.editor).to_have_text("newer")
    page.goto(f"{served}/{PROGRESS}")
    expect(counts(page)).to_contain_text(["0 of ", "1 of "])


@pytest.mark.parametrize("granted", [False, True])
def test_lasting_storage_is_asked_for_or_the_export_offered(visit, served, granted):
    page = visit(f"{served}/{POLYNOMIALS}")
    page.evaluate(
        """granted => {
            navigator.storage.persisted = async () => granted;
            navigator.storage.persist = async () => (window.asked = true, granted);
        }""",
        granted,
    )
    cell = Cell.of(page, "def slope")
    cell.write("mine")
    cell.press("Check")
    assert page.evaluate("window.asked")
    expect(cell.box.get_by_role("button", name="Export")).to_have_count(1 - granted)


def test_two_tabs_and_two_books_keep_each_others_work(visit, served):
    one = visit(f"{served}/{POLYNOMIALS}")
    two, other = one.context.new_page(), one.context.new_page()
    two.goto(one.url)
    other.goto(one.url.replace("/html/", "/another/"))
    Cell.of(one, "def slope").write("first")
    Cell.of(two, "def seasonal_error").write("second")
    Cell.of(other, "def slope").write("third")
    expect(Cell.of(two, "def slope").editor).to_have_text("first")
    one.reload()
    expect(Cell.of(one, "def slope").editor).to_have_text("first")
    expect(Cell.of(one, "def seasonal_error").editor).to_have_text("second")


@pytest.mark.parametrize(
    ("error", "report"), [("QuotaExceededError", "full"), ("SecurityError", "refuses")]
)
def test_storage_that_fails_is_reported_and_loses_nothing(visit, served, error, report):
    page = visit(f"{served}/{POLYNOMIALS}")
    page.evaluate(
        """name => {
            Storage.prototype.setItem = () => { throw new DOMException("", name) };
        }""",
        error,
    )
    cell = Cell.of(page, "def slope")
    cell.write("mine")
    expect(cell.box.locator(".lc-notice")).to_contain_text(report)
    cell.press("Reset")
    cell.restore("mine")
    expect(cell.editor).to_have_text("mine")
    with page.expect_download() as download:
        cell.box.locator(".lc-notice button").click()
    assert '"code": "mine"' in download.value.path().read_text()
