"""From a bulk download to the marks and feedback that go back.

The files' names and the sheets follow the platforms' source: Moodle's
mod/assign/classes/downloader.php, gradingtable.php and feedback/file/importziplib.php,
and Canvas's lib/content_zipper.rb and lib/gradebook_importer.rb.
"""

import base64
import csv
import io
import shutil
import threading
import zipfile
from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image
from playwright.sync_api import expect

from lecture_code._course import _record, _submissions, _written
from lecture_code.site._browser import chromium
from tests.course import kit
from tests.pages import MASTERS

pytestmark = [pytest.mark.site, pytest.mark.xdist_group("course")]
# The short first set has 26 marks for code, 10 for 2a and 9 for 4b.
HOW = MASTERS[0], 2027, "--short"
A, B, C = (
    f"{name}_assignsubmission_file"
    for name in ("Student A_11", "=Stüdent B_12", "Student C_13")
)
MOODLE = """\
Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 14,Student D,12.00,90.00,-,Seen before
Participant 12,=Stüdent B,,90.00,-,
Participant 11,Student A,,90.00,-,
Participant 13,Student C,,90.00,-,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Set 1 (71),Set 10 (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,9.00,100.00,(read only)
"A, Student",11,007,a,Monday,,55,55
"D, Student",14,008,d,Monday,EX,60,60
"""


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, kit.as_bytes(content))
    return buffer.getvalue()


def work(**instead):
    Image.new("RGB", (40, 30)).save(buffer := io.BytesIO(), "PNG")
    png = base64.b64encode(buffer.getvalue()).decode()
    attached = {"my photo.png": {"image/png": png}}
    warning = new_output("stream", name="stderr", text="/home/Student A/x.py")
    plot = new_output("display_data", {"image/png": png})
    return kit.answered(
        kit.solved(kit.handouts(*HOW), **instead),
        "2a",
        new_markdown_cell("So $w^2$, $\\nonsense$ and <script>alert(1)</script>."),
        new_markdown_cell(f"${'{' * 5000}$ ![x](http://127.0.0.1/tracks.png)"),
        new_markdown_cell("![](attachment:my%20photo.png)", attachments=attached),
        new_markdown_cell(f'<img width=9 src="data:image/png;base64,{png}">'),
        new_code_cell("plot()", outputs=[warning, plot]),
    )


@pytest.fixture(scope="module")
def moodle_marks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moodle")
    wrong = work(gain_per_example="def gain_per_example(*_): return 0")
    files = {
        f"{A}/set.ipynb": work(),
        f"{A}/set (1).ipynb": work(),
        f"{A}/Student A.pdf": b"%PDF",
        f"{A.replace('file', 'onlinetext')}/onlinetext.html": b"<p>Hello</p>",
        f"{B}/draft.ipynb": work(),
        f"{B}/final.zip": zipped({"work/set.ipynb": wrong}),
        f"{C}_essay.pdf": b"%PDF",
    }
    (folder / "all.zip").write_bytes(zipped(files))
    kit.command("mark", kit.handouts(*HOW)[1], folder / "all.zip", folder / "marks")
    return folder / "marks"


@pytest.fixture
def marks(moodle_marks, tmp_path):
    """With student B's draft deleted from the table."""
    folder = shutil.copytree(moodle_marks, tmp_path / "marks")
    edit(folder, lambda rows: [r for r in rows if "draft" not in r["submission"]])
    return folder


