"""Mark the code in one student's files, and take out their written answers."""

import functools
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from lecture_code._course import (
    _answers,
    _judging,
    _master,
    _record,
    _sandbox,
    _submissions,
)
from lecture_code._course._handouts import handout
from lecture_code._course._record import Entry
from lecture_code._course._running import Limits, Run
from lecture_code._course._statements import statements
from lecture_code._course._submissions import Bundle


@dataclass(frozen=True)
class Examiner:
    marker: NotebookNode
    box: _sandbox.Sandbox
    limits: Limits
    files: Path

    @functools.cached_property
    def tests(self) -> list[_judging.Test]:
        return _judging.tests(self.marker)

    def mark(self, bundle: Bundle) -> list[Entry]:
        """An entry for each different notebook, or one that says why there is none."""
        notebooks: dict[str, NotebookNode] = {}
        reasons, others, kept = [], [], []
        for name, path in bundle.files.items():
            try:
                notebook = self._read(path)
                if _work(notebook) not in map(_work, notebooks.values()):
                    notebooks[name] = notebook
            except (ValueError, OSError) as error:
                reasons.append(str(error))
                why = error if _submissions.may_be_notebook(path) else f"{path.name}."
                others.append(f"Also handed in: {why}")
                if (ending := path.suffix.lower()) in _answers.KINDS:
                    kept.append(_answers.keep(path.read_bytes(), ending, self.files))
        if not notebooks:
            notes = [f"Not marked: {reason}" for reason in reasons]
            return [Entry(min(bundle.files), bundle.student, "not marked", notes)]
        entries = []
        for name, notebook in notebooks.items():
            entry = Entry(name, bundle.student, "marked", [], files=kept)
            if len(notebooks) > 1:
                entry.notes.append(
                    f"One of {len(notebooks)} notebooks by this student."
                )
            self._mark_code(notebook, entry)
            self._take_answers(notebook, entry)
            entry.notes += others
            entries.append(entry)
        return entries

    def _read(self, path: Path) -> NotebookNode:
        notebook, parts = _master.read(path), _master.parts(self.marker)
        if not any(cell.source.strip() for cell in notebook.cells):
            raise ValueError(f"{path.name} is empty.")
        # Judged by its text, since file names change and some editors drop metadata.
        text = "\n".join(cell.source for cell in notebook.cells)
        signs = [_master.first_line(self.marker.cells[0]), *(p.title for p in parts)]
        if not _master.first_line(notebook.cells[0]).startswith("# Problem set"):
            signs += [f"def {part.function}(" for part in parts if not part.written]
        if not any(sign in text for sign in signs):
            raise ValueError(
                f"{path.name} is not an answer to this problem set. It begins "
                f'"{text.strip().splitlines()[0][:80]}".'
            )
        return notebook

    def _mark_code(self, notebook: NotebookNode, entry: Entry) -> None:
        code = statements(notebook)
        verdicts, run = _judging.judge(
            self.tests, lambda: Run(code, self.box, self.limits)
        )
        missed = []
        for part in (test.part for test in self.tests):
            verdict = verdicts[part.name]
            right = verdict.status == "right"
            entry.code[part.name] = part.marks * right, repr(verdict)
            if verdict.status == "not attempted":
                missed.append(part.name)
            elif verdict.message.startswith(_judging.STOPPED):
                why = verdict.message.removeprefix(_judging.STOPPED)
                entry.notes.append(f"The test of {part.name} {why}")
        if run.stops:
            entry.status = "interrupted"
        seed = str(self.marker.metadata["lecture_code"]["seed"])
        seeds = _master.SEED.findall("\n".join(each.source for each in code))
        for other in sorted(set(seeds) - {seed}):
            entry.notes.append(
                f"Its seed is {other}, not {seed}, so its numbers are not the scheme's."
            )
        if missed:
            entry.notes.append(f"Not attempted: {', '.join(missed)}.")
        entry.notes += dict.fromkeys(run.notes.values())

    def _take_answers(self, notebook: NotebookNode, entry: Entry) -> None:
        found = _answers.answers(notebook, handout(self.marker), self.files)
        written = [part.name for part in _master.parts(self.marker) if part.written]
        entry.answers = {k: found.get(k, []) for k in [*written, _record.EVERYTHING]}
        if missing := [name for name in written if name not in found]:
            entry.notes.append(f"No written answer found for {', '.join(missing)}.")


def _work(notebook: NotebookNode) -> list[object]:
    """What is the same in two copies of one notebook."""
    return [[*map(c.get, ("source", "attachments", "outputs"))] for c in notebook.cells]
