"""Mark a class, with one student on each core, and write the results."""

import hashlib
import multiprocessing
import os
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from lecture_code._course import (
    _feedback,
    _master,
    _record,
    _sandbox,
    _submissions,
    _table,
)
from lecture_code._course._examining import Examiner
from lecture_code._course._record import Entry, Question, Record
from lecture_code._course._running import Limits
from lecture_code._course._submissions import Bundle


def mark_class(marker_path: Path, source: Path, out: Path, limits: Limits) -> None:
    marker = _master.read(marker_path)
    questions = [_question(part) for part in _master.parts(marker)]
    if "lecture_code" not in marker.metadata:
        raise ValueError(
            f"{marker_path} is a master, and lacks your class's numbers. Give the "
            "notebook that `lecture-code handouts` wrote in its folder `marker`."
        )
    if out.exists() and any(out.iterdir()):
        raise ValueError(
            f"{out} is not empty, and may hold your marks. Use a new folder."
        )
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{out} is among the submissions. Use a folder outside them.")
    with tempfile.TemporaryDirectory() as scratch:
        bundles = _submissions.bundles(source, Path(scratch))
        private = [marker_path, source, out, Path(scratch), Path.home()]
        box = _sandbox.find(limits.megabytes, private)
        out.mkdir(parents=True, exist_ok=True)
        # Nothing goes into the folder until the end, so a stopped run can be repeated.
        (files := Path(scratch) / "files").mkdir()
        entries = _mark_all(Examiner(marker, box, limits, files), bundles)
        shutil.copytree(files, out / "written/files")

    title = _master.first_line(marker.cells[0]).lstrip("# ")
    record = Record(title, questions, _numbered(entries, title))
    _record.save(record, out)
    _table.write(record, out / "marks.csv")
    for entry in entries:
        path = out / "feedback" / f"{entry.submission}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_feedback.text(record, entry).encode())
    print(
        f"Look through the notes in {out / 'marks.csv'}. Then mark the written parts:"
    )
    print(f'  lecture-code written "{out}"')


_examiner: Examiner


def _employ(examiner: Examiner) -> None:
    """Each process keeps one, so that it makes the tests once."""
    global _examiner
    _examiner = examiner


def _mark_one(bundle: Bundle) -> list[Entry]:
    return _examiner.mark(bundle)


def _mark_all(examiner: Examiner, bundles: list[Bundle]) -> list[Entry]:
    # A fork server imports the libraries once for every process. Windows has none.
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if forks else "spawn")
    context.set_forkserver_preload([__name__])
    cores = getattr(os, "process_cpu_count", os.cpu_count)() or 1
    room = psutil.virtual_memory().available // (examiner.limits.megabytes * 10**6)
    workers = max(1, min(cores, room, len(bundles)))
    entries: list[Entry] = []
    with ProcessPoolExecutor(workers, context, _employ, (examiner,)) as pool:
        for done, marked in enumerate(pool.map(_mark_one, bundles), start=1):
            entries += marked
            # No name or mark is shown, since the same person may mark the rest blind.
            print(f"\rMarked the code of {done} of {len(bundles)}.", end="", flush=True)
    unmarked = sum(entry.status == "not marked" for entry in entries)
    print(
        f"\nRows with no notebook to mark: {unmarked}. "
        f"Extra notebooks from the same student: {len(entries) - len(bundles)}."
    )
    return entries


def _numbered(entries: list[Entry], title: str) -> dict[str, Entry]:
    """Candidates' numbers follow no alphabet, and differ from set to set."""
    keys = [hashlib.sha256(ascii((title, e.submission)).encode()) for e in entries]
    ranks = sorted(key.digest() for key in keys)
    return {
        f"C{ranks.index(key.digest()) + 1:03}": entry
        for key, entry in zip(keys, entries, strict=True)
    }


def _question(part: _master.Part) -> Question:
    schemes = _master.tagged(part.cells, "scheme")
    text = [c for c in part.cells if c.cell_type == "markdown" and c not in schemes]
    return Question(
        part.name,
        part.title,
        part.marks,
        part.written,
        [cell.source.removeprefix(f"### {part.title}") for cell in text],
        "".join(cell.source for cell in schemes),
    )
