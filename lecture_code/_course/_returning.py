"""Put the marks together, and pack them as Moodle or Canvas takes them back."""

import zipfile
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from lecture_code._course import _feedback, _record, _sheets, _spreadsheet, _table
from lecture_code._course._answers import fenced
from lecture_code._course._record import Entry, Record

Final = dict[str, tuple[float, str]]
"""The mark and the comment for every part."""


def hand_back(folder: Path, out: Path, sheet: Path | None, column: str | None) -> None:
    record = _record.load(folder)
    if out.exists() and any(out.iterdir()):
        raise ValueError(f"{out} is not empty. Use a new folder.")
    finals = _finals(record, folder)
    entries = {candidate: record.entries[candidate] for candidate in finals}
    marks = {c: {k: v[0] for k, v in final.items()} for c, final in finals.items()}
    graded = {c: entry for c, entry in entries.items() if finals[c]}
    if sheet:
        if unknown := [e.submission for e in graded.values() if not e.student.platform]:
            raise ValueError(
                f"{unknown[0]} was not named by Moodle or Canvas, so it has no row in "
                "the sheet. Leave out --sheet, or delete its row from marks.csv."
            )
        shares = {
            entry.student: sum(marks[candidate].values()) / record.possible
            for candidate, entry in graded.items()
        }
        rows, said = _sheets.filled(sheet, column, shares)

    out.mkdir(parents=True, exist_ok=True)
    _table.write(record, out / "marks.csv", marks)
    with zipfile.ZipFile(out / "feedback.zip", "x", zipfile.ZIP_DEFLATED) as archive:
        for candidate, entry in entries.items():
            text = _feedback.text(record, entry, finals[candidate])
            archive.writestr(*_packed(entry, text))
    print(f"Wrote {out / 'marks.csv'}, and {out / 'feedback.zip'} for the students.")
    if sheet:
        _spreadsheet.write(out / "grades.csv", rows, "utf-8")
        print(f"Wrote {out / 'grades.csv'}, to upload.", *said, sep="\n")
    for candidate in sorted(entries.keys() - graded.keys()):
        print(f"No grade for {entries[candidate].submission!a}, which was not marked.")


def _finals(record: Record, folder: Path) -> dict[str, Final]:
    """A mark in the table outweighs any other. An unmarked row may have none at all."""
    typed = _table.read(record, folder / "marks.csv")
    _refuse_doubles(record, list(typed))
    finals: dict[str, Final] = {candidate: {} for candidate in typed}
    missing = defaultdict(list)
    for question in record.questions:
        name, entered = question.name, _record.entered(folder, question.name)
        for candidate, marks in typed.items():
            entry = record.entries[candidate]
            given, comment = entered.get(candidate, ["", ""])
            if name in entry.code:
                earned, comment = entry.code[name]
                if marks.get(name) != earned:
                    comment = f"The marker set this mark. The test said: {comment}"
            if name in marks:
                finals[candidate][name] = marks[name], comment
            elif given:
                where = f"in written/{name}.json, candidate {candidate}"
                finals[candidate][name] = (
                    _table.mark(given, question, where),
                    comment,
                )
            elif marks or entry.status != "not marked":
                missing[name].append(candidate)
    if missing:
        lines = [
            f"  {name}: {', '.join(sorted(who)[:5])}"
            + (f" and {len(who) - 5} more" if len(who) > 5 else "")
            for name, who in missing.items()
        ]
        raise ValueError(
            "some marks are missing, so nothing was written. Give them with "
            f'`lecture-code written "{folder}"`, or in marks.csv.\n' + "\n".join(lines)
        )
    return finals


def _refuse_doubles(record: Record, candidates: list[str]) -> None:
    rows = defaultdict(list)
    for candidate in candidates:
        rows[record.entries[candidate].student].append(candidate)
    doubles = [
        f"  {student.name} {student.identifier}: {', '.join(theirs)}"
        for student, theirs in rows.items()
        if student.platform and len(theirs) > 1
    ]
    if doubles:
        raise ValueError(
            "these students have more than one notebook. In marks.csv, delete the rows "
            "that are not to count.\n" + "\n".join(doubles)
        )


def _packed(entry: Entry, text: str) -> tuple[str, str]:
    """Each platform finds the student from the file's name."""
    student = entry.student
    if student.platform == "Moodle":
        prefix = f"{student.name}_{student.identifier}_assignsubmission_file"
        return f"{prefix}_feedback.txt", text
    if student.platform == "Canvas":
        steps = entry.submission.split("/")
        name = next(s for s in reversed(steps) if f"{student.identifier}_" in s)
        # Canvas gives the feedback the name of the file that it answers.
        if name.endswith(".ipynb"):
            cells = [new_markdown_cell(fenced(text))]
            return name, nbformat.writes(new_notebook(cells=cells))
        return f"{name}.txt", text
    return f"{entry.submission}.txt", text
