"""The columns of a user's table, with an account of how each was read."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from lecture_code import _checks
from lecture_code._types import Vector
from lecture_code.datasets import _cells, _csv, _summaries
from lecture_code.datasets._cells import Values
from lecture_code.datasets._csv import File, Sheet

Names = str | Iterable[str]
_CODES = [10**k - less for k in range(2, 10) for less in (0.1, 1, 2, 3)] + [777, 888]
_CODES += [-9, *(-code for code in _CODES)]


class Column(NamedTuple):
    """How the column called `name` was read, as "numbers", "dates" or "categories"."""

    name: str
    kind: str
    how: str
    """The choices that were made, such as "decimal comma; missing: 'NA'"."""
    note: str
    """What looks doubtful or, if there are no `values`, why it cannot be read."""
    values: Values
    """Floats, dates or text for every row, with NaN, NaT or "" for a missing one."""


def describe_table(path: File, categories: Names = (), **options: str) -> list[Column]:
    """Every column, before you choose among them. The options are `read_table`'s."""
    sheet = _csv.read(path, listed(categories), options.pop("encoding", None), True)
    return columns(sheet, dict.fromkeys(listed(categories), "categories"), **options)


def read_columns(
    path: File,
    names: Names,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    missing: str = "refuse",
) -> dict[str, Vector]:
    """The named columns of a CSV file of up to 100 MB, as arrays of floats.

    Cells may be separated by commas, semicolons or tabs. The header is the row, among
    the first 200, that holds all of `names`, in any case and with any spacing. Every
    row below it is data, but for blank ones and Qualtrics' headings. The file may be
    in UTF-8, UTF-16 or Windows-1252; `encoding` names any other.

    - TRUE, yes, T and Y are 1, and their opposites 0, in any case. 12% is 12, (7) is
      -7, and a currency sign may stand before or after a number. A column that mixes
      currencies, or percentages and plain numbers, is refused.
    - Decimal points, decimal commas and thousands separators are recognised. Where
      "1,234" could be read in two ways, say which with `decimal="."` or `","`.
    - A cell that is empty, or holds NA, null, #NULL!, a dash or the like, is refused.
      With `missing="drop"` its row is left out, and a warning says how many were.
    - A row that proves to be the total or mean of others is refused, as is a last row
      labelled Total. One that may be, or a code such as -999, gets a warning.
    """
    _checks.choice("missing", missing, ("refuse", "drop"))
    sheet = _csv.read(path, listed(names), encoding, others=False)
    found = columns(
        sheet, dict.fromkeys(sheet.columns, "numbers"), decimal=decimal or ""
    )
    notes, table = checked(sheet, found), {c.name: c.values for c in found}
    for name, values in table.items():
        if missing == "refuse" and gaps(values)[i := gaps(values).argmax()]:
            where = f"Row {sheet.rows[i]}, column {name!r} has no number"
            raise ValueError(f"{where}; fill it in, or pass missing='drop'.")
    kept = complete(sheet, table, notes)
    for note in notes + [column.note for column in found if column.note]:
        warnings.warn(note, stacklevel=2)
    return {name: values[kept] for name, values in table.items()}


def columns(
    sheet: Sheet, kinds: dict[str, str], date_order: str = "", decimal: str = ""
) -> list[Column]:
    """Each column, in the kind that it is given or else that it seems to have."""
    _checks.choice("date_order", date_order or "dmy", _cells.ORDERS)
    _checks.choice("decimal", decimal or ".", (".", ","))
    kind = {n: kinds.get(n) or _cells.kind(cells) for n, cells in sheet.columns.items()}
    # "1,234" suits both decimal marks, so we look for a cell that suits only one.
    numeric = (cells for n, cells in sheet.columns.items() if kind[n] == "numbers")
    marked = (islice((c for c in cs if "." in c or "," in c), 1000) for cs in numeric)
    telling = (m for cells in marked for m in map(_cells.marks, cells) if len(m) == 1)
    mark, found = decimal or next(telling, ""), []
    unsure = "" if mark else "," if sheet.point_is_usual else ",."
    for name, cells in sheet.columns.items():
        try:
            if kind[name] == "numbers":
                values, how = _cells.numbers(cells, mark or ".", unsure)
            elif kind[name] == "dates":
                values, how = _cells.dates(cells, date_order)
            else:
                values, how = _cells.words(cells, named=name in kinds)
            if blanks := {repr(cells[i]) for i in np.flatnonzero(gaps(values))}:
                how += f"; missing: {few(sorted(blanks))}"
            note = _doubt(name, values, how)
        except _cells.Misfit as error:
            (cell, fault), values, how = error.args, np.empty(0), "not read"
            i = cells.index(cell)
            note = f"Row {sheet.rows[i]}, column {name!r} holds {cell[:60]!r}, {fault}."
            if i == 0 and "not a" in fault:
                note += " If that row holds more headings, or units, delete it."
        found.append(Column(name, kind[name], how, note, values))
    return found


def _doubt(name: str, values: Values, how: str) -> str:
    given = values[~gaps(values)]
    if values.dtype == float and len(rest := given[~np.isin(given, _CODES)]) > 1:
        codes, least = np.unique(given[np.isin(given, _CODES)]), rest.min()
        far = (abs(codes - least) > 3 * np.ptp(rest)) | ((codes < 0) & (least >= 0))
        if odd := few(f"{code:.10g}" for code in codes[far]):
            return f"{name!r} holds {odd}. If that means missing, empty those cells."
    if values.dtype == object and (words := sorted(set(given))):
        keys = Counter(_csv.key(word).rstrip(".,;:") for word in words)
        if alike := few(repr(word) for word, count in keys.items() if count > 1):
            return f"{name!r} has several spellings of {alike}; each is a category."
        if all(re.match(r"[-+<>]?\d[\d.,]*[^\d.,]", word) for word in words):
            return f"If {words[0]!r} is an amount, write {name!r} in plain numbers."
        if "'NA'" in how and all(word.isupper() and len(word) > 1 for word in words):
            return f"If NA is a name, and not a gap, list {name!r} in categories."
    return ""


def checked(sheet: Sheet, found: list[Column], hint: str = "") -> list[str]:
    """Refuse a faulty column or a summary row, and give notes on doubtful rows."""
    for column in found:
        if not len(column.values):
            raise ValueError(column.note + hint)
    numbers = [column.values for column in found if column.kind == "numbers"]
    return _summaries.check(numbers, sheet.rows, sheet.labels)


def complete(sheet: Sheet, table: dict[str, Values], notes: list[str]) -> Values:
    """Which rows have no gap. A message about the others is added to `notes`."""
    lost = np.any([gaps(values) for values in table.values()], axis=0)
    counts = sorted((-gaps(values).sum(), name) for name, values in table.items())
    causes = few(f"{-count:,} in {name!r}" for count, name in counts if count)
    if lost.all():
        raise ValueError(f"Every row has a missing value ({causes}).")
    if rows := few(str(sheet.rows[i]) for i in np.flatnonzero(lost)):
        dropped = f"Dropped {lost.sum():,} of {len(lost):,} rows for missing values"
        notes.append(f"{dropped} ({causes}). Their row numbers: {rows}.")
    return ~lost


def gaps(values: Values) -> Values:
    return values == "" if values.dtype == object else np.isnan(values)


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def few(items: Iterable[str]) -> str:
    items = list(items)
    return ", ".join(items[:6]) + (f" and {len(items) - 6:,} more" if items[6:] else "")
