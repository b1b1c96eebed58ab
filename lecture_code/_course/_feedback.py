"""What a student is told."""

from collections.abc import Mapping
from textwrap import indent

from lecture_code._course._record import Entry, Record

_MOST_NOTES = 12


def notes(entry: Entry) -> list[str]:
    return entry.notes[:_MOST_NOTES]


def text(
    record: Record, entry: Entry, final: Mapping[str, tuple[float, str]] | None = None
) -> str:
    """On the code alone, unless given the final mark and comment for every part."""
    parts = final or entry.code
    total = sum(marks for marks, _ in parts.values())
    blocks = [f"{record.title}\nFeedback on {entry.submission}"]
    if final:
        blocks.append(f"You earned {total:g} of {record.possible} marks.")
    elif parts:
        possible = sum(question.marks for question in record.coding)
        written = ", ".join(question.name for question in record.written)
        blocks.append(
            f"Your code earned {total:g} of {possible} marks.\n"
            f"The written parts ({written}) are marked separately."
        )
    blocks += notes(entry)
    for question in record.questions:
        if question.name in parts:
            marks, comment = parts[question.name]
            said = f"{marks:g} of {question.marks}. {comment}".strip()
            blocks.append(f"{question.title}\n{indent(said, '    ')}")
    return ("\n\n".join(blocks) + "\n").encode(errors="backslashreplace").decode()
