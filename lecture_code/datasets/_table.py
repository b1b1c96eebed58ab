"""The readers of a user's table, and its columns as the terms of a model."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks
from lecture_code._types import Indices, Matrix, Seed, Vector
from lecture_code.datasets import _columns, _csv, _rows
from lecture_code.datasets._columns import TRUTH, Column, Values, few, gaps
from lecture_code.datasets._csv import File

Names = str | Iterable[str]
_INDEX = re.compile(r"(?i)unnamed: \d+.*|\.\.\.\d+|level_\d|index|row ?(names?)?|#")
_NAMING = re.compile(r"[a-z]I[Dd]$|(?i:(\b|_)(id|no\.?|subject|participant|patient)$)")


@dataclass(frozen=True)
class Table:
    """The complete rows of a file, ready for a model."""

    x: Matrix
    """The inputs as numbers, unscaled, with a column for each of the `terms`."""
    y: Values
    """The target: floats, or the name of each row's class."""
    terms: list[str]
    """What each column of `x` holds, such as "sex = male, not female"."""
    classes: list[str]
    """The target's classes in order; empty if it is an amount."""
    subjects: Indices
    """A number for each row's subject. If none was named, each row has its own."""
    inputs: list[str]
    """The headings that `x` is made from."""
    columns: dict[str, Values]
    """Those columns and the target's, as floats, dates or text."""
    notes: list[str]
    """What was left out or merged, and what looks doubtful. Read them."""
    account: list[Column] = field(default_factory=list, repr=False)
    """How each column was read, including any that were then left out."""

    def summary(self) -> list[list[object]]:
        """For each of the `columns`: its heading, its kind and what it holds."""
        kinds = {column.name: column.kind for column in self.account}
        return [[n, kinds[n], _holds(values)] for n, values in self.columns.items()]

    def shuffled(self, *, most: int = 2000, rng: Seed = 0) -> Indices:
        """The numbers of up to `most` random rows, with each subject's together.

        Cut into consecutive folds, they divide at most one subject at each cut.
        """
        rng, size = _checks.generator(rng), len(self.y)
        rows = rng.permutation(size)[: _checks.count("most", most)]
        turns = rng.permutation(size)[self.subjects[rows]]
        return rows[np.argsort(turns, kind="stable")]

    def encode(self, cases: Mapping[str, ArrayLike]) -> Matrix:
        """Rows like those of `x`, from a value or a list for each of the `inputs`."""
        if set(cases) != set(self.inputs):
            raise ValueError(f"cases has {list(cases)}; give the inputs {self.inputs}.")
        parts = {n: _encode(n, self.columns[n], cases[n]) for n in self.inputs}
        _checks.same_rows(**parts)
        return np.hstack(list(parts.values()))


def describe_table(path: File, categories: Names = (), **options: str) -> list[Column]:
    """Every column, before you choose among them. The options are `read_table`'s."""
    kinds = dict.fromkeys(_listed(categories), "categories")
    sheet = _csv.read(path, [*kinds], options.pop("encoding", None), others=True)
    return _columns.read(sheet, kinds, **options)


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
    kinds = dict.fromkeys(_listed(names), "numbers")
    sheet = _csv.read(path, [*kinds], encoding, others=False)
    found = _columns.read(sheet, kinds, decimal=decimal or "")
    notes, table = _rows.check(sheet, found), {c.name: c.values for c in found}
    for name, values in table.items():
        if missing == "refuse" and gaps(values)[i := gaps(values).argmax()]:
            where = f"Row {sheet.rows[i]}, column {name!r} has no number"
            raise ValueError(f"{where}; fill it in, or pass missing='drop'.")
    kept = _rows.complete(sheet, table, notes)
    for note in notes + [column.note for column in found if column.note]:
        warnings.warn(note, stacklevel=2)
    return {name: values[kept] for name, values in table.items()}


