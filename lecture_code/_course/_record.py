"""What `mark` keeps for the commands `written` and `return`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lecture_code._course._submissions import Student

EVERYTHING = "everything"
"""In place of a part's name: all that a student added, under any heading or none."""


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    marks: int
    written: bool
    text: list[str]
    scheme: str


@dataclass
class Entry:
    """One row of the table: a notebook, or a student who gave none."""

    submission: str
    student: Student
    status: str
    notes: list[str]
    code: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The marks for each coding part, and the verdict."""
    answers: dict[str, list[str]] = field(default_factory=dict)
    """For each written part, the cells under its heading, in Markdown."""
    files: list[str] = field(default_factory=list)
    """The PDFs and pictures that came with the notebook, under new names."""


@dataclass(frozen=True)
class Record:
    title: str
    questions: list[Question]
    entries: dict[str, Entry]
    """By candidate's number, which is all that the marker sees."""

    @property
    def coding(self) -> list[Question]:
        return [question for question in self.questions if not question.written]

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.written]

    @property
    def possible(self) -> int:
        return sum(question.marks for question in self.questions)


def save(record: Record, folder: Path) -> None:
    _write(folder / "written/record.json", {"version": 1, **asdict(record)})


def load(folder: Path) -> Record:
    if not (path := folder / "written/record.json").is_file():
        raise ValueError(
            f"{folder} has no written/record.json. Give the folder that `lecture-code "
            "mark` filled."
        )
    data = json.loads(path.read_bytes())
    entries = {
        candidate: Entry(**entry | {"student": Student(**entry["student"])})
        for candidate, entry in data["entries"].items()
    }
    return Record(data["title"], [Question(**q) for q in data["questions"]], entries)


def entered(folder: Path, part: str) -> dict[str, list[str]]:
    """Each candidate's mark and comment. Markers can share out the parts' files."""
    path = folder / f"written/{part}.json"
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def enter(folder: Path, part: str, candidate: str, mark: str, comment: str) -> None:
    marks = entered(folder, part) | {candidate: [mark, comment]}
    _write(folder / f"written/{part}.json", marks)


def _write(path: Path, data: object) -> None:
    """Whole or not at all."""
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps(data, indent=1), "ascii")
    draft.replace(path)
