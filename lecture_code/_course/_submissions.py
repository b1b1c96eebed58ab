"""Unpack a bulk download or a folder, and find out whose each file is."""

import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

_LITTER = {".ipynb_checkpoints", "__MACOSX", ".DS_Store", "Thumbs.db", ".git"}
_LARGEST_ZIP_MB = 200
# A folder's name, or the start of a file's.
_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/_]*)_(?P<id>\d+)_assignsubmission_")
# The second number is the file's own. An anonymous assignment gives no name.
_CANVAS = re.compile(
    r"(?:(?P<name>[^\W_A-Z]+)_)?(?:LATE_|late_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:(?P<file>\d+)_.+|text\.html|link\.html)"
)


@dataclass(frozen=True)
class Student:
    """As Moodle or Canvas knows them. In a plain folder, nothing is known."""

    platform: str = ""
    name: str = ""
    identifier: str = ""


@dataclass(frozen=True)
class Bundle:
    """What one student handed in, each file under its path in the download."""

    student: Student
    files: dict[str, Path] = field(default_factory=dict)


def bundles(source: Path, scratch: Path) -> list[Bundle]:
    """Archives are unpacked into `scratch`."""
    if source.is_dir():
        files = _listed(source)
        # Such a folder holds the download itself.
        if len(files) == 1 and (only := next(iter(files.values()))).suffix == ".zip":
            return bundles(only, scratch)
    elif zipfile.is_zipfile(source):
        files = _unzipped(source, scratch / "download")
    else:
        files = {}
    if not files:
        raise ValueError(f"{source} is not a folder of submissions, or a zip of them.")
    students = _from_moodle(files) or _from_canvas(files)
    known: dict[Student, dict[str, Path]] = defaultdict(dict)
    for number, (name, path) in enumerate(files.items()):
        student = students.get(name, Student())
        known[student] |= _opened(name, path, scratch / str(number))
    unknown = known.pop(Student(), {})
    return [Bundle(*pair) for pair in known.items()] + _by_folder(unknown)


def may_be_notebook(path: Path) -> bool:
    """Browsers and mail programs change a file's ending, so its start counts too."""
    with path.open("rb") as file:
        return path.suffix == ".ipynb" or b'"cell' in file.read(200)


def _listed(folder: Path) -> dict[str, Path]:
    """Every file, but for litter, and for links, which could lead to the answers."""
    return {
        name.as_posix(): path
        for path in sorted(folder.rglob("*"))
        if not _LITTER & set((name := path.relative_to(folder)).parts)
        and path.is_file()
        and not path.is_symlink()
    }


def _unzipped(path: Path, folder: Path) -> dict[str, Path]:
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder)
    except Exception as error:  # Each kind of damage and of encryption has its own.
        raise ValueError(f"{path.name} cannot be unzipped: {error}") from error
    return _listed(folder)


def _opened(name: str, path: Path, folder: Path) -> dict[str, Path]:
    """The files in a student's own zip. Any other file stands for itself."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            if size <= _LARGEST_ZIP_MB * 1e6 and (files := _unzipped(path, folder)):
                return {f"{name}/{inner}": file for inner, file in files.items()}
    except (ValueError, zipfile.BadZipFile):
        pass
    return {name: path}


def _from_moodle(files: dict[str, Path]) -> dict[str, Student]:
    return {
        name: Student("Moodle", found["name"], found["id"])
        for name in files
        if (found := _MOODLE.search(name))
    }


def _from_canvas(files: dict[str, Path]) -> dict[str, Student]:
    """A name like set_1_2027_a.ipynb fits too, so the download must fit as a whole."""
    fits = {n: m for n in files if (m := _CANVAS.fullmatch(PurePosixPath(n).name))}
    numbers = [found["file"] for found in fits.values() if found["file"]]
    if 2 * len(fits) <= len(files) or len(set(numbers)) < len(numbers):
        return {}
    return {
        name: Student("Canvas", found["name"] or "", found["id"])
        for name, found in fits.items()
    }


def _by_folder(files: dict[str, Path]) -> list[Bundle]:
    """A file goes with its folder's only notebook, or with one that has its name."""
    paths = {name: PurePosixPath(name) for name in files}
    notebooks = [name for name, path in files.items() if may_be_notebook(path)]
    found: dict[str, Bundle] = defaultdict(lambda: Bundle(Student()))
    for name, path in paths.items():
        near = [other for other in notebooks if paths[other].parent == path.parent]
        if len(near) > 1:
            near = [other for other in near if paths[other].stem == path.stem]
        owner = near[0] if len(near) == 1 and name not in notebooks else name
        found[owner].files[name] = files[name]
    return list(found.values())