def edit(folder, change, encoding="utf-8-sig", delimiter=","):
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = change([*csv.DictReader(file)])
    with (folder / "marks.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def give_marks(folder):
    for candidate, entry in _record.load(folder).entries.items():
        if entry.answers:
            _record.enter(folder, "2a", candidate, "7.5", f"For {entry.student.name}.")
            _record.enter(folder, "4b", candidate, "0", "")


def hand_back(folder, sheet, *options, encoding="utf-8-sig"):
    path, out = folder.parent / "sheet.csv", folder.parent / "back"
    path.write_text(sheet, encoding)
    kit.command("return", folder, out, "--sheet", path, *options)
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
        return [*csv.reader(file)], files


@contextmanager
def served(folder):
    server, address = _written.server(folder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        yield address
        server.shutdown()


def test_each_student_is_known_and_a_second_notebook_is_flagged(moodle_marks):
    rows = [*kit.table(moodle_marks / "marks.csv").values()]
    assert sorted((r["identifier"], r["name"], r["code"]) for r in rows) == [
        ("11", "Student A", "26"),
        ("12", "'=Stüdent B", "20"),
        ("12", "'=Stüdent B", "26"),
        ("13", "Student C", ""),
    ]
    for row in rows:
        assert ("One of 2 notebooks" in row["notes"]) == (row["identifier"] == "12")


@pytest.mark.parametrize(
    ("names", "identifiers"),
    [
        (["astudent_11_901_a_1_2_b.ipynb", "astudent_11_902_c.pdf"], ["11"]),
        (["all/bö_LATE_12_903_x.ipynb", "all/c_13_text.html"], ["12", "13"]),
        (["LATE_anon_aB3x9_904_x.ipynb"], ["anon_aB3x9"]),
        (["set_1_2027_a.ipynb", "set_1_2027_b.ipynb"], ["", ""]),
        (["all/Participant_7_assignsubmission_file_/a_1_2_b.ipynb"], ["7"]),
        (["monday/a.ipynb", "monday/b.ipynb", "monday/b.pdf"], ["", ""]),
    ],
)
def test_files_are_gathered_by_student(tmp_path, names, identifiers):
    (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(names, b"x")))
    found = _submissions.bundles(tmp_path / "all.zip", tmp_path)
    assert [bundle.student.identifier for bundle in found] == identifiers
    assert sorted(name for bundle in found for name in bundle.files) == sorted(names)


def test_a_marker_sees_the_work_and_no_name_and_loses_no_mark(marks):
    with served(marks) as address, chromium() as browser:
        page, stale, fetched = browser.new_page(), browser.new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(address)
        stale.goto(first := page.url)
        answer = page.locator("main > .cell")
        assert "<script>alert(1)</script>" in answer.first.inner_text()
        assert answer.locator("math").count() == 1
        expect(answer.locator("img")).to_have_count(3)
        for image in answer.locator("img").all():
            image.scroll_into_view_if_needed()
            expect(image).to_have_js_property("naturalWidth", 40)
        assert "Model answer" in page.locator("aside").inner_text()

        page.get_by_label("Mark, of 10").fill("11")
        page.keyboard.press("Enter")
        assert page.url == first and not _record.entered(marks, "2a")
        for number in range(4):
            assert "dent A" not in page.content() and "dent B" not in page.content()
            page.get_by_label("Comment").fill(f"<Note> {number}")
            page.get_by_label("Mark, of").fill(f"{number},5")
            with page.expect_navigation():
                page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("Every answer has a mark")
        assert all(url.startswith(address) for url in fetched)

        with stale.expect_navigation():
            stale.get_by_role("button", name="4b:").click()
        assert page.request.get(address.rsplit("/", 2)[0]).status == 404
        assert page.request.get(f"{address}record.json").status == 404
    assert [[*_record.entered(marks, part).values()] for part in ("2a", "4b")] == [
        [["0.5", "<Note> 0"], ["1.5", "<Note> 1"]],
        [["2.5", "<Note> 2"], ["3.5", "<Note> 3"]],
    ]


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_moodles_sheet_is_filled_however_it_was_saved(marks, encoding, delimiter):
    def moderate(rows):
        for row in rows:
            if row["identifier"] == "12":
                row |= {"4b written (of 9)": "2,5", "3b (of 6)": "3"}
        return rows[::-1]

    give_marks(marks)
    edit(marks, moderate, encoding, delimiter)
    rows, files = hand_back(marks, MOODLE.replace(",", delimiter), encoding=encoding)
    # Out of 90, a mark is doubled. A has 26 + 7.5, and B has 23 + 7.5 + 2.5.
    assert [row[2] for row in rows] == ["Grade", "12.00", "66", "67", ""]
    assert rows[1] == MOODLE.splitlines()[1].split(",") and rows[2][1] == "'=Stüdent B"
    assert set(files) == {f"{prefix}_feedback.txt" for prefix in (A, B, C)}
    mine, theirs = files[f"{A}_feedback.txt"], files[f"{B}_feedback.txt"]
    assert "33.5 of 45 marks" in mine and "7.5 of 10. For Student A." in mine
    assert "3 of 6. The marker set this" in theirs and "Student A" not in theirs
    totals = [
        row["total"] for row in kit.table(marks.parent / "back/marks.csv").values()
    ]
    assert sorted(totals) == ["", "33", "33.5"]


def test_canvas_gets_one_assignment_and_feedback_under_the_files_own_name(tmp_path):
    name = "astudent_LATE_11_901_set.ipynb"
    files = {name: work(), "astudent_LATE_11_902_receipt.pdf": b"%PDF"}
    kit.mark(kit.handouts(*HOW)[1], tmp_path, files)
    give_marks(tmp_path / "out")
    with pytest.raises(SystemExit):
        hand_back(tmp_path / "out", CANVAS)
    rows, files = hand_back(tmp_path / "out", CANVAS, "--column", "Set 1")
    assert [row[5:] for row in rows] == [
        ["Set 1 (71)"],
        ["Manual Posting"],
        ["9.00"],
        ["6.7"],
        ["EX"],
    ]
    assert rows[3][:5] == ["A, Student", "11", "007", "a", "Monday"]
    assert "33.5 of 45" in nbformat.reads(files[name], 4).cells[0].source


@pytest.mark.parametrize(
    ("cells", "sheet", "reason"),
    [
        ({"2a written (of 10)": "11"}, MOODLE, "Give a number from 0 to 10"),
        ({"2a written (of 10)": "07-May"}, MOODLE, "Give a number from 0 to 10"),
        ({"2c (of 7)": ""}, MOODLE, "marks are missing"),
        ({"total (of 45)": "3"}, MOODLE, "not the sum of the parts"),
        ({"candidate": "C999"}, MOODLE, "needs the candidate's number"),
        ({}, MOODLE.replace("pant 11", "pant 21"), "no row for 1 of the 2 students"),
        ({}, MOODLE.replace("Student A", "Team Z"), "no row for 1 of the 2 students"),
        ({}, MOODLE.replace("pant 14", "pant 11"), "two rows for student 11"),
        ({}, MOODLE.replace("Maximum Grade", "Scale"), "no maximum grade"),
        ({}, "Section,ID\n1,2", "columns were moved"),
        ({}, "Bewertung,ID\n1,2", "not a CSV file with the English columns"),
    ],
)
def test_a_doubtful_mark_goes_to_nobody(marks, capsys, cells, sheet, reason):
    give_marks(marks)
    edit(
        marks, lambda rows: [r | cells if r["identifier"] == "11" else r for r in rows]
    )
    with pytest.raises(SystemExit):
        hand_back(marks, sheet)
    assert reason in capsys.readouterr().err and not (marks.parent / "back").exists()


def test_nothing_goes_back_with_two_notebooks_or_unread_answers(
    moodle_marks, marks, capsys
):
    for folder, reason in [(moodle_marks, "Stüdent B 12: C"), (marks, "  4b: C")]:
        with pytest.raises(SystemExit):
            hand_back(folder, MOODLE)
        assert reason in capsys.readouterr().err
