"""The table of marks, which the lecturer may edit."""

from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase

from lecture_code._course import _feedback, _spreadsheet
from lecture_code._course._record import Entry, Question, Record

Marks = dict[str, float]


def write(record: Record, path: Path, final: Mapping[str, Marks] | None = None) -> None:
    """With `final`, only those candidates, and with numbers in every column."""
    rows: list[list[str | float]] = [[*_header(record)]]
    for candidate, entry in record.entries.items():
        if final is None:
            marks: Marks = {name: mark for name, (mark, _) in entry.code.items()}
            # Each mark has a column, after two for the path and status. A sum by plus
            # signs works in a spreadsheet of any language, and SUM does not.
            added = range(2 + len(record.coding), 3 + len(record.questions))
            total = "=" + "+".join(f"{_letters(i)}{len(rows) + 1}" for i in added)
            rows.append(_row(record, candidate, marks, total))
        elif candidate in final:
            marks = final[candidate]
            rows.append(_row(record, candidate, marks, round(sum(marks.values()), 2)))
    # Excel reads UTF-8 only after this encoding's mark.
    _spreadsheet.write(path, rows, "utf-8-sig")


def read(record: Record, path: Path) -> dict[str, Marks]:
    """The marks in each row that is left, by candidate. An empty cell gives none."""
    header, *rows = _spreadsheet.read(path, ["submission", "candidate"])
    if lost := [h for h in map(_heading, record.questions) if h not in header]:
        raise ValueError(f'{path.name} has lost its column "{lost[0]}".')
    found: dict[str, Marks] = {}
    for row in (dict(zip(header, cells, strict=True)) for cells in rows):
        if not (candidate := row["candidate"]) and not row["submission"]:
            continue
        if candidate not in record.entries or candidate in found:
            raise ValueError(
                f'in {path.name}, the row for "{row["submission"]}" needs the '
                "candidate's number that it was given, and no other row may have it."
            )
        where = f"in {path.name}, candidate {candidate}"
        found[candidate] = {
            question.name: mark(row[_heading(question)], question, where)
            for question in record.questions
            if row[_heading(question)]
        }
        _refuse_edited_sums(record, candidate, row, found[candidate], where)
    return found


def mark(text: str, question: Question, where: str) -> float:
    marks = _spreadsheet.number(text.strip())
    if marks is None or marks > question.marks:
        raise ValueError(
            f'{where} has "{text}" for {question.name}. Give a number from 0 to '
            f"{question.marks}."
        )
    return marks


def _refuse_edited_sums(
    record: Record, candidate: str, row: dict[str, str], marks: Marks, where: str
) -> None:
    """Only the parts are read, so a penalty taken from a sum would be lost."""
    given = sum(earned for earned, _ in record.entries[candidate].code.values())
    code = sum(marks.get(question.name, 0) for question in record.coding)
    written = sum(marks.values()) - code
    for heading, extra in zip(_sums(record), (0, written), strict=True):
        shown = _spreadsheet.number(row.get(heading, ""))
        fair = (given, code, given + extra, code + extra)
        if shown is not None and all(abs(shown - value) > 0.005 for value in fair):
            raise ValueError(
                f'{where} has {shown:g} under "{heading}", which is not the sum of '
                "the parts. Change a part's mark, and empty that cell."
            )


def _heading(question: Question) -> str:
    return f"{question.name}{' written' * question.written} (of {question.marks})"


def _sums(record: Record) -> tuple[str, str]:
    code = sum(question.marks for question in record.coding)
    return f"code (of {code})", f"total (of {record.possible})"


def _header(record: Record) -> list[str]:
    code, total = _sums(record)
    return [
        *("submission", "status", *map(_heading, record.coding), code),
        *(*map(_heading, record.written), total),
        *("notes", "name", "identifier", "candidate"),
    ]


def _row(
    record: Record, candidate: str, marks: Marks, total: str | float
) -> list[str | float]:
    """The only formula is ours. Notes begin with our words, and paths as paths do."""
    entry: Entry = record.entries[candidate]
    path = entry.submission
    code = sum(marks.get(question.name, 0) for question in record.coding)
    cells: list[str | float] = [
        path if path[0].isalnum() and path.endswith(".ipynb") else f"./{path}",
        entry.status,
        *(marks.get(question.name, "") for question in record.coding),
        code if marks else "",
        *(marks.get(question.name, "") for question in record.written),
        total if marks else "",
        " | ".join(_feedback.notes(entry)),
        _spreadsheet.as_text(entry.student.name),
        entry.student.identifier,
        candidate,
    ]
    return [int(c) if isinstance(c, float) and c.is_integer() else c for c in cells]


def _letters(index: int) -> str:
    before = _letters(index // 26 - 1) if index > 25 else ""
    return before + ascii_uppercase[index % 26]
