"""The cells of a CSV file, wherever its header is and whatever separates them."""

import csv
import io
import os
import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import compress, count, islice
from pathlib import Path
from typing import NamedTuple

File = str | os.PathLike[str]
TOTAL, MEAN = r"(?:sub[- ]?|grand )?totals?|sum", r"means?|averages?|avg"
_OTHERS = r"all|overall|median|(?:min|max)(?:imum)?|sd|std?(?:ev|dev)?|deviation|count"
_LABEL = re.compile(rf"(?i)\b(?:{TOTAL}|{MEAN}|{_OTHERS})\b")


class Sheet(NamedTuple):
    columns: dict[str, list[str]]
    rows: list[int]  # Counted from 1, as a spreadsheet shows them.
    labels: dict[int, str]  # What may label a summary, by its place in `rows`.
    point_is_usual: bool


def key(name: str) -> str:
    """A heading, apart from its case, its spacing and how its accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read(path: File, names: list[str], encoding: str | None, others: bool) -> Sheet:
    """The named columns and, with `others`, every other that has a heading."""
    if not (names or others) or not all(isinstance(n, str) and key(n) for n in names):
        raise ValueError(f"names is {names!r}; list the headings of the columns.")
    text = io.StringIO(_text(Path(path).expanduser(), encoding), newline=None)
    top, mark, header, end = _header(text, names)
    places, width, cells = _places(header, names, others), len(header), list[str]()
    text.seek(end)
    # Unless it is strict, the reader lets an unclosed quote swallow the later rows.
    body = csv.reader(text, delimiter=mark, skipinitialspace=True, strict=True)
    try:
        for row in body:
            if len(row) != width and "".join(row[width:]).strip():
                raise csv.Error(f"it has {len(row)} cells, but the header has {width}")
            cells += row if len(row) == width else (row + [""] * width)[:width]
    except csv.Error as error:
        raise ValueError(
            f"Row {top + 1 + len(cells) // width} cannot be read: {error}. Put paired "
            f"quotation marks round cells that hold {mark!r}, and name every column. "
            "If R wrote row names, save it again with row.names = FALSE."
        ) from None
    table = [list(map(str.strip, cells[j::width])) for j in range(width)]
    is_data = list(map(any, zip(*table, strict=True)))
    for k in 1, 2:
        if '{"ImportId":' in "".join(cells[(k - 1) * width : k * width]):
            is_data[:k] = [False] * k  # Qualtrics' headings end with that row.
    if not (rows := list(compress(count(top + 1), is_data))):
        raise ValueError("The file has no rows below its header; add the data.")
    table, labels = [[*compress(c, is_data)] for c in table], dict[int, str]()
    for column in (column for column in table if "".join(column).lower().islower()):
        found = {cell for cell in set(column) if len(cell) < 40 and _LABEL.search(cell)}
        labels = {i: cell for i, cell in enumerate(column) if cell in found} | labels
    columns = {name: table[j] for name, j in places.items()}
    return Sheet(columns, rows, dict(sorted(labels.items())), mark == "," or width == 1)


def _text(file: Path, encoding: str | None) -> str:
    from ftfy import guess_bytes  # Here, so that the bundled data need NumPy alone.

    if file.stat().st_size > 100_000_000:
        raise ValueError(f"{file.name} is too large: the limit is 100 MB.")
    data, remedy = file.read_bytes(), "save it as 'CSV UTF-8', or pass its encoding="
    try:
        text = data.decode(encoding) if encoding else guess_bytes(data)[0]
        if "\0" in text:
            raise UnicodeError("it holds null bytes")
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"{file.name} is not text ({error}); {remedy}.") from error
    return text.removeprefix("\ufeff")


def _header(text: io.StringIO, names: list[str]) -> tuple[int, str, list[str], int]:
    """The header's number, its delimiter, its cells, and where it ends in the text."""
    ranked, wanted = [], set(map(key, names))
    for mark in ";\t,":  # The comma is last, since in one column it is a decimal mark.
        text.seek(0)
        rows, reader = [], csv.reader(text, delimiter=mark, skipinitialspace=True)
        with suppress(csv.Error):  # The wrong mark may make nonsense of the quotes.
            for number, cells in enumerate(islice(reader, 200), 1):
                rows.append((number, mark, [c.strip() for c in cells], text.tell()))
        widths = Counter(len(row[2]) for row in rows)
        usual = sum(sum(map(bool, row[2][1:])) / len(rows) for row in rows)
        for row in rows:  # Unlike a title, a header spans the table, or all but a cell.
            size, narrow = len(row[2]), 2 * sum(map(bool, row[2][1:])) <= usual
            alike = 0 if names else widths[size] + widths[size + 1]
            ranked.append(((narrow, -alike, row[0]), row))
    for _, row in sorted(ranked, key=lambda pair: pair[0]):
        has_words = any(map(str.isalpha, "".join(row[2])))
        if wanted <= {*map(key, row[2])} and (names or has_words):
            return row
    if not names:
        raise ValueError("The file is empty, or has no headings; start it with them.")
    keys = {key(cell): cell[:60] for cell in _header(text, [])[2]}
    raise ValueError(
        f"No column is named {[n for n in names if key(n) not in keys]}; the headings "
        f"seem to be {[*keys.values()][:100]}. They must be in the first 200 rows, with"
        " commas, semicolons or tabs between them. If they are garbled, pass encoding=."
    )


def _places(header: list[str], names: list[str], others: bool) -> dict[str, int]:
    """Where each column stands. Its case matters only if there are both t and T."""
    alike, places = defaultdict(list), dict[str, int]()
    for j, cell in enumerate(header):
        alike[key(cell)].append(j)
    for name in names + [cell for cell in header if others and cell]:
        found = alike[key(name)]
        j, *more = [j for j in found if header[j] == name.strip()] or found
        if more:
            raise ValueError(f"Columns {j + 1} and {more[0] + 1} are both {name!r}.")
        places[name] = j
    asked, taken = set(names), {places[name] for name in names}
    return {name: j for name, j in places.items() if name in asked or j not in taken}