def read_table(
    path: File,
    inputs: Names | None,
    target: str,
    *,
    subject: str | None = None,
    categories: Names = (),
    date_order: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a file as `read_columns` does, but with words and dates as well as numbers.

    `inputs=None` takes every other column that is at least half filled, and does not
    just number the rows. `subject` names a column that tells who or what each row
    measures, and `categories` the columns whose numbers, or NA, are only codes.

    - Rows with a missing value are dropped. An input that is constant, or whose words
      are mostly used once, as names are, is left out. The `notes` say so.
    - Words become a column of 0s and 1s for each category but one: the first in the
      alphabet, of those at least half as common as any other. Categories with one
      row, and those past the 20 commonest, share one column.
    - Dates, with or without a time, become days since the earliest. Where 01/02/2024
      could be read in two ways, pass `date_order="dmy"`, `"mdy"` or `"ymd"`. A year of
      two digits must lie between 1969 and now. For `encode`, write "2024-03-31".
    - A target of words, or of just two numbers, has classes: 50 at most.
    """
    named, who = [] if inputs is None else _listed(inputs), [subject] if subject else []
    kinds = dict.fromkeys([*_listed(categories), *who], "categories")
    sheet = _csv.read(path, _listed([*named, target, *kinds]), encoding, inputs is None)
    account = _columns.read(sheet, kinds, date_order or "", decimal or "")
    notes = _rows.check(sheet, account, " If it is a code, list it in categories.")
    table = {column.name: column.values for column in account}
    named = [n for n in table if n not in [target, *who]] if inputs is None else named
    # Before the rows are dropped, so that a useless column costs none; and after.
    named = [n for n in named if _is_useful(n, table[n], inputs is None, notes)]
    kept = _rows.complete(sheet, {n: table[n] for n in [*named, target, *who]}, notes)
    named = [n for n in named if _is_useful(n, table[n][kept], False, notes)]
    shown = {name: table[name][kept] for name in [*named, target]}
    notes += [column.note for column in account if column.note and column.name in shown]
    y, classes = _target(target, shown[target], notes)
    if not named:
        raise ValueError(" ".join([*notes, "List one or more columns that vary."]))
    terms = []
    for name in named:
        if np.array_equal(shown[name], shown[target]):
            raise ValueError(f"The input {name!r} is the same as the target.")
        if _NAMING.search(name):
            notes.append(f"If {name!r} says who was measured, make it the subject.")
        terms += _terms(name, shown[name])[0]
    notes += [f"Categories were merged: {t}." for t in terms if "= a rare one (" in t]
    if len(terms) * len(y) > _checks.MAX_TABLE:
        raise ValueError(f"x is past {_checks.MAX_TABLE:,} numbers; list fewer inputs.")
    x = np.hstack([_encode(name, shown[name], shown[name]) for name in named])
    people = table[subject][kept] if subject else np.arange(len(y))
    if not (subjects := np.unique(people, return_inverse=True)[1]).any():
        raise ValueError(f"{subject!r} names one subject only; leave subject out.")
    return Table(x, y, terms, classes, subjects, named, shown, notes, account)


def _is_useful(name: str, values: Values, unasked: bool, notes: list[str]) -> bool:
    given, is_text = values[~gaps(values)], values.dtype == object
    counts = [*Counter(given).values()] if is_text else np.unique_counts(given).counts
    once = np.sum(np.equal(counts, 1))
    is_id = _INDEX.fullmatch(name) or (once == len(values) and _NAMING.search(name))
    faults = {
        "is mostly empty": unasked and 2 * len(given) < len(values),
        "is constant": len(counts) < 2,
        "holds text that is seldom repeated": is_text and 2 * once > len(given),
        "only numbers the rows": unasked and is_id,
    }
    notes += [f"{name!r} {f}, so it is left out." for f in faults if faults[f]][:1]
    return not any(faults.values())


def _terms(name: str, column: Values) -> tuple[list[str], dict[str, int]]:
    """A column's terms and, for each word, the one that it switches on, from 1."""
    if column.dtype != object:
        since = "" if column.dtype == float else f" (days since {column.min()})"
        return [name + since], {}
    counts = Counter(column)
    own = {word for word, count in counts.most_common(20) if count > 1}
    own = set(counts) if len(own) >= len(counts) - 1 else own
    # Every coefficient is a comparison with the first, so it must be well measured.
    first = _ordered(w for w in own if 2 * counts[w] >= max(counts.values()))[0]
    rest, rare = _ordered(own - {first}), _ordered(counts.keys() - own)
    levels = {w: min(k, len(own)) for k, w in enumerate([first, *rest, *rare])}
    rest += [f"a rare one ({few(rare)})"] if rare else []
    return [f"{name} = {word}, not {first}" for word in rest], levels


def _encode(name: str, column: Values, values: ArrayLike) -> Matrix:
    """Some values as the terms that were made from a column."""
    terms, levels = _terms(name, column)
    if levels:
        words = [str(word).strip() for word in np.asarray(values, object).flat]
        answers = {TRUTH.get(word.lower()): k for word, k in levels.items()}
        for word in set(words) - levels.keys():  # Y, Yes and True are one answer.
            if (answer := TRUTH.get(word.lower(), -1)) not in answers:
                raise ValueError(f"{name!r} has no category {word!r}: {few(levels)}.")
            levels[word] = answers[answer]
        return np.eye(len(terms) + 1)[[levels[word] for word in words], 1:]
    if column.dtype.kind == "M":
        days = np.asarray(values)
        if days.dtype.kind != "M" and any(str(day)[4:5] != "-" for day in days.flat):
            raise ValueError(f"{name!r} holds dates; write them as '2024-03-31'.")
        values = (days.astype("datetime64[us]") - column.min()) / np.timedelta64(1, "D")
    return _checks.column(repr(name), values)[:, None]


def _target(name: str, y: Values, notes: list[str]) -> tuple[Values, list[str]]:
    """The target as floats or as text, and its classes."""
    if y.dtype.kind == "M":
        raise ValueError(f"The target {name!r} holds dates; predict a number of days.")
    if (size := len(set(y.tolist()))) < 2:
        raise ValueError(f"{name!r} never varies, so there is nothing to predict.")
    if y.dtype == float:
        if 2 < size <= min(10, len(y) / 4):
            notes.append(f"If {name!r} holds codes for kinds, list it in categories.")
        if size > 2 or len(y) == 2:
            return y, []
        y = np.array([np.format_float_positional(x + 0, trim="-") for x in y], object)
    if size > min(50, len(y) - 1):
        found = f"{name!r} has {size:,} classes in {len(y):,} rows, such as {y[0][:60]}"
        raise ValueError(f"{found}; merge them into 50 or fewer, or write numbers.")
    if rare := few(repr(word) for word, count in Counter(y).items() if count < 5):
        notes.append(f"{name!r} has classes with too few rows to learn: {rare}.")
    return y, _ordered(set(y))


def _ordered(words: Iterable[str]) -> list[str]:
    """In alphabetical order, except that numbers go by size."""
    size = {w: float(w) if re.fullmatch(r"-?\d+(\.\d+)?", w) else np.inf for w in words}
    return sorted(size, key=lambda word: (size[word], word.casefold(), word))


def _holds(column: Values) -> str:
    if column.dtype == object:
        return few(f"{word[:40]} ({n:,})" for word, n in Counter(column).most_common())
    if column.dtype.kind == "M":
        return f"{column.min()} to {column.max()}"
    return f"{column.min():.8g} to {column.max():.8g}, median {np.median(column):.8g}"


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))
