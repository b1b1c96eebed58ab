"""Fill in Moodle's grading worksheet, or the grade book that Canvas exports."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lecture_code._course import _spreadsheet
from lecture_code._course._submissions import Student

_MOODLE = ["Identifier", "Grade", "Last modified (grade)"]
_CANVAS = ["ID", "Section"]


@dataclass(frozen=True)
class _Sheet:
    platform: str
    rows: list[list[str]]
    students: dict[str, list[str]]
    """The rows again, by identifier."""
    grade: int
    maximum: str
    name: int | None


def filled(
    path: Path, column: str | None, shares: Mapping[Student, float]
) -> tuple[list[list[str]], list[str]]:
    """The sheet with each student's share of its maximum, and things to tell."""
    rows = _spreadsheet.read(path, _MOODLE, _CANVAS)
    sheet = _moodle(rows) if set(_MOODLE) <= set(rows[0]) else _canvas(rows, column)
    if not (maximum := _spreadsheet.number(sheet.maximum)):
        raise ValueError(
            f"{path.name} gives no maximum grade. Set the assignment to be marked in "
            "points, and download the sheet again."
        )
    if strangers := [student for student in shares if not _is_in(sheet, student)]:
        names = ", ".join(f"{s.name} {s.identifier}".strip() for s in strangers[:10])
        raise ValueError(
            f"{path.name} has no row for {len(strangers)} of the {len(shares)} "
            f"students: {names}. Is it this assignment's, with every group shown? To "
            "leave a student out, delete their row from marks.csv."
        )
    said = [
        f"Grades are out of {maximum:g}. Filled in {len(shares)} of the sheet's "
        f"{len(sheet.students)} rows, and left any other as it was."
    ]
    for student, share in shares.items():
        row, grade = sheet.students[student.identifier], round(share * maximum, 2)
        if (old := row[sheet.grade]) and _spreadsheet.number(old) != grade:
            said.append(
                f"{student.name!a} had the grade {old!a}, and now has {grade:g}."
            )
        row[sheet.grade] = f"{grade:g}"
    return [[*map(_spreadsheet.as_text, row)] for row in sheet.rows], said


def _is_in(sheet: _Sheet, student: Student) -> bool:
    row = sheet.students.get(student.identifier)
    if row is None or student.platform != sheet.platform:
        return False
    # Moodle names a team's folder by the team's number, which a student may have too.
    theirs = "" if sheet.name is None else row[sheet.name]
    words = [set(re.findall("[a-z]+", n.lower())) for n in (student.name, theirs)]
    comparable = all(words) and student.name != "Participant"
    return not comparable or not words[0].isdisjoint(words[1])


def _moodle(rows: list[list[str]]) -> _Sheet:
    header, *body = rows
    place = {heading.lower(): index for index, heading in enumerate(header)}
    students = _by_number(body, place["identifier"], "Participant")
    first = next(iter(students.values()), None)
    maximum = (
        first[place["maximum grade"]] if first and "maximum grade" in place else ""
    )
    name = place.get("full name")
    return _Sheet("Moodle", rows, students, place["grade"], maximum, name)


def _canvas(rows: list[list[str]], column: str | None) -> _Sheet:
    """Without the other assignments, whose grades may have changed since the export."""
    header = rows[0]
    if header.index("ID") > header.index("Section"):
        raise ValueError("the sheet's columns were moved. Export it again.")
    assignments = [h for h in header if re.search(r" \(\d+\)$", h)]
    exact = [h for h in assignments if column in (h, h.rpartition(" (")[0])]
    near = [h for h in assignments if (column or "").lower() in h.lower()]
    if len(chosen := exact or near) != 1:
        raise ValueError(
            "name one of the sheet's assignments with --column. It has: "
            f"{'; '.join(assignments) or 'none'}."
        )
    grade, at = header.index("Section") + 1, header.index(chosen[0])
    rows = [[*row[:grade], row[at]] for row in rows]
    maximum = "".join(row[grade] for row in rows if row[0] == "Points Possible")
    students = _by_number(rows[1:], header.index("ID"), "")
    return _Sheet("Canvas", rows, students, grade, maximum, None)


def _by_number(rows: list[list[str]], at: int, word: str) -> dict[str, list[str]]:
    found = [(row[at].removeprefix(word).strip(), row) for row in rows]
    numbers = [number for number, _ in found if number.isdecimal()]
    if twice := [number for number in numbers if numbers.count(number) > 1]:
        raise ValueError(f"the sheet has two rows for student {twice[0]}.")
    return {number: row for number, row in found if number in numbers}
